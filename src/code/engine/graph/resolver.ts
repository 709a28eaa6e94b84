import { type ImportFact, UNKNOWN } from "../languages/file_facts.ts";
import { familyOf } from "../languages/languages.ts";
import { type Definition, type Definitions, isTopLevel } from "./definitions.ts";
import { fileScope } from "./file_scope.ts";
import { Globals } from "./globals.ts";
import { folderOf } from "./project_files.ts";
import { firstOf, Lookups, memoized } from "./memo.ts";
import type { Modules } from "./modules.ts";
import type { Module } from "./rules/rule.ts";

/** Something known not to be in the project, such as a library's class. */
const EXTERNAL = { kind: "external" } as const;

/** What a route can lead to. `undefined` stands for something that the syntax does not tell. */
export type Referent = Module | Definition | (typeof EXTERNAL & { guessed?: boolean });

/** Where a route is written. */
export interface UseSite {
  path: string;
  line: number;
  from?: number;
}

const TYPES = new Set(["class", "interface", "enum", "type", "module"]);
const SUPER = new Set(["super", "base", "parent"]);

/** Follows routes to what they name, by the scope rules that the languages share. */
export class Resolver {
  readonly #members = new Lookups<Referent>();
  readonly #globals: Globals;
  readonly #scope = memoized((path) => fileScope(this.definitions, this.modules, path));

  constructor(readonly definitions: Definitions, readonly modules: Modules) {
    this.#globals = new Globals(definitions, modules);
  }

  /** What a route means where it is written. If it is `called`, it does not end in a field. */
  resolve(site: UseSite, route: string, called = false): Referent | undefined {
    if (route.startsWith(UNKNOWN)) return undefined;
    const names = route.split(".");
    // Python's `import a.b` binds a name with dots in it.
    let used = names.length;
    while (used > 1 && !this.#scope(site.path).bindings().has(names.slice(0, used).join("."))) {
      used--;
    }
    const first = this.#inScope(site, names.slice(0, used).join("."));
    const referent = this.#walk(first, names.slice(used), site.path, called);
    if (referent?.kind !== "namespace" || names.length === 1) return referent;
    // A qualified name may also start from the file's own namespace.
    return firstOf(
      this.#scope(site.path).ambient(),
      (module) => definite(this.#walk(module, names, site.path)),
    ) ?? referent;
  }

  /** What an import binds, given the name that it asks for. */
  imported(path: string, { specifier }: ImportFact, name: string): Referent {
    const located = this.modules.locate(path, specifier);
    if (!located) return EXTERNAL;
    const module = this.#walk(located, located.rest ?? [], path);
    if (name === "*") return module ?? EXTERNAL;
    // The default import of a CommonJS module is the module.
    return this.#walk(module, [name], path) ?? (name === "default" ? located : EXTERNAL);
  }

  /** What `referent.name` is, to a reader in the file `from`. */
  member(referent: Referent, name: string, from: string, called = false): Referent | undefined {
    if (referent.kind === "external") return EXTERNAL;
    const found = this.#members.get(
      `${keyOf(referent, from)}\0${name}\0${called}`,
      () => this.#memberOf(referent, name, from, called),
    );
    return found && referent.guessed ? { ...found, guessed: true } : found;
  }

  /** The type that a method belongs to. */
  holderOf({ path, symbol }: Definition): Referent | undefined {
    const site = { path, line: symbol.startLine, from: symbol.parent };
    if (symbol.owner) return this.resolve(site, symbol.owner);
    return this.definitions.of(path)[symbol.parent ?? -1];
  }

  /** The types that a type extends or implements. */
  basesOf({ path, index, symbol }: Definition): Referent[] {
    return (this.#scope(path).bases().get(index) ?? []).flatMap(({ receiver, name, line }) =>
      this.resolve({ path, line, from: symbol.parent }, receiver ? `${receiver}.${name}` : name) ??
        []
    );
  }

  #walk(
    start: Referent | undefined,
    names: string[],
    from: string,
    called = false,
  ): Referent | undefined {
    const last = names.length - 1;
    return names.reduce(
      (referent, name, at) => referent && this.member(referent, name, from, called && at === last),
      start,
    );
  }

  #inScope(site: UseSite, name: string): Referent | undefined {
    const { path, line } = site;
    const rule = this.modules.ruleOf(path);
    const around = this.definitions.chain(path, site.from);
    if (name === "this") {
      return this.#self(around) ?? (rule.submodule && rule.qualifier?.(path, "self"));
    }
    const own = this.definitions.inFile(path, name);
    return own.findLast(({ symbol: { visible, kind } }) =>
      visible && kind !== "method" && visible[0] <= line && line <= visible[1]
    ) ??
      firstOf(around, (outer) => this.#inside(outer, name)) ??
      own.find(({ symbol }) => isTopLevel(symbol)) ??
      this.#byImport(path, name, line) ??
      (SUPER.has(name) ? this.#above(around, path) : undefined) ??
      firstOf(this.#scope(path).ambient(), (module) => definite(this.member(module, name, path))) ??
      this.#byWildcard(path, name, false) ??
      (rule.globals && this.#globals.named(path, name)) ??
      rule.qualifier?.(path, name) ?? EXTERNAL;
  }

  /** A name that a surrounding module or, without `this`, a surrounding class provides. */
  #inside(outer: Definition, name: string): Referent | undefined {
    const { path, index, symbol } = outer;
    if (!this.modules.ruleOf(path).implicitThis) {
      if (symbol.kind !== "module") return undefined;
      return this.definitions.inFile(path, name)
        .find(({ symbol }) => symbol.parent === index && !symbol.owner);
    }
    // An anonymous class is no symbol, so its methods are those that share a function with this one.
    const sibling = symbol.kind === "method" && symbol.visible &&
      this.definitions.inFile(path, name).find((other) => other.symbol.parent === symbol.parent);
    if (sibling) return sibling;
    const type = TYPES.has(symbol.kind) ? outer : symbol.owner ? this.holderOf(outer) : undefined;
    return type?.kind === "symbol" ? this.member(type, name, path) : undefined;
  }

  #self(around: Definition[]): Referent | undefined {
    return firstOf(around, (outer) => {
      const { kind, owner } = outer.symbol;
      if (kind === "class" || kind === "interface" || kind === "enum") return outer;
      return owner || kind === "method" ? this.holderOf(outer) : undefined;
    });
  }

  /** What `super` means: a base class or, in an inline module, the file around it. */
  #above(around: Definition[], path: string): Referent | undefined {
    if (this.modules.ruleOf(path).submodule && around.at(-1)?.symbol.kind === "module") {
      return { kind: "file", path };
    }
    const self = this.#self(around);
    const inherits = self?.kind === "symbol" && !around.some(({ symbol }) => symbol.owner);
    return inherits ? this.basesOf(self)[0] : undefined;
  }

  #byImport(path: string, name: string, line: number, reexports = false): Referent | undefined {
    const bindings = this.#scope(path).bindings().get(name)
      ?.filter(({ fact }) => !!fact.reexport === reexports) ?? [];
    const binding = bindings.findLast(({ fact }) => fact.line <= line) ?? bindings[0];
    return binding && this.imported(path, binding.fact, binding.imported);
  }

  #byWildcard(path: string, name: string, reexports: boolean): Referent | undefined {
    return firstOf(this.#scope(path).bindings().get("*") ?? [], ({ fact }) => {
      if (!!fact.reexport !== reexports) return undefined;
      const module = this.imported(path, fact, "*");
      return module.kind === "external" ? undefined : definite(this.member(module, name, path));
    });
  }

  #memberOf(
    referent: Module | Definition,
    name: string,
    from: string,
    called: boolean,
  ): Referent | undefined {
    if (referent.kind === "symbol") {
      return this.#inSymbol({ ...referent, guessed: false }, name, called);
    }
    if (referent.kind === "file") return this.#inFile(referent.path, name);
    return this.definitions.inModule(referent, name, from) ??
      (referent.kind === "namespace"
        ? { kind: "namespace", name: referent.name ? `${referent.name}.${name}` : name }
        : this.modules.ruleOf(from).submodule?.(referent, name));
  }

  #inFile(path: string, name: string): Referent | undefined {
    if (!familyOf(path)) return EXTERNAL;
    const rule = this.modules.ruleOf(path);
    const module: Module = { kind: "file", path };
    if (!rule.listsExports) {
      const bound = this.#byImport(path, name, Infinity);
      const child = rule.submodule?.(module, name);
      return this.definitions.inFile(path, name).find(({ symbol }) => isTopLevel(symbol)) ??
        (bound?.kind === "external" ? child ?? bound : bound ?? child) ??
        this.#byWildcard(path, name, false);
    }
    const local = this.#scope(path).exports().get(name);
    if (local) {
      const own = this.definitions.inFile(path, local);
      return own.find(({ symbol }) => isTopLevel(symbol)) ?? this.#byImport(path, local, 0) ??
        own[0];
    }
    const passedOn = this.#byImport(path, name, 0, true) ?? this.#byWildcard(path, name, true);
    if (passedOn || name === "default") return passedOn;
    // After `module.exports = Pool`, the module's members are Pool's.
    const main = this.member(module, "default", path);
    return main?.kind === "symbol" ? this.member(main, name, path) : undefined;
  }

  #inSymbol(holder: Definition, name: string, called: boolean): Referent | undefined {
    const { path, index, symbol } = holder;
    const site = { path, line: symbol.startLine, from: index };
    const callable = symbol.kind === "function" || symbol.kind === "method";
    // A constructor that bears its class's name stands for the class.
    if (name === symbol.name && symbol.kind === "class") return holder;
    const child = this.definitions.inFile(path, name)
      .find(({ symbol }) => symbol.parent === index && !symbol.owner);
    if (child && !callable) return child;
    const field = this.#scope(path).fields().get(index)?.find((field) => field.name === name);
    if (field && !called) return this.resolve(site, field.type);
    const added = symbol.type && callable ? undefined : this.#addedTo(holder, name);
    if (added) return added;
    // Ruby's `Pool.new` is a Pool.
    if (name === "new" && symbol.kind === "class" && this.modules.ruleOf(path).reopens) {
      return holder;
    }
    if (symbol.type) return this.#walk(this.resolve(site, symbol.type), [name], path, called);
    return firstOf(
      this.basesOf(holder),
      (base) => base.kind === "symbol" ? this.member(base, name, path, called) : undefined,
    );
  }

  /** A member that is written outside its type: in an `impl`, or in another part of the class. */
  #addedTo(holder: Definition, name: string): Definition | undefined {
    const { path, symbol } = holder;
    const { reopens, implicitDependencies } = this.modules.ruleOf(path);
    const candidates = implicitDependencies
      ? this.definitions.membersNamed(symbol.name, name, path)
      : this.definitions.inFile(path, name);
    const qualified = (of: Definition) =>
      `${this.definitions.facts(of.path).namespace}.${this.definitions.fullName(of)}`;
    return candidates.find((candidate) => {
      if (reopens) return qualified(candidate) === `${qualified(holder)}.${name}`;
      if (candidate.symbol.owner !== symbol.name) return false;
      const owner = this.holderOf(candidate);
      return owner?.kind === "symbol" && owner.path === path && owner.symbol.name === symbol.name;
    });
  }
}

/** Any name at all could be a namespace, so that is no answer to a lookup. */
function definite(referent: Referent | undefined): Referent | undefined {
  return referent?.kind === "namespace" ? undefined : referent;
}

function keyOf(referent: Module | Definition, from: string): string {
  if (referent.kind === "symbol") return `${referent.path}\0${referent.index}`;
  if (referent.kind === "file") return referent.path;
  if (referent.kind === "folder") return `${referent.path}/\0${referent.namespace}`;
  // Several projects of one repository may declare a namespace, and the nearest one is meant.
  return `\0${familyOf(from)}\0${folderOf(from)}\0${referent.name}`;
}
