import type { FileFacts, ImportFact, SymbolFact } from "../languages/file_facts.ts";
import type { CodeIndex } from "../index/code_index.ts";
import { familyOf } from "../languages/languages.ts";
import { folderOf, nearestTo } from "./project_files.ts";
import { memoized } from "./memo.ts";
import type { Module } from "./rules/rule.ts";

/** A symbol, and where it is: its file, and its position in that file's `symbols`. */
export interface Definition {
  kind: "symbol";
  path: string;
  index: number;
  symbol: SymbolFact;
  guessed?: boolean;
}

const NO_FACTS: FileFacts = { language: "", symbols: [], imports: [], references: [] };

/** Whether a symbol is at the top of its file, where its bare name means it. */
export function isTopLevel({ kind, parent, owner, visible }: SymbolFact): boolean {
  return parent === undefined && !owner && !visible && kind !== "method";
}

/** What tells a symbol from all others, to key a cache by. */
export function keyOf({ path, index }: Definition): string {
  return `${path}\0${index}`;
}

/** Looks symbols up by name, and reads each file's facts from the index at most once. */
export class Definitions {
  #imports?: ReadonlyMap<string, ImportFact[]>;

  readonly #byHolder = new Map<string, Map<string | undefined, Definition[]>>();

  readonly #methods = new Map<string, Map<string, Definition[]>>();

  constructor(readonly index: CodeIndex) {}

  readonly facts = memoized((path) => this.index.facts(path) ?? NO_FACTS);
  readonly filesDefining = memoized((name) => this.index.filesDefining(name));
  readonly filesReferencing = memoized((name) => this.index.filesReferencing(name));

  /** Every file's imports. */
  imports(): ReadonlyMap<string, ImportFact[]> {
    return this.#imports ??= this.index.imports();
  }

  /** One file's imports, from whichever is cheaper: its facts, or the list of all once loaded. */
  importsOf(path: string): ImportFact[] {
    return this.#imports ? this.#imports.get(path) ?? [] : this.facts(path).imports;
  }

  /** All of a file's symbols. */
  readonly of = memoized((path) =>
    (familyOf(path) ? this.index.spans(path) as SymbolFact[] : [])
      .map((symbol, index): Definition => ({ kind: "symbol", path, index, symbol }))
  );

  readonly #byName = memoized((path) => Map.groupBy(this.of(path), ({ symbol }) => symbol.name));

  readonly #byContainer = memoized((path) =>
    Map.groupBy(this.of(path), ({ symbol }) => symbol.owner ?? symbol.parent)
  );

  readonly #byFamily = memoized((name) => Map.groupBy(this.filesDefining(name), familyOf));

  /** A file's symbols of one name. */
  inFile(path: string, name: string): Definition[] {
    return this.#byName(path).get(name) ?? [];
  }

  /** The symbols of one name in the files of `from`'s family that pass a test. */
  named(name: string, from: string, accepts = (_path: string) => true): Definition[] {
    const files = this.#byFamily(name).get(familyOf(from)) ?? [];
    return files.filter(accepts).flatMap((path) => this.inFile(path, name));
  }

  /** The symbols of one name that belong to any type or module called `holder`. */
  membersNamed(holder: string, name: string, from: string): Definition[] {
    const holderOf = ({ path, symbol }: Definition) =>
      symbol.owner ?? this.of(path)[symbol.parent ?? -1]?.symbol.name;
    return this.#byHolder.getOrInsertComputed(
      `${familyOf(from)} ${name}`,
      () => Map.groupBy(this.named(name, from), holderOf),
    ).get(holder) ?? [];
  }

  /** The methods of one name in the files of `from`'s family, by file. */
  methodsNamed(name: string, from: string): Map<string, Definition[]> {
    return this.#methods.getOrInsertComputed(`${familyOf(from)} ${name}`, () =>
      Map.groupBy(
        this.named(name, from).filter(({ symbol }) => symbol.kind === "method"),
        ({ path }) => path,
      ));
  }

  /** The symbols of a file that are inside one of its symbols, or added to it. */
  membersOf(path: string, index: number): Definition[] {
    const members = this.#byContainer(path);
    return [...members.get(index) ?? [], ...members.get(this.of(path)[index]!.symbol.name) ?? []];
  }

  /**
   * The top-level symbol that a package or namespace has by a name. The nearest one wins, but a Go
   * package may have one for each platform.
   */
  inModule(module: Exclude<Module, { kind: "file" }>, name: string, from: string) {
    const inFolder = module.kind === "folder";
    const found = this.named(name, from, (path) => !inFolder || folderOf(path) === module.path)
      .filter(({ path, symbol }) => {
        if (!isTopLevel(symbol) || symbol.hidden) return false;
        const { namespace = "" } = this.facts(path);
        if (!inFolder) return namespace === module.name;
        if (module.namespace) return namespace === module.namespace;
        return namespace !== "" && !namespace.endsWith("_test");
      });
    if (inFolder) return found;
    const nearest = nearestTo(from, found.map(({ path }) => path));
    return found.filter(({ path }) => path === nearest).slice(0, 1);
  }

  /** The symbol at a position of a file, followed by those around it. */
  chain(path: string, index: number | undefined): Definition[] {
    const definition = this.of(path)[index ?? -1];
    return definition ? [definition, ...this.chain(path, definition.symbol.parent)] : [];
  }

  /** A symbol's name after those of the symbols around it: "Pool.acquire". */
  fullName({ path, index }: Pick<Definition, "path" | "index">): string {
    const chain = this.chain(path, index);
    // In `res.set = res.header = function`, the second is not a part of the first.
    return chain.filter(({ symbol }, at) =>
      !symbol.owner || symbol.owner !== chain[at - 1]?.symbol.owner
    ).reverse()
      .flatMap(({ symbol: { owner, name } }) => owner ? [owner, name] : name).join(".");
  }
}
