import { type ImportFact, isCallable } from "../../languages/file_facts.ts";
import { familyOf } from "../../languages/languages.ts";
import { splitLast } from "../../languages/routes.ts";
import { isTopLevel } from "../definitions.ts";
import { firstOf, Lookups } from "../memo.ts";
import { folderOf, isBelow, nearestTo } from "../project_files.ts";
import type { Module } from "../rules/rule.ts";
import type { UseSite } from "./names.ts";
import { either, external, type Referent, type Role, type Value } from "./referents.ts";
import type { Resolver } from "./resolver.ts";

/** Whether something can be what a name is wanted for. Only Rust lets the kinds share a name. */
export function fits(value: Value, role: Role): boolean {
  if (value?.kind === "either") return value.options.some((option) => fits(option, role));
  if (value?.kind !== "symbol" && value?.kind !== "file") return !!value;
  if (!value.path.endsWith(".rs")) return true;
  const symbol = value.kind === "symbol" ? value.symbol : undefined;
  if (role === "macro" || symbol?.macro) return role === "macro" ? !!symbol?.macro : role === "any";
  if (role === "call") return !!symbol && symbol.kind !== "module";
  return role === "any" || !symbol || !isCallable(symbol);
}

/** What modules hand out, and what imports take from them. */
export class Exports {
  readonly #lookups = new Lookups<Referent>();

  constructor(private readonly resolver: Resolver) {}

  /** What a module has by a name, for a reader in the file `from`. */
  of(module: Module, name: string, from: string, role: Role): Value {
    const { definitions, modules } = this.resolver;
    if (module.kind === "file") {
      const isInside = modules.ruleOf(from).isWithin?.(from, module.path) ?? true;
      const key = `${module.path}\0${name}\0${role}\0${isInside}`;
      return this.#lookups.get(key, () => this.#inFile(module.path, name, role, isInside));
    }
    // Several projects of one repository may declare a namespace, and the nearest one is meant.
    const key = module.kind === "folder"
      ? `${module.path}/\0${module.namespace}`
      : `\0${familyOf(from)}\0${folderOf(from)}\0${module.name}`;
    return this.#lookups.get(`${key}\0${name}`, () => {
      const found = this.#readingsOf(module, from).map((it) => definitions.inModule(it, name, from))
        .find((symbols) => symbols.length > 0);
      if (found) return either(found);
      if (module.kind === "folder") return modules.ruleOf(from).submodule?.(module, name);
      const inner = module.name ? `${module.name}.${name}` : name;
      return this.asType({ kind: "namespace", name: inner }, from);
    });
  }

  /** Java's packages are in lower case, so another name that the project lacks is a library's type. */
  asType(module: Module, from: string): Referent {
    const name = module.kind === "namespace" ? splitLast(module.name)[1] : "";
    return familyOf(from) === "jvm" && /^[A-Z]/.test(name) ? external(name) : module;
  }

  /** Any name at all could be in a namespace or a library, so that is no answer to a search. */
  definite(value: Value): Value {
    return value?.kind === "namespace" || value?.kind === "external" ? undefined : value;
  }

  /** Whether an import at the top level of a file binds a name. */
  binds(path: string, name: string): boolean {
    return this.#bindings(path, undefined, name).length > 0;
  }

  /** What the imports in one definition, or at the top level, bind to a name. */
  bound({ path, line }: UseSite, within: number | undefined, name: string, role: Role): Value {
    const all = this.#bindings(path, within, name);
    const isByLine = all.length > 1 && this.resolver.modules.ruleOf(path).listsExports;
    const bindings = isByLine ? [all.findLast(({ fact }) => fact.line <= line) ?? all[0]!] : all;
    // Several imports of one name are the variants of a build, or a fallback.
    const found = bindings.map(({ fact, imported }) => this.imported(path, fact, imported, role))
      .filter((value) => fits(value, role));
    const own = found.filter((value) => value?.kind !== "external");
    return own.length > 0 ? either(own) : found[0];
  }

  /** What the imports of everything, in one definition or at the top level, give for a name. */
  byWildcard(
    path: string,
    within: number | undefined,
    name: string,
    role: Role,
    all = true,
  ): Value {
    const wildcards = this.#bindings(path, within, "*").filter(({ fact }) => all || !fact.hidden);
    return this.#inAny(path, wildcards.map(({ fact }) => fact), name, role);
  }

  /** What an import binds, given the name that it asks for. */
  imported(path: string, fact: ImportFact, name: string, role: Role): Value {
    const key = `${path}\0${fact.line}\0${fact.specifier}\0${name}\0${role}`;
    return this.#lookups.get(key, () => {
      const { members } = this.resolver;
      const module = this.located(path, fact);
      if (name === "*" || !module) return module;
      // The default import of a CommonJS module is the module.
      return members.of(module, name, path, role) ?? (name === "default" ? module : undefined);
    });
  }

  /** The module that an import names. One that is not found may still be the project's. */
  located(path: string, { specifier, line, from }: ImportFact): Value {
    const { modules, members, names } = this.resolver;
    const rule = modules.ruleOf(path);
    const module = modules.locate(path, specifier);
    if (!module) {
      const isOutside = rule.isOutside?.(path, specifier) ?? true;
      return isOutside ? external(specifier.split(/[./:]/).at(-1)) : undefined;
    }
    const rest = [...module.rest ?? []];
    const start = module.isInScope
      ? this.#lookups.get(
        `${path}\0${from}\0${rest[0]}`,
        () => names.lookUp({ path, line, from }, rest[0]!, "qualifier"),
      ) ?? (rule.isOutside?.(path, specifier) ? external(rest[0]) : undefined)
      : module;
    return rest.slice(module.isInScope ? 1 : 0)
      .reduce((holder: Value, name) => members.of(holder, name, path, "qualifier"), start);
  }

  /** A macro that no path leads to is in scope through its crate, or exported from the top of one. */
  macro(from: string, name: string, folder = ""): Value {
    const { definitions, modules } = this.resolver;
    const macros = definitions.named(name, from, (path) => isBelow(folder, path))
      .filter(({ symbol }) => symbol.macro && !symbol.visible);
    const nearest = nearestTo(from, macros.map(({ path }) => path));
    const crateOf = (path: string) => modules.layout.above(path, "Cargo.toml");
    const found = macros.find(({ path }) => path === nearest);
    return found && { ...found, guessed: crateOf(found.path) !== crateOf(from) };
  }

  /** A qualified name may also start from a namespace that the file is in. */
  #readingsOf<Package extends Module>(module: Package, from: string): Package[] {
    if (module.kind !== "namespace" || !module.name) return [module];
    const around = this.resolver.scope(from).ambient()
      .flatMap((outer) => outer.kind === "namespace" && outer.name ? outer.name : []);
    return [module, ...around.map((outer) => ({ ...module, name: `${outer}.${module.name}` }))];
  }

  #bindings(path: string, within: number | undefined, name: string, reexports = false) {
    return this.resolver.scope(path).bindings().get(name)
      ?.filter(({ fact }) => fact.from === within && !!fact.reexport === reexports) ?? [];
  }

  #inAny(path: string, imports: ImportFact[], name: string, role: Role): Value {
    const { members, modules } = this.resolver;
    let outside: Value;
    return firstOf(imports, (fact) => {
      const module = this.imported(path, fact, "*", "qualifier");
      const found = module?.kind === "external" ? undefined : members.of(module, name, path, role);
      // A file that imports the name from a library passes that on, if no other has its own.
      if (found?.kind === "external" && module?.kind === "file") outside ??= found;
      const isHidden = found?.kind === "symbol" && found.symbol.hidden &&
        modules.ruleOf(path).isWithin?.(path, found.path) === false;
      return isHidden ? undefined : this.definite(found);
    }) ?? outside;
  }

  #inFile(path: string, name: string, role: Role, isInside: boolean): Value {
    if (!familyOf(path)) return external();
    const { definitions, modules } = this.resolver;
    const rule = modules.ruleOf(path);
    if (rule.listsExports) return this.#listed(path, name, role);
    const own = definitions.inFile(path, name).filter((it) =>
      isTopLevel(it.symbol) && fits(it, role)
    );
    if (own.length > 0) return own[0]!.symbol.kind === "variable" ? either(own) : own[0];
    const isShown = isInside ||
      this.#bindings(path, undefined, name).some(({ fact }) => !fact.hidden);
    const bound = isShown ? this.bound({ path, line: Infinity }, undefined, name, role) : undefined;
    const child = rule.submodule?.({ kind: "file", path }, name);
    return this.definite(bound) ?? (fits(child, role) ? child : undefined) ?? bound ??
      this.byWildcard(path, undefined, name, role, isInside) ??
      (role === "macro" ? this.macro(path, name, folderOf(path)) : undefined);
  }

  /** What a file that lists its exports has by a name. */
  #listed(path: string, name: string, role: Role): Value {
    const { definitions, members } = this.resolver;
    const scope = this.resolver.scope(path);
    const local = scope.exports().get(name);
    if (local) {
      const own = definitions.inFile(path, local);
      // A class and an interface, or a value and a type, may share the name.
      const declared = own.filter(({ symbol }) => isTopLevel(symbol));
      const found = declared.find(({ symbol }) => symbol.kind === "class" || isCallable(symbol)) ??
        declared[0] ?? this.bound({ path, line: 0 }, undefined, local, role) ?? own[0];
      if (found) return found;
    }
    const [passed] = this.#bindings(path, undefined, name, true);
    if (passed) return this.imported(path, passed.fact, passed.imported, role);
    const wildcards = this.#bindings(path, undefined, "*", true).map(({ fact }) => fact);
    const [field] = scope.fields().get(`-1 ${name}`) ?? [];
    const found = this.#inAny(path, wildcards, name, role) ??
      (field && { kind: "field", path, route: field.type });
    if (found || name === "default") return found;
    // After `module.exports = Pool`, the module's members are Pool's.
    return members.of(this.of({ kind: "file", path }, "default", path, "any"), name, path, role);
  }
}
