import type { ReferenceFact } from "../languages/file_facts.ts";
import { familyOf, languageOf } from "../languages/languages.ts";
import type { Route } from "../languages/routes.ts";
import { type Definition, keyOf } from "./definitions.ts";
import type { Overrides } from "./overrides.ts";
import { folderOf, nameOf, variantBase } from "./project_files.ts";
import { hasOverloads } from "./resolving/overloads.ts";
import {
  type Declared,
  nameOfType,
  optionsOf,
  type Referent,
  type Value,
} from "./resolving/referents.ts";
import type { Resolver } from "./resolving/resolver.ts";

/** Whether a use means a symbol, certainly means something else, or may mean either. */
export type Verdict = "this" | "other" | "unknown";

/** The classes that Ruby programs reopen. */
const RUBY_CORE =
  /^(?:String|Symbol|Array|Hash|Integer|Float|Numeric|Range|Object|Kernel|Enumerable|\w+Class)$/;

/** Judges whether what a reference leads to is, or runs, a given symbol. */
export class Verdicts {
  readonly #identities = new Map<string, string>();

  constructor(private readonly resolver: Resolver, private readonly overrides: Overrides) {}

  /** Signatures of one function, and the variants of a conditional build, are one symbol. */
  identityOf(definition: Definition): string {
    const { path, symbol } = definition;
    const place = keyOf(definition);
    if (symbol.visible || (path.endsWith(".java") && symbol.kind === "method")) return place;
    return this.#identities.getOrInsertComputed(
      place,
      () =>
        [path, this.resolver.definitions.fullName(definition), symbol.implemented, symbol.macro]
          .join("\0"),
    );
  }

  /** The verdict on a reference in the file at `path`, given what it leads to. */
  on(path: string, reference: ReferenceFact, meaning: Value, wanted: Definition): Verdict {
    const verdicts = optionsOf(meaning).map((option) => {
      if (!option || this.#mayExtend(path, option, wanted)) {
        return this.#mayBe(path, reference, wanted) ? "unknown" : "other";
      }
      const verdict = option.kind === "symbol"
        ? this.#onSymbol(option, reference, wanted)
        : this.#mayRun(option, wanted)
        ? "unknown"
        : "other";
      // One of several overloads is a guess, but no other symbol can be meant.
      const isOverload = option.kind === "symbol" && hasOverloads(option.path);
      return option.guessed && !(isOverload && verdict === "other") ? "unknown" : verdict;
    });
    return verdicts.includes("this") ? "this" : verdicts.includes("unknown") ? "unknown" : "other";
  }

  #onSymbol(found: Declared, { kind, args }: ReferenceFact, wanted: Definition): Verdict {
    const { overrides } = this;
    const is = (other: Definition) => this.identityOf(other) === this.identityOf(found);
    if (is(wanted)) return "this";
    if (this.#areVariants(found, wanted)) return "unknown";
    const built = overrides.classBuiltBy(wanted);
    if (built) {
      return is(built) && !(args && hasOverloads(wanted.path)) &&
          (kind === "call" || kind === "inherit")
        ? "this"
        : "other";
    }
    if (found.symbol.kind !== "method" || wanted.symbol.kind !== "method") return "other";
    if (overrides.overriddenBy(wanted).some(is)) {
      return overrides.canReach(found, wanted) ? "this" : "other";
    }
    // In Rust, what calls a trait's method on any one type names the trait's.
    const isImplemented = found.symbol.implemented && found.symbol.owner &&
      overrides.overriddenBy(found).some((it) => this.identityOf(it) === this.identityOf(wanted));
    if (isImplemented) return "this";
    // TypeScript's and Python's types need not name an interface to fit it.
    const declarer = overrides.holderOf(found);
    if (!declarer || !/^(script|python)$/.test(familyOf(found.path)!)) return "other";
    const isInterface = declarer.symbol.kind === "interface" ||
      this.resolver.members.basesOf(declarer).some((base) => nameOfType(base) === "Protocol");
    const holder = overrides.holderOf(wanted);
    const mayFit = holder?.symbol.kind === "class"
      ? overrides.standsIn(wanted, declarer)
      : holder?.symbol.kind !== "interface";
    return isInterface && mayFit ? "unknown" : "other";
  }

  /** Whether the project may have added a symbol to the library's type that a use is a member of. */
  #mayExtend(path: string, { kind }: Referent, wanted: Definition): boolean {
    if (kind !== "external" && kind !== "namespace") return false;
    const { symbol } = wanted;
    const language = languageOf(path);
    if (language === "scala") return true;
    if (language === "dart") return !!symbol.owner;
    if (kind !== "external" || symbol.kind === "function" && language !== "kotlin") return false;
    if (language === "kotlin") return symbol.kind === "function" && wanted.path.endsWith(".kt");
    const holder = this.overrides.holderOf(wanted)?.symbol.name;
    if (language === "ruby") return RUBY_CORE.test(holder ?? "");
    return familyOf(path) === "script" && !holder && /^[A-Z]/.test(symbol.owner ?? "");
  }

  /** Whether a build may take one definition for the other, or one declares the other. */
  #areVariants(one: Definition, other: Definition): boolean {
    if (one.path === other.path || one.symbol.name !== other.symbol.name) return false;
    const { definitions } = this.resolver;
    const placeOf = (path: string) =>
      familyOf(path) === "jvm" && definitions.facts(path).namespace
        ? `${definitions.facts(path).namespace} ${nameOf(path)}`
        : variantBase(path);
    return placeOf(one.path) === placeOf(other.path) &&
      definitions.fullName(one) === definitions.fullName(other);
  }

  /** Whether calling a library's method, or a property of an interface, may run a method. */
  #mayRun(found: Referent, wanted: Definition): boolean {
    const { members, routes } = this.resolver;
    if (wanted.symbol.kind !== "method") return false;
    if (found.kind === "field") return !found.isOfClass && familyOf(wanted.path) === "script";
    const declarer = found.kind === "external" ? found.of?.name : undefined;
    if (!declarer) return false;
    const { path, symbol: { implemented } } = wanted;
    const holder = this.overrides.holderOf(wanted);
    const above = implemented
      ? [routes.evaluate(path, implemented)]
      : holder
      ? members.ancestorsOf(holder)
      : [];
    return above.some((base) => base?.kind === "external" && base.name === declarer);
  }

  /** Whether a reference that leads to nothing known has a form that the symbol can be used in. */
  #mayBe(path: string, reference: ReferenceFact, wanted: Definition): boolean {
    const { implicitThis, structural, traits } = this.resolver.modules.ruleOf(path);
    const { kind, receiver, args, macro } = reference;
    const { symbol } = wanted;
    if (kind === "import") {
      return symbol.kind !== "method" || !!implicitThis || familyOf(path) === "script";
    }
    if (traits && kind === "call" && macro !== symbol.macro) return false;
    if (!this.#isVisible(wanted, path)) return false;
    if (symbol.kind === "method") {
      const isCountRight = !args || symbol.variadic || !hasOverloads(wanted.path) ||
        args.length === (symbol.parameters?.length ?? 0);
      return isCountRight && (!!receiver || !!implicitThis || !!reference.inMacro);
    }
    // What is no method can follow only a module, which a variable is seldom and in Go never.
    if (!receiver) return true;
    if (symbol.visible || structural) return false;
    return this.#startsFromName(path, receiver) || (kind === "call" && !traits);
  }

  /** Whether the language lets a file name a symbol, or a method that it stands in for. */
  #isVisible({ path, symbol }: Definition, from: string): boolean {
    const { definitions, modules } = this.resolver;
    if (path === from || symbol.macro) return true;
    const { isWithin, structural, listsExports } = modules.ruleOf(path);
    if (structural) return /^\p{Lu}/u.test(symbol.name) || folderOf(path) === folderOf(from);
    if (symbol.hidden && isWithin) return isWithin(from, path);
    // JavaScript, and a cast, reach what TypeScript calls private.
    if (symbol.kind === "method") return listsExports ? symbol.name[0] !== "#" : !symbol.hidden;
    if (symbol.visible) return false;
    if (!listsExports) return true;
    // Without an import or an export it is a classic script, whose names are global.
    const { exports = [], imports } = definitions.facts(path);
    return exports.length + imports.length === 0 || symbol.parent !== undefined ||
      exports.some(({ local }) => local === symbol.name);
  }

  #startsFromName(path: string, route: Route): boolean {
    const step = this.resolver.routes.stepAt(path, route);
    if (step?.[0] === "." || step?.[0] === "await") return this.#startsFromName(path, step[1]);
    return step?.[0] === "module" || (step?.[0] === "name" && step[1] !== "this");
  }
}
