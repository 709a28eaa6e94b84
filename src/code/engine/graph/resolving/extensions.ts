import { familyOf } from "../../languages/languages.ts";
import type { Definition } from "../definitions.ts";
import {
  type Declared,
  doubted,
  either,
  type External,
  isSameSymbol,
  nameOfType,
  symbolsIn,
  type Value,
} from "./referents.ts";
import type { Resolver } from "./resolver.ts";

/** The names that a literal's type also goes by. */
const ALIASES: Record<string, string[] | undefined> = {
  String: ["str", "string"],
  list: ["Vec", "Array"],
};

/** Finds the methods that a type gets from elsewhere: from traits, and from extensions. */
export class Extensions {
  readonly #declared = new Map<string, { method: Definition; declarer: Definition }[]>();

  constructor(private readonly resolver: Resolver) {}

  /** The method of a name that the project adds to a type, for a caller in the file `from`. */
  of(type: Declared | External, name: string, from: string): Value {
    const { definitions, modules, members } = this.resolver;
    const rule = modules.ruleOf(from);
    if (!rule.implicitDependencies || rule.structural) return undefined;
    const added = type.kind === "external" &&
      namesOf(type).flatMap((owner) => definitions.membersNamed(owner, name, from)).filter((it) =>
        it.symbol.owner && members.holderOf(it)?.kind === "external"
      );
    if (added && added.length > 0) return either(added);
    if (!rule.traits) return this.#takingFirst(type, name, from);
    const { method } =
      this.inInterfaces(name, from).find(({ declarer }) =>
        this.#implements(type, declarer, from)
      ) ?? {};
    return method && { ...method, bindings: new Map([["this", type]]) };
  }

  /** The methods of a name that interfaces or traits declare, in the family of the file `from`. */
  inInterfaces(name: string, from: string): { method: Definition; declarer: Definition }[] {
    const { definitions } = this.resolver;
    return this.#declared.getOrInsertComputed(
      `${familyOf(from)} ${name}`,
      () =>
        definitions.named(name, from).flatMap((method) => {
          const declarer = definitions.of(method.path)[method.symbol.parent ?? -1];
          return declarer?.symbol.kind === "interface" ? { method, declarer } : [];
        }),
    );
  }

  /** C#'s extension methods, which are in scope where their class is. */
  #takingFirst(type: Value, name: string, from: string): Value {
    const { definitions, members, routes } = this.resolver;
    if (!from.endsWith(".cs")) return undefined;
    const inScope = definitions.named(name, from).filter(({ path, symbol }) =>
      symbol.extends && this.#isInScope(definitions.of(path)[symbol.parent ?? -1], from)
    );
    const lineage = [type, ...symbolsIn(type).flatMap((it) => members.ancestorsOf(it))].map(
      nameOfType,
    );
    const exact = inScope.find(({ path, symbol }) => {
      const first = nameOfType(symbol.parameters && routes.evaluate(path, symbol.parameters[0]!));
      return first && lineage.includes(first);
    });
    return exact ?? (inScope.length > 0 ? doubted(either(inScope), true) : undefined);
  }

  #isInScope(type: Definition | undefined, path: string): boolean {
    const { names, definitions } = this.resolver;
    if (!type) return false;
    // An import inside a module of tests counts for the whole file.
    const places = new Set([undefined, ...definitions.importsOf(path).map(({ from }) => from)]);
    return [...places].some((from) =>
      [type.symbol.name, "_"].some((name) =>
        symbolsIn(names.lookUp({ path, line: Infinity, from }, name, "qualifier"))
          .some((found) => isSameSymbol(found, type))
      )
    );
  }

  /** Whether an `impl`, for the type itself or for all types within some bounds, gives it a trait. */
  #implements(type: Value, trait: Definition, from?: string): boolean {
    const { definitions, routes, members } = this.resolver;
    return this.resolver.step(() => {
      const lineage = [type, ...symbolsIn(type).flatMap((it) => members.ancestorsOf(it))];
      if (lineage.some((it) => isSameSymbol(it, trait))) return true;
      const names = namesOf(type);
      const mentioning = new Set(names.flatMap((name) => definitions.filesReferencing(name)));
      const files = definitions.filesReferencing(trait.symbol.name).filter((it) =>
        mentioning.has(it)
      );
      const implsIn = (path: string, owner: string) =>
        (this.resolver.scope(path).bases().get(owner) ?? [])
          .filter(({ base }) => isSameSymbol(routes.evaluate(path, base), trait));
      const isDirect = [trait.path, ...files].some((path) =>
        names.flatMap((name) => implsIn(path, name)).some(({ of }) => {
          const owner = routes.evaluate(path, of);
          return isSameSymbol(owner, type) ||
            (owner?.kind === "external" && type?.kind === "external");
        })
      );
      if (isDirect) return true;
      const blankets = implsIn(trait.path, "");
      return blankets.length > 0 && (!from || this.#isInScope(trait, from)) &&
        blankets.some(({ of }) =>
          symbolsIn(routes.evaluate(trait.path, of)).every((bound) => this.#implements(type, bound))
        );
    }) ?? false;
  }
}

function namesOf(type: Value): string[] {
  const name = nameOfType(type);
  return name ? [name, ...Object.hasOwn(ALIASES, name) ? ALIASES[name]! : []] : [];
}
