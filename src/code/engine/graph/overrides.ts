import type { SymbolFact } from "../languages/file_facts.ts";
import { familyOf } from "../languages/languages.ts";
import type { Definition } from "./definitions.ts";
import type { Referent, Resolver } from "./resolver.ts";

/** Far above any real hierarchy, and it keeps a generated one from taking quadratic time. */
const MOST_ANCESTORS = 64;

/** The symbol that a place is, as a list of one or none. */
export function symbolAt(place: Referent | undefined): Definition[] {
  return place?.kind === "symbol" ? [place] : [];
}

/** Which methods stand in for which: a call of one that is overridden may run the other. */
export class Overrides {
  readonly #ofInterfaces = new Map<string, Definition[]>();
  readonly #overriders = new Map<string, Map<SymbolFact, Definition[]>>();

  constructor(readonly resolver: Resolver) {}

  /** For a constructor, its class. */
  classBuiltBy(method: Definition): Definition | undefined {
    const holder = this.holderOf(method);
    if (holder?.symbol.kind !== "class") return undefined;
    const { initialiser = holder.symbol.name } = this.resolver.modules.ruleOf(method.path);
    return method.symbol.name === initialiser ? holder : undefined;
  }

  /** The methods that a method overrides or implements. */
  overriddenBy(method: Definition): Definition[] {
    const { resolver } = this;
    const holder = this.holderOf(method);
    if (!holder || this.classBuiltBy(method)) return [];
    const declared = resolver.modules.ruleOf(method.path).structural
      ? this.#inInterfaces(method).filter((other) => this.#fits(holder, other))
      : this.ancestorsOf(holder).flatMap((type) =>
        symbolAt(resolver.member(type, method.symbol.name, type.path, true))
      );
    return declared.filter(({ symbol }) => symbol !== method.symbol && symbol.kind === "method");
  }

  /** The methods that override or implement a method. */
  overridersOf(method: Definition): Definition[] {
    if (method.symbol.kind !== "method") return [];
    return this.#overriders.getOrInsertComputed(keyOf(method), () => {
      const overriders = new Map<SymbolFact, Definition[]>();
      for (const other of this.resolver.definitions.named(method.symbol.name, method.path)) {
        for (const { symbol } of this.overriddenBy(other)) {
          overriders.getOrInsertComputed(symbol, () => []).push(other);
        }
      }
      return overriders;
    }).get(method.symbol) ?? [];
  }

  /** The type or object that a method belongs to. */
  holderOf(method: Definition): Definition | undefined {
    return method.symbol.kind === "method"
      ? symbolAt(this.resolver.holderOf(method))[0]
      : undefined;
  }

  /** The types that a type extends or implements, directly or not. */
  ancestorsOf(type: Definition): Definition[] {
    const found = new Map([[type.symbol, type]]);
    for (const below of found.values()) {
      if (found.size > MOST_ANCESTORS) break;
      for (const base of this.resolver.basesOf(below).flatMap(symbolAt)) {
        found.set(base.symbol, base);
      }
    }
    return [...found.values()].slice(1);
  }

  /** The methods of the same name that interfaces declare. */
  #inInterfaces(method: Definition): Definition[] {
    const { definitions } = this.resolver;
    const isInInterface = ({ path, symbol }: Definition) =>
      definitions.of(path)[symbol.parent ?? -1]?.symbol.kind === "interface";
    const find = () => definitions.named(method.symbol.name, method.path).filter(isInInterface);
    return this.#ofInterfaces.getOrInsertComputed(keyOf(method), find);
  }

  /** Whether a type has every method of the interface that declares one. */
  #fits(type: Definition, declared: Definition): boolean {
    return this.resolver.definitions.membersOf(declared.path, declared.symbol.parent!)
      .every(({ symbol }) => this.resolver.member(type, symbol.name, type.path, true));
  }
}

function keyOf({ path, symbol }: Definition): string {
  return `${familyOf(path)} ${symbol.name}`;
}
