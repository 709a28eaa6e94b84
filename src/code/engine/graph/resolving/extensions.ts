import { familyOf } from "../../languages/languages.ts";
import type { Route } from "../../languages/routes.ts";
import { type Definition, keyOf } from "../definitions.ts";
import { typeNameAt } from "./file_scope.ts";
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

interface Implementers {
  owners: Map<string, Value[]>;
  blankets: Route[];
}

/** Finds the methods that a type gets from elsewhere: from traits, and from extensions. */
export class Extensions {
  readonly #implementers = new Map<string, Implementers>();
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
  #implements(type: Value, trait: Definition, from?: string, asked: Definition[] = []): boolean {
    // `impl<T: Read> Read for &mut T` gives the trait only to what has it in another way.
    if (asked.some((other) => isSameSymbol(other, trait))) return false;
    const { routes, members } = this.resolver;
    const { owners, blankets } = this.#implementersOf(trait);
    const isOwner = (owner: Value) =>
      isSameSymbol(owner, type) || (owner?.kind === "external" && type?.kind === "external");
    if (namesOf(type).some((name) => owners.get(name)?.some(isOwner))) return true;
    const isTrait = type?.kind === "symbol" && type.symbol.kind === "interface";
    if (isTrait && [type, ...members.ancestorsOf(type)].some((it) => isSameSymbol(it, trait))) {
      return true;
    }
    const isWithin = (of: Route) =>
      symbolsIn(routes.evaluate(trait.path, of)).every((bound) =>
        this.resolver.step(() => this.#implements(type, bound, undefined, [...asked, trait]))
      );
    return blankets.some(isWithin) && (!from || this.#isInScope(trait, from));
  }

  /** The types that a trait is implemented for, by name, and the bounds of its blanket blocks. */
  #implementersOf(trait: Definition): Implementers {
    const { definitions, routes } = this.resolver;
    return this.#implementers.getOrInsertComputed(keyOf(trait), () => {
      const found: Implementers = { owners: new Map(), blankets: [] };
      for (const path of definitions.filesReferencing(trait.symbol.name)) {
        const facts = definitions.facts(path);
        for (const { of, base } of facts.bases ?? []) {
          if (typeNameAt(facts, base) !== trait.symbol.name) continue;
          if (!isSameSymbol(routes.evaluate(path, base), trait)) continue;
          const name = typeNameAt(facts, of);
          if (name) {
            found.owners.getOrInsertComputed(name, () => []).push(routes.evaluate(path, of));
          } else if (path === trait.path && routes.genericAt(path, of)) found.blankets.push(of);
        }
      }
      return found;
    });
  }
}

function namesOf(type: Value): string[] {
  const name = nameOfType(type);
  return name ? [name, ...Object.hasOwn(ALIASES, name) ? ALIASES[name]! : []] : [];
}
