import { isCallable, type ReferenceFact } from "../languages/file_facts.ts";
import { languageOf } from "../languages/languages.ts";
import { isCommonMethod } from "./resolving/libraries.ts";
import { chosenOverloads } from "./resolving/overloads.ts";
import {
  type Declared,
  doubted,
  either,
  mapOptions,
  optionsOf,
  symbolsIn,
  type Value,
} from "./resolving/referents.ts";
import type { Resolver } from "./resolving/resolver.ts";

/** With more methods of one name than this to choose from, a guess is noise. */
const MOST_GUESSES = 3;

/** What a reference leads to by the language's rules. */
export function meaningOf(resolver: Resolver, path: string, reference: ReferenceFact): Value {
  const { definitions, exports, names, routes } = resolver;
  const { kind, name, receiver, line } = reference;
  if (kind === "import") {
    const facts = definitions.facts(path).imports
      .filter((fact) => fact.line === line && fact.names.some(({ imported }) => imported === name));
    const roles = resolver.modules.ruleOf(path).traits
      ? ["any", "call"] as const
      : ["any"] as const;
    const found = facts.flatMap((fact) =>
      roles.flatMap((role) => exports.imported(path, fact, name, role) ?? [])
    );
    return passedOn(resolver, either(found), name, path);
  }
  // A class's bases are named outside it.
  const from = kind === "inherit"
    ? definitions.of(path)[reference.from ?? -1]?.symbol.parent
    : reference.from;
  const role = reference.macro ? "macro" : kind === "call" ? "call" : "any";
  const found = receiver
    ? routes.member(path, receiver, name, role)
    : names.lookUp({ path, line, from }, name, role);
  const args = reference.args && routes.argumentsOf(path, reference.args);
  const chosen = chosenOverloads(resolver, passedOn(resolver, found, name, path, kind), args);
  if (!args) return chosen;
  // Building a class calls one of its constructors.
  const constructors = symbolsIn(chosen).flatMap((type) =>
    isCallable(type.symbol) ? [] : resolver.members.declaredIn(type, type.symbol.name)
  );
  if (constructors.length === 0) return chosen;
  return either([chosen, chosenOverloads(resolver, either(constructors), args)]);
}

/** Sees through an export, a property or a module that only hands a function or a class on. */
function passedOn(
  resolver: Resolver,
  value: Value,
  name: string,
  from: string,
  kind?: ReferenceFact["kind"],
): Value {
  const { members, routes, modules } = resolver;
  if (!modules.ruleOf(from).listsExports) return value;
  return resolver.step(() =>
    mapOptions(value, (it) => {
      // A module that is called, or extended, is what it assigned to `module.exports`.
      if (it.kind === "file" && kind) {
        const main = members.of(it, "default", from, "call");
        return main ? passedOn(resolver, main, "", from) : it;
      }
      if (it.kind !== "field") return it;
      const held = passedOn(resolver, routes.unfold(it), name, from, "use");
      const isIt = ({ symbol, isInstance }: Declared) =>
        isCallable(symbol)
          ? !it.isOfClass || symbol.name === name
          : !isInstance && !it.isOfClass && (!name || symbol.name === name);
      return held?.kind === "external" || symbolsIn(held).some(isIt) ? held : it;
    })
  );
}

/** The likely meanings of a call whose receiver's type is unknown, if few methods have its name. */
export function guessesAt(
  resolver: Resolver,
  path: string,
  { kind, name, receiver, line, from }: ReferenceFact,
  meaning: Value,
  imported: () => Iterable<string>,
): Declared[] {
  if (!receiver || kind !== "call" || isCommonMethod(name)) {
    return [];
  }
  // Kotlin calls an extension function as a method, yet finds it by scope.
  const inScope = languageOf(path) === "kotlin" &&
    resolver.names.lookUp({ path, line, from }, name, "call");
  if (inScope && symbolsIn(inScope)[0]?.symbol.kind === "function") {
    return symbolsIn(doubted(inScope, true));
  }
  if (!optionsOf(meaning).includes(undefined)) return [];
  const methods = resolver.definitions.methodsNamed(name, path);
  const near = [path, ...imported()].flatMap((file) => methods.get(file) ?? []);
  if (near.length === 0 && methods.size > MOST_GUESSES) return [];
  const likely = near.length > 0 ? near : [...methods.values()].flat();
  return likely.length > MOST_GUESSES ? [] : likely.map((method) => ({ ...method, guessed: true }));
}
