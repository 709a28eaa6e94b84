import { isCallable } from "../../languages/file_facts.ts";
import type { Definition } from "../definitions.ts";
import { firstOf } from "../memo.ts";
import { fits } from "./exports.ts";
import { libraryOf } from "./libraries.ts";
import { memberOfExternal } from "./library_calls.ts";
import { hasOverloads } from "./overloads.ts";
import {
  type Bindings,
  type Declared,
  doubted,
  either,
  external,
  isSameSymbol,
  mapOptions,
  nameOfType,
  optionsOf,
  type Referent,
  type Role,
  symbolsIn,
  type Value,
  type Written,
} from "./referents.ts";
import type { Resolver } from "./resolver.ts";

/** Far above any real hierarchy, and it keeps a generated one from taking quadratic time. */
const MOST_ANCESTORS = 64;

/** What is wanted of a type. `self` is the value that was asked, which may be of a derived type. */
interface Wanted {
  name: string;
  from: string;
  role: Role;
  self: Referent;
}

/** Finds the members of types, objects and modules. */
export class Members {
  constructor(private readonly resolver: Resolver) {}

  /** What `holder.name` is, to a reader in the file `from`. */
  of(holder: Value, name: string, from: string, role: Role): Value {
    return holder && this.#in(holder, { name, from, role, self: holder });
  }

  /** The type or object that a method belongs to. */
  holderOf({ path, symbol }: Definition): Value {
    const { routes, names, definitions } = this.resolver;
    if (symbol.ownerType) return routes.evaluate(path, symbol.ownerType);
    const site = { path, line: symbol.startLine, from: symbol.parent };
    if (symbol.owner) return names.lookUp(site, symbol.owner, "qualifier");
    if (symbol.implemented) return undefined;
    if (symbol.parent !== undefined) return definitions.of(path)[symbol.parent];
    const [exported] = this.resolver.scope(path).fields().get("-1 default") ?? [];
    const main = exported && routes.evaluate(path, exported.type);
    return main?.kind === "object" ? main : undefined;
  }

  /** The types that a type's own file says that it extends or implements. */
  basesOf(type: Declared): Value[] {
    const { routes } = this.resolver;
    const bindings = routes.bindingsOf(type);
    return (this.resolver.scope(type.path).bases().get(type.symbol.name) ?? [])
      .filter(({ of }) => isSameSymbol(routes.evaluate(type.path, of), type))
      .map(({ base }) => routes.settle(routes.evaluate(type.path, base, bindings), true))
      .map((base) => base?.kind === "namespace" ? external(nameOfType(base)) : base);
  }

  /** All that a type derives from, nearest first, with what is outside the project or unknown. */
  ancestorsOf(type: Declared): Value[] {
    const found: Value[] = [type];
    for (const below of found) {
      if (found.length > MOST_ANCESTORS) break;
      for (const base of below?.kind === "symbol" ? this.basesOf(below).flatMap(optionsOf) : []) {
        if (!found.some((known) => isSameSymbol(known, base))) found.push(base);
      }
    }
    return found.slice(1);
  }

  /** The definitions of a name that a type has itself, written inside it or outside. */
  declaredIn(holder: Definition, name: string): Definition[] {
    const inside = isCallable(holder.symbol) ? [] : this.#children(holder, name);
    return [...inside, ...this.#addedTo(holder, name)];
  }

  #in(holder: Value, wanted: Wanted): Value {
    if (!holder) return undefined;
    return doubted(this.resolver.step(() => this.#inAny(holder, wanted)), holder.guessed);
  }

  #inAny(holder: Referent, wanted: Wanted): Value {
    const { routes, exports } = this.resolver;
    const { name, from, role } = wanted;
    switch (holder.kind) {
      case "either":
        // A type that lacks the member is not the one meant. What is unknown still may be.
        return either(holder.options.flatMap((option) => {
          const found = this.of(option, name, from, role);
          return found || routes.settle(option)?.kind !== "symbol" ? [found] : [];
        }));
      case "symbol":
        return this.#inSymbol(holder, wanted);
      case "field":
        return this.of(routes.unfold(holder), name, from, role);
      case "object":
        return this.#inObject(holder, wanted);
      case "function":
        return external(name);
      case "external":
        return memberOfExternal(this.resolver, holder, name, from, role);
      default: {
        const found = exports.of(holder, name, from, role);
        if (found?.kind !== "namespace" || role !== "call") return found;
        // What looked like a namespace is a library's type, or a variable that was not found.
        const type = nameOfType(holder);
        return /^[a-z]/.test(type ?? "") ? undefined : this.of(external(type), name, from, role);
      }
    }
  }

  #inObject({ path, route, bindings }: Written, { name, from, role }: Wanted): Value {
    const { routes } = this.resolver;
    const step = routes.stepAt(path, route);
    if (step?.[0] !== "{}") return undefined;
    const [, names, ...values] = step;
    const own = values[names.lastIndexOf(name)];
    if (own) {
      const isMethod = routes.stepAt(path, own)?.[0] === "symbol";
      return isMethod ? routes.evaluate(path, own) : { kind: "field", path, route: own, bindings };
    }
    return firstOf(
      values.filter((_, at) => names[at] === "...").reverse(),
      (spread) => this.of(routes.evaluate(path, spread, bindings), name, from, role),
    );
  }

  #inSymbol(holder: Declared, wanted: Wanted): Value {
    const { routes, exports, modules } = this.resolver;
    const { path, index, symbol } = holder;
    const { name, from, role } = wanted;
    if (symbol.kind === "class" || symbol.kind === "interface" || symbol.kind === "enum") {
      return this.#inType(holder, wanted);
    }
    if (symbol.kind === "module") {
      return this.declaredIn(holder, name).find((child) => fits(child, role)) ??
        exports.bound({ path, line: Infinity }, index, name, role) ??
        exports.byWildcard(path, index, name, role) ?? this.#inherited(holder, wanted);
    }
    if (name === "prototype" && modules.ruleOf(path).listsExports) return holder;
    const [added] = this.#addedTo(holder, name);
    if (added) return { ...added, bindings: this.#bindingsFor(holder, added, wanted.self) };
    // A getter or a property stands for what it returns, and a variable for what it holds.
    const held = this.#field(holder, wanted) ?? this.of(routes.unfold(holder), name, from, role);
    const isKnown = held && held.kind !== "external";
    return isKnown || symbol.kind !== "variable" ? held : this.#children(holder, name)[0] ?? held;
  }

  #inType(type: Declared, wanted: Wanted): Value {
    const { modules, extensions } = this.resolver;
    const { name, from, role, self } = wanted;
    const rule = modules.ruleOf(type.path);
    const { isDynamic, returnsItself } = libraryOf(type.path);
    // A constructor that bears its class's name stands for the class.
    if (name === type.symbol.name && type.symbol.kind === "class" && !rule.traits) return type;
    // Ruby's `Pool.new` is a Pool.
    if (name === "new" ? rule.reopens : name === "prototype" && rule.listsExports) return type;
    // Where a field and a method may share a name, only a call means the method.
    const field = () => this.#field(type, wanted);
    const first = role !== "call" && !isDynamic ? field() : undefined;
    if (first) return first;
    const own = this.declaredIn(type, name)
      .map((it): Declared => ({ ...it, bindings: this.#bindingsFor(type, it, self) }));
    const inherent = own.filter(({ symbol }) => !symbol.implemented);
    const found = hasOverloads(type.path) && own[0]?.symbol.kind === "method"
      ? either(
        rule.traits
          ? inherent.length > 0 ? [inherent[0]] : own
          : [...own, ...symbolsIn(this.#inherited(type, wanted))],
      )
      : own[0] ?? (isDynamic || rule.structural ? field() : undefined) ??
        this.#inherited(type, wanted);
    if (found && found.kind !== "external") {
      const isNamed = (it: Declared) =>
        !rule.structural || type.symbol.kind === "interface" || !it.through;
      return mapOptions(
        found,
        (it) =>
          it.kind === "symbol" && it.symbol.kind === "method" && isNamed(it)
            ? { ...it, through: type, isExact: type.isExact }
            : it,
      );
    }
    return extensions.of(type, name, from) ??
      (returnsItself?.test(name)
        ? { kind: "external", name: "itself", args: [self] }
        : undefined) ??
      this.#dereferenced(type, wanted) ?? field() ?? found;
  }

  #inherited(type: Declared, wanted: Wanted): Value {
    const bases = this.basesOf(type);
    // Go finds a struct that is embedded in another under its type's name.
    if (this.resolver.modules.ruleOf(type.path).structural) {
      const embedded = bases.find((base) => symbolsIn(base)[0]?.symbol.name === wanted.name);
      if (embedded) return embedded;
    }
    const { traits } = this.resolver.modules.ruleOf(type.path);
    const found: Value[] = [];
    for (const base of bases) {
      const member = base?.kind === "external" ? undefined : this.#in(base, wanted);
      if (member && member.kind !== "external") found.push(member);
      if (found.length > 0 && (!hasOverloads(type.path) || traits)) break;
    }
    if (found.length > 0) return either(found);
    // In Python the member is as likely to be a derived class's, and `Generic` or `ABC` has none.
    if (type.path.endsWith(".py") || traits) return undefined;
    const outside = this.ancestorsOf(type).filter((base) => base?.kind !== "symbol");
    const base = outside.includes(undefined) ? undefined : outside[0];
    return base?.kind === "external"
      ? { kind: "external", name: wanted.name, of: base }
      : undefined;
  }

  /** Rust looks for a member in what a value points to. */
  #dereferenced(type: Declared, { name, from, role }: Wanted): Value {
    if (!this.resolver.modules.ruleOf(type.path).traits || name === "Target") return undefined;
    const [target] = this.declaredIn(type, "Target");
    const bindings = target && this.#bindingsFor(type, target, type);
    return target && this.of({ ...target, bindings }, name, from, role);
  }

  #field(holder: Declared, { name, self }: Wanted): Value {
    const { path, index, symbol } = holder;
    const fields = this.resolver.scope(path).fields().get(`${index} ${name}`);
    if (!fields) return undefined;
    const bindings = this.resolver.routes.bindingsOf(holder, self);
    const isOfClass = symbol.kind !== "interface";
    return either(
      fields.map(({ type: route }) => ({ kind: "field", path, route, bindings, isOfClass })),
    );
  }

  #bindingsFor(
    holder: Declared,
    { path, symbol }: Definition,
    self: Referent,
  ): Bindings | undefined {
    const { routes, calls } = this.resolver;
    if (!symbol.ownerType || !holder.args) return routes.bindingsOf(holder, self);
    const bindings = new Map<string, Value>([["this", self]]);
    calls.unify(path, symbol.ownerType, holder, bindings);
    return bindings;
  }

  #children({ path, index }: Definition, name: string): Definition[] {
    return this.resolver.definitions.inFile(path, name)
      .filter(({ symbol }) => symbol.parent === index && !symbol.owner && !symbol.implemented);
  }

  /** The members that are written outside their type: in an `impl`, or in another of its parts. */
  #addedTo(holder: Definition, name: string): Definition[] {
    const { definitions, modules } = this.resolver;
    const { path, symbol } = holder;
    const { reopens, implicitDependencies } = modules.ruleOf(path);
    const candidates = implicitDependencies
      ? definitions.membersNamed(symbol.name, name, path)
      : definitions.inFile(path, name);
    const qualified = (of: Definition) =>
      `${definitions.facts(of.path).namespace}.${definitions.fullName(of)}`;
    return candidates.filter((candidate) => {
      if (reopens) return qualified(candidate) === `${qualified(holder)}.${name}`;
      return candidate.symbol.owner === symbol.name &&
        symbolsIn(this.holderOf(candidate)).some((owner) =>
          owner.path === path && definitions.fullName(owner) === definitions.fullName(holder)
        );
    });
  }
}
