import type { EngineContext } from "../../../core/engine/context.ts";
import type { ReferenceFact } from "../languages/file_facts.ts";
import type { CodeIndex } from "../index/code_index.ts";
import { familyOf } from "../languages/languages.ts";
import { Aliases } from "./aliases.ts";
import { type Definition, Definitions } from "./definitions.ts";
import { ProjectFiles } from "./project_files.ts";
import { lazy, memoized } from "./memo.ts";
import { type FileEdge, keepBest, Modules } from "./modules.ts";
import { Overrides } from "./overrides.ts";
import { type Declared, symbolsIn, type Value } from "./resolving/referents.ts";
import { Resolver } from "./resolving/resolver.ts";
import { ImportTable } from "./import_table.ts";
import { TimeLimit } from "./time_limit.ts";
import { guessesAt, meaningOf } from "./meanings.ts";
import { type Verdict, Verdicts } from "./verdicts.ts";

export type { FileEdge, Verdict };

/** A reference, seen from one of its ends. */
export interface SymbolEdge {
  /** The file at the other end. */
  path: string;
  /** The position there of the symbol. A caller has none if it is the file's top level. */
  symbol?: number;
  /** The line of the reference, in the file that makes it. */
  line: number;
  kind: ReferenceFact["kind"];
  /** Whether the language's rules lead there. If not, the edge is a guess. */
  resolved: boolean;
}

/** A reference in a file, with one symbol that it may mean. */
interface Use {
  path: string;
  reference: ReferenceFact;
  target: Declared;
}

/** How a project's files and symbols depend on each other. Edges are resolved when asked for. */
export class CodeGraph {
  readonly definitions: Definitions;
  readonly layout: ProjectFiles;
  readonly #modules: Modules;
  readonly #resolver: Resolver;
  readonly #aliases: Aliases;
  readonly #overrides: Overrides;
  readonly #verdicts: Verdicts;
  readonly #users = new Map<string, Map<string, Use[]>>();
  readonly #meanings = new WeakMap<ReferenceFact, Value>();

  /** `deleted` files count as present, so that what still imports them is found. */
  constructor(root: string, index: CodeIndex, deleted: string[] = []) {
    this.definitions = new Definitions(index);
    this.layout = new ProjectFiles(root, [...index.records.keys(), ...deleted]);
    this.#modules = new Modules(this.layout);
    this.#resolver = new Resolver(this.definitions, this.#modules);
    this.#aliases = new Aliases(this.definitions, this.#modules);
    this.#overrides = new Overrides(this.#resolver);
    this.#verdicts = new Verdicts(this.#resolver, this.#overrides);
  }

  /** The files that a file depends on, each once. */
  importsOf(path: string): FileEdge[] {
    return [...this.#dependencies(path).values()].filter((edge) =>
      this.definitions.index.file(edge.path)
    );
  }

  /** The files that depend on a file, each once. */
  importersOf(path: string, limit = new TimeLimit()): FileEdge[] {
    const importers = this.#table().importersOf(path, limit);
    if (!this.#isImplicit(path)) return importers;
    const edges = new Map(importers.map((edge) => [edge.path, edge]));
    const shared = this.definitions.facts(path).symbols.filter(({ visible }) => !visible);
    for (const name of new Set(shared.map(({ name }) => name))) {
      for (const file of this.definitions.filesReferencing(name)) {
        if (edges.get(file)?.resolved || familyOf(file) !== familyOf(path)) continue;
        if (limit.isUp()) return [...edges.values()];
        for (const edge of this.#edgesBy(file, this.referencesIn(file, name))) {
          if (edge.path === path) keepBest(edges, { ...edge, path: file });
        }
      }
    }
    return [...edges.values()];
  }

  /** What calls or extends a symbol. */
  callersOf(path: string, index: number): SymbolEdge[] {
    return this.usersOf(path, index).filter(isCall);
  }

  /** What a symbol calls or extends. Without a symbol, what the top level of the file does. */
  calleesOf(path: string, index?: number): SymbolEdge[] {
    return (this.#byMaker(path).get(index) ?? []).filter(isCall).flatMap((reference) =>
      this.#meaningsOf(path, reference).map((target) =>
        edgeOf(target.path, target.index, reference, !target.guessed)
      )
    ).filter(distinct());
  }

  /** Every reference to a symbol: calls, and also imports and uses as a type or a value. */
  usersOf(path: string, index: number): SymbolEdge[] {
    const wanted = this.definitions.of(path)[index];
    if (!wanted) return [];
    const built = this.classBuiltBy(wanted);
    const uses = [
      ...built ? this.namesOf(built).flatMap((name) => this.#referencesTo(built, name)) : [],
      ...this.namesOf(wanted).flatMap((name) => this.#referencesTo(wanted, name)),
      ...[
        ...this.overriddenBy(wanted),
        ...this.#modules.ruleOf(path).traits ? this.overridersOf(path, index) : [],
      ]
        .flatMap((other) => this.#referencesTo(other, other.symbol.name)),
    ];
    return [
      ...uses.flatMap(({ path, reference, target }) => {
        const verdict = this.#verdicts.on(path, reference, { ...target, guessed: false }, wanted);
        return verdict === "other" ? [] : edgeOf(path, reference.from, reference, !target.guessed);
      }),
    ].sort((a, b) => Number(b.resolved) - Number(a.resolved)).filter(distinct());
  }

  /** The names that a symbol goes by: its own, its aliases and, for a constructor, its class's. */
  namesOf(wanted: Definition): string[] {
    const named = this.classBuiltBy(wanted) ?? wanted;
    const importsBy = (name: string) =>
      this.#referencesTo(named, name).filter(({ reference }) => reference.kind === "import");
    return this.#aliases.namesOf(named, importsBy);
  }

  /** For a constructor, its class. */
  classBuiltBy(method: Definition): Definition | undefined {
    return this.#overrides.classBuiltBy(method);
  }

  /** The type or object that a method belongs to. */
  holderOf(method: Definition): Definition | undefined {
    return this.#overrides.holderOf(method);
  }

  /** The types that a type extends or implements, directly or not. */
  ancestorsOf(type: Definition): Definition[] {
    return this.#overrides.ancestorsOf(type);
  }

  /** The methods that a method overrides or implements. */
  overriddenBy(method: Definition): Definition[] {
    return this.#overrides.overriddenBy(method);
  }

  /** A file's references of one name. */
  referencesIn(path: string, name: string): ReferenceFact[] {
    return this.#byName(path).get(name) ?? [];
  }

  /** Whether a reference means a symbol. */
  verdictOn(path: string, reference: ReferenceFact, wanted: Definition): Verdict {
    if (familyOf(path) !== familyOf(wanted.path)) return "unknown";
    return this.#verdicts.on(path, reference, this.#meaningOf(path, reference), wanted);
  }

  /** Whether a word with no dot before it, which is no recorded reference, means a symbol. */
  verdictOnWord(path: string, line: number, name: string, wanted: Definition): Verdict {
    const from = this.definitions.of(path)
      .findLast(({ symbol }) => symbol.startLine <= line && line <= symbol.endLine)?.index;
    const verdict = this.verdictOn(path, { kind: "use", name, line, from }, wanted);
    // The word may be a key, a label or a variable.
    if (verdict === "this") return "unknown";
    const { locals, fields } = this.definitions.facts(path);
    return locals?.includes(name) || fields?.some((field) => field.name === name)
      ? "other"
      : verdict;
  }

  /** The methods that override or implement a method. */
  overridersOf(path: string, index: number): Definition[] {
    return this.#overrides.overridersOf(this.definitions.of(path)[index]!);
  }

  /** The references by one name that mean a symbol. All of that name are resolved at once. */
  #referencesTo(wanted: Definition, name: string): Use[] {
    const { path, symbol } = wanted;
    const isLocal = symbol.visible && symbol.kind !== "method";
    return this.#users.getOrInsertComputed(`${isLocal ? path : familyOf(path)}\0${name}`, () => {
      const users = new Map<string, Use[]>();
      for (const file of isLocal ? [path] : this.definitions.filesReferencing(name)) {
        if (familyOf(file) !== familyOf(path)) continue;
        for (const reference of this.#byName(file).get(name) ?? []) {
          for (const target of this.#meaningsOf(file, reference)) {
            users.getOrInsertComputed(this.#verdicts.identityOf(target), () => [])
              .push({ path: file, reference, target });
          }
        }
      }
      return users;
    }).get(this.#verdicts.identityOf(wanted)) ?? [];
  }

  readonly #byName = memoized((path) =>
    Map.groupBy(this.definitions.facts(path).references, ({ name }) => name)
  );
  readonly #byMaker = memoized((path) =>
    Map.groupBy(this.definitions.facts(path).references, ({ from }) => from)
  );

  #meaningOf(path: string, reference: ReferenceFact): Value {
    return this.#meanings.getOrInsertComputed(
      reference,
      () => meaningOf(this.#resolver, path, reference),
    );
  }

  /** The symbols that a reference means or, failing that, those that it is likely to. */
  #meaningsOf(path: string, reference: ReferenceFact): Declared[] {
    const meaning = this.#meaningOf(path, reference);
    const symbols = symbolsIn(meaning);
    if (symbols.length > 0) return symbols;
    return guessesAt(this.#resolver, path, reference, meaning, () => this.#named(path).keys());
  }

  #isImplicit(path: string): boolean {
    return !!familyOf(path) && !!this.#modules.ruleOf(path).implicitDependencies;
  }

  /** The files that a file's imports name. */
  readonly #named = memoized((path) =>
    this.#modules.edgesFrom(path, this.definitions.importsOf(path))
  );

  readonly #table = lazy(() => new ImportTable(this.definitions.index, this.#modules));

  readonly #dependencies = memoized((path) => {
    if (!this.#isImplicit(path)) return this.#named(path);
    const edges = new Map(this.#named(path));
    for (const edge of this.#edgesBy(path, this.definitions.facts(path).references)) {
      keepBest(edges, edge);
    }
    return edges;
  });

  /** The other files that some of a file's references lead to. */
  #edgesBy(path: string, references: ReferenceFact[]): FileEdge[] {
    return references.flatMap((reference) =>
      this.#meaningsOf(path, reference).flatMap((target) => {
        // A method guessed from its name alone is too weak to tie two files.
        const isWeak = target.guessed && reference.receiver && target.symbol.kind !== "function";
        if (target.path === path || isWeak) return [];
        return {
          path: target.path,
          line: reference.line,
          resolved: !target.guessed,
          uses: reference.name,
        };
      })
    );
  }
}

function isCall({ kind }: Pick<ReferenceFact, "kind">): boolean {
  return kind === "call" || kind === "inherit";
}

function edgeOf(
  path: string,
  symbol: number | undefined,
  { line, kind }: ReferenceFact,
  resolved: boolean,
): SymbolEdge {
  return { path, symbol, line, kind, resolved };
}

/** A filter that keeps the first edge of each kind to each symbol. */
function distinct(): (edge: SymbolEdge) => boolean {
  const seen = new Set<string>();
  return ({ path, symbol, kind }) => seen.size < seen.add(`${path}\0${symbol}\0${kind}`).size;
}

const graphs = new WeakMap<CodeIndex, CodeGraph>();

/** The graph of an index. What it has resolved is kept for as long as that index is current. */
export function codeGraph({ root }: Pick<EngineContext, "root">, index: CodeIndex): CodeGraph {
  return graphs.getOrInsertComputed(index, () => new CodeGraph(root, index));
}
