import { UNKNOWN } from "../languages/routes.ts";
import { type Definition, keyOf } from "./definitions.ts";
import { folderOf } from "./project_files.ts";
import { hasSameParameters } from "./resolving/overloads.ts";
import { type Declared, isSameSymbol, symbolsIn, type Value } from "./resolving/referents.ts";
import type { Resolver } from "./resolving/resolver.ts";

/** So many types that embed one are looked at, for the interfaces that they fit through it. */
const MOST_EMBEDDERS = 20;

/** Which methods stand in for which: a call of one that is overridden may run the other. */
export class Overrides {
  readonly #overridden = new Map<string, Definition[]>();
  readonly #embedders = new Map<string, Definition[]>();
  readonly #fitting = new Map<string, boolean>();

  constructor(readonly resolver: Resolver) {}

  /** For a constructor, its class. */
  classBuiltBy(method: Definition): Definition | undefined {
    const { initialiser = this.holderOf(method)?.symbol.name } = this.resolver.modules.ruleOf(
      method.path,
    );
    const holder = method.symbol.name === initialiser ? this.holderOf(method) : undefined;
    return holder?.symbol.kind === "class" || holder?.symbol.kind === "enum" ? holder : undefined;
  }

  /** The methods that a method overrides or implements. */
  overriddenBy(method: Definition): Definition[] {
    if (method.symbol.kind !== "method" || this.classBuiltBy(method)) return [];
    const { structural } = this.resolver.modules.ruleOf(method.path);
    return this.#overridden.getOrInsertComputed(
      keyOf(method),
      () =>
        (structural ? this.#fittedBy(method) : this.#declaredAbove(method)).filter((other) =>
          other.symbol.kind === "method" && !other.symbol.hidden && !isBeside(other, method) &&
          (method.symbol.owner || hasSameParameters(this.resolver, method, other))
        ),
    );
  }

  /** The methods that override or implement a method. */
  overridersOf(method: Definition): Definition[] {
    if (method.symbol.kind !== "method") return [];
    return this.resolver.definitions.named(method.symbol.name, method.path).filter((other) =>
      this.overriddenBy(other).some((it) => isSameSymbol(it, method))
    );
  }

  /** The type or object that a method belongs to. */
  holderOf(method: Definition): Definition | undefined {
    if (method.symbol.kind !== "method") return undefined;
    return symbolsIn(this.resolver.members.holderOf(method))[0];
  }

  /** The types that a type extends or implements, directly or not. */
  ancestorsOf(type: Definition): Definition[] {
    return this.resolver.members.ancestorsOf(type).flatMap(symbolsIn);
  }

  /** Whether the receiver through which a method is called can be of the type that overrides it. */
  canReach({ through, isExact }: Declared, override: Definition): boolean {
    const { traits, structural } = this.resolver.modules.ruleOf(override.path);
    if (!through || isExact || traits) return !isExact;
    if (structural) return this.standsIn(override, through);
    return this.#typesOf(override).some((type) => isSameSymbol(type, through));
  }

  /** Whether a method's type, or one that embeds it, has all the methods of an interface. */
  standsIn(method: Definition, wanted: Definition): boolean {
    const holder = this.holderOf(method);
    if (!holder) return false;
    const hasIt = (type: Definition) =>
      isSameSymbol(this.resolver.members.of(type, method.symbol.name, type.path, "call"), method);
    return this.#fits(holder, wanted) ||
      this.#embeddersOf(holder).some((type) => hasIt(type) && this.#fits(type, wanted));
  }

  #declaredAbove(method: Definition): Definition[] {
    const { members, modules } = this.resolver;
    // Rust's methods stand in only for those of the trait that their block names.
    if (modules.ruleOf(method.path).traits && !method.symbol.implemented) return [];
    return this.#typesOf(method)
      .flatMap((type) => members.declaredIn(type, method.symbol.name));
  }

  /** All the types that the class or the object with a method is declared to be of. */
  #typesOf(method: Definition): Definition[] {
    const { routes } = this.resolver;
    const { path, symbol: { implemented } } = method;
    const holder = this.holderOf(method);
    const isObject = holder?.symbol.kind === "variable" || holder?.symbol.kind === "function";
    const named = implemented
      ? routes.evaluate(path, implemented)
      : isObject
      ? routes.unfold(holder)
      : holder;
    return symbolsIn(routes.settle(named)).flatMap((type) => [type, ...this.ancestorsOf(type)]);
  }

  /** The methods of the same name in the interfaces that a method's type fits. */
  #fittedBy(method: Definition): Definition[] {
    if (!method.symbol.owner) return [];
    return this.resolver.extensions.inInterfaces(method.symbol.name, method.path)
      .filter(({ declarer }) => this.standsIn(method, declarer)).map(({ method }) => method);
  }

  #fits(type: Definition, wanted: Definition): boolean {
    const { definitions, members, modules } = this.resolver;
    const isStrict = modules.ruleOf(type.path).structural;
    return this.#fitting.getOrInsertComputed(
      `${keyOf(type)}\0${keyOf(wanted)}`,
      () =>
        [wanted, ...this.ancestorsOf(wanted)]
          .flatMap(({ path, index }) => definitions.membersOf(path, index))
          .every((declared) => {
            const found = members.of(type, declared.symbol.name, type.path, "call");
            return found &&
              (!isStrict || found.kind !== "symbol" || this.#isAlike(found, declared));
          }),
    );
  }

  /** Whether two of Go's methods have one name and one signature. */
  #isAlike(method: Definition, declared: Definition): boolean {
    const { routes } = this.resolver;
    const typesOf = ({ path, symbol: { type = UNKNOWN, parameters = [] } }: Definition) =>
      [type, ...parameters].map((route) => routes.evaluate(path, route));
    const areSame = (ones: Value[] = [], others: Value[] = []): boolean =>
      ones.length === others.length && ones.every((written, at) => {
        const [one, other] = [routes.settle(written), routes.settle(others[at])];
        if (!one || !other || one.kind === "either" || other.kind === "either") return true;
        if (one.kind !== "external" || other.kind !== "external") {
          return one.kind === other.kind && (one.kind !== "symbol" || isSameSymbol(one, other));
        }
        // A library's type may be an alias of another.
        return !!one.of && !!other.of ||
          one.name === other.name &&
            (this.resolver.step(() => areSame(one.args, other.args)) ?? true);
      });
    const isSeen = /^\p{Lu}/u.test(method.symbol.name) ||
      folderOf(method.path) === folderOf(declared.path);
    return isSeen && areSame(typesOf(method), typesOf(declared));
  }

  #embeddersOf(type: Definition): Definition[] {
    const { definitions, members, modules } = this.resolver;
    if (!modules.ruleOf(type.path).structural) return [];
    const { name } = type.symbol;
    return this.#embedders.getOrInsertComputed(
      keyOf(type),
      () =>
        definitions.filesReferencing(name).flatMap((path) =>
          definitions.facts(path).references.filter((it) =>
            it.kind === "inherit" && it.name === name
          )
            .flatMap(({ from = -1 }) => definitions.of(path)[from] ?? [])
        ).filter((outer) => members.basesOf(outer).some((base) => isSameSymbol(base, type)))
          .slice(0, MOST_EMBEDDERS),
    );
  }
}

/** Whether two methods are written in one type. */
function isBeside(one: Definition, { path, symbol }: Definition): boolean {
  const { parent, owner, implemented } = one.symbol;
  return one.path === path && parent === symbol.parent && owner === symbol.owner &&
    implemented === symbol.implemented;
}
