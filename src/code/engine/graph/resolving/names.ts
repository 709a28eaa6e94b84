import { isCallable } from "../../languages/file_facts.ts";
import { type Definition, isTopLevel } from "../definitions.ts";
import { firstOf } from "../memo.ts";
import { foldersAbove, joinPath } from "../project_files.ts";
import { fits } from "./exports.ts";
import { Globals } from "./globals.ts";
import { libraryOf } from "./libraries.ts";
import { either, external, type Role, symbolsIn, type Value } from "./referents.ts";
import type { Resolver } from "./resolver.ts";

/** Where a name is written. */
export interface UseSite {
  path: string;
  line: number;
  from?: number;
}

const TYPES = new Set(["class", "interface", "enum"]);
const SUPER = new Set(["super", "base", "parent"]);

/** Looks bare names up, by the scope rules that the languages share. */
export class Names {
  readonly #globals: Globals;

  constructor(private readonly resolver: Resolver) {
    this.#globals = new Globals(resolver.definitions, resolver.modules);
  }

  /** What a name means where it is written. */
  lookUp(site: UseSite, name: string, role: Role): Value {
    const { definitions, modules, exports, members } = this.resolver;
    const { path, line } = site;
    const rule = modules.ruleOf(path);
    const around = definitions.chain(path, site.from);
    if (name === "this") return this.#self(around) ?? rule.qualifier?.(path, "self");
    if (name === "self") return around.find(isModule) ?? rule.qualifier?.(path, name);
    const own = definitions.inFile(path, name).filter((it) => fits(it, role));
    // CommonJS's `exports.send = …` does not hide the `send` that the file requires.
    const imported = () => exports.bound(site, undefined, name, role);
    return own.findLast(({ symbol: { visible, kind } }) =>
      visible && kind !== "method" && visible[0] <= line && line <= visible[1]
    ) ??
      firstOf(around, (outer) => this.#inside(outer, site, name, role)) ??
      (rule.listsExports && exports.binds(path, name) ? imported() : this.#topLevel(own, site)) ??
      imported() ??
      (SUPER.has(name) ? this.#above(around, path) : undefined) ??
      firstOf(
        this.resolver.scope(path).ambient(),
        (module) => exports.definite(members.of(module, name, path, role)),
      ) ??
      exports.byWildcard(path, undefined, name, role) ??
      (rule.globals && this.#globals.named(path, name)) ??
      this.#unbound(path, name, role);
  }

  /** The function that provides a parameter of some name to a test, nearest first. */
  provider(path: string, from: number, name: string): Value {
    const { definitions, modules, members } = this.resolver;
    const around = definitions.chain(path, from);
    const shared = foldersAbove(path).flatMap((folder) =>
      modules.layout.first(joinPath(folder, "conftest.py")) ?? []
    );
    const holders = [
      ...around.slice(1),
      ...[path, ...shared].map((path) => ({ kind: "file", path } as const)),
    ];
    return firstOf(
      holders,
      (holder) =>
        symbolsIn(members.of(holder, name, path, "call")).find((it) =>
          it.symbol.provider && (it.path !== path || it.index !== from)
        ),
    );
  }

  /** A script may bind one name several times as it runs. */
  #topLevel(own: Definition[], { line, from }: UseSite): Value {
    const found = own.filter(({ symbol }) => isTopLevel(symbol));
    if (found[0]?.symbol.kind !== "variable") return found[0];
    const last = found.findLast(({ symbol }) => symbol.endLine < line);
    return from === undefined && last ? last : either(found);
  }

  /** A name that a surrounding function, module or, without `this`, class provides. */
  #inside(outer: Definition, site: UseSite, name: string, role: Role): Value {
    const { definitions, modules, members, exports, routes } = this.resolver;
    const { path, index, symbol } = outer;
    const { implicitThis, listsExports } = modules.ruleOf(path);
    const imported = exports.bound(site, index, name, role);
    const isItsBody = index === site.from && symbol.kind === "class" && !listsExports;
    if (imported || !implicitThis) {
      const child = (symbol.kind === "module" || isItsBody) && definitions.inFile(path, name)
        .find((it) => it.symbol.parent === index && !it.symbol.owner && fits(it, role));
      return child || (imported ?? exports.byWildcard(path, index, name, role));
    }
    // An anonymous class is no symbol, so its methods are those that are written like this one.
    const sibling = symbol.kind === "method" && symbol.implemented && role === "call" &&
      definitions.inFile(path, name).filter(({ symbol: other }) =>
        other.parent === symbol.parent && other.implemented === symbol.implemented
      );
    if (sibling && sibling.length > 0) return either(sibling);
    const type = symbol.implemented
      ? routes.evaluate(path, symbol.implemented)
      : TYPES.has(symbol.kind) || symbol.kind === "module"
      ? outer
      : symbol.owner && members.holderOf(outer);
    const found = type && type.kind === "symbol" ? members.of(type, name, path, role) : undefined;
    // Whether a library's base class has the name is not known, so those around may still have it.
    return found?.kind === "external" ? undefined : found;
  }

  #self(around: Definition[]): Value {
    const { members, routes } = this.resolver;
    for (const outer of around) {
      const { kind, owner, implemented, name } = outer.symbol;
      if (TYPES.has(kind)) return outer;
      if (implemented && !owner) return routes.evaluate(outer.path, implemented);
      if (owner || kind === "method") return members.holderOf(outer) ?? NOTHING_KNOWN;
      // JavaScript's constructors may be plain functions.
      if (isCallable(outer.symbol) && /^[A-Z]/.test(name)) return outer;
    }
    return undefined;
  }

  /** What `super` means: the bases of a class, or what is around an inline module. */
  #above(around: Definition[], path: string): Value {
    const { modules, members } = this.resolver;
    if (modules.ruleOf(path).traits) {
      const inline = around.filter(isModule);
      return inline[1] ?? (inline[0] && { kind: "file", path });
    }
    const self = this.#self(around);
    if (around.some(({ symbol }) => symbol.implemented)) {
      return self?.kind === "symbol" ? { ...self, isExact: true } : self;
    }
    const bases = symbolsIn(self).flatMap((type) => members.basesOf(type)).map((base) =>
      base?.kind === "symbol" ? { ...base, isExact: true } : base
    );
    return bases.length > 1
      ? { kind: "either", options: bases.filter(isOwn).slice(0, 3) }
      : bases[0];
  }

  /** A name that nothing binds is the language's own, unless the project could be supplying it. */
  #unbound(path: string, name: string, role: Role): Value {
    const { definitions, modules, exports } = this.resolver;
    const rule = modules.ruleOf(path);
    if (exports.binds(path, name)) return undefined;
    if (rule.listsExports && name === "exports") return { kind: "file", path };
    if (role === "macro") return exports.macro(path, name) ?? external(name);
    const module = role === "call" ? undefined : rule.qualifier?.(path, name);
    if (module && (module.kind !== "namespace" || /^[a-z]/.test(name))) return module;
    if (libraryOf(path).isGlobal(name)) return external(name);
    if (rule.traits && role === "qualifier" && /^[a-z]/.test(name)) return external(name);
    if (rule.listsExports || !libraryOf(path).hasMoreGlobals) return undefined;
    const isDefined = definitions.named(name, path).some(({ symbol }) =>
      isTopLevel(symbol) || (rule.implicitThis && symbol.kind === "method")
    );
    return isDefined ? undefined : (module && exports.asType(module, path)) ?? external(name);
  }
}

const NOTHING_KNOWN: Value = { kind: "either", options: [undefined] };

function isModule({ symbol }: Definition): boolean {
  return symbol.kind === "module";
}

function isOwn(value: Value): boolean {
  return value?.kind !== "external";
}
