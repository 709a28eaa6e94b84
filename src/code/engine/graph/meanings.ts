import type { ReferenceFact } from "../languages/file_facts.ts";
import { languageOf } from "../languages/languages.ts";
import { splitFirst, splitLast } from "../languages/routes.ts";
import type { Definition } from "./definitions.ts";
import { symbolAt } from "./overrides.ts";
import type { Resolver, UseSite } from "./resolver.ts";

/** With more methods of one name than this to choose from, a guess is noise. */
const MOST_GUESSES = 3;
/** Methods of the languages' own strings, collections, promises and streams. */
const BUILT_IN = new Set(
  `add all any append apply as_mut as_ref at bind call catch clear clone close collect concat
  contains copy count decode delete each encode end entries equals err error every expect extend
  filter find first flush fmt foreach format from get has hash includes index indexof insert into
  is_a is_empty items iter join key keys last len length lock log map match name new next ok on open pop push
  put read remove replace reset resolve respond_to reverse run send set shift size slice some sort split start
  startswith string strip take test then to_s to_string tostring trim unlock unwrap update value
  values wait write`.split(/\s+/),
);

/**
 * The definitions that a reference may mean. A bare name is only ever resolved by scope. A method
 * of something whose type is unknown is guessed from its name, if few methods have that name.
 */
export function meaningsOf(
  resolver: Resolver,
  path: string,
  reference: ReferenceFact,
  imported: () => Iterable<string>,
): Definition[] {
  const { kind, name, receiver, line } = reference;
  // A class's bases are named outside it.
  const from = kind === "inherit"
    ? resolver.definitions.of(path)[reference.from ?? -1]?.symbol.parent
    : reference.from;
  const site = { path, line, from };
  if (kind === "import") {
    return resolver.definitions.facts(path).imports
      .filter((fact) => fact.line === line && fact.names.some(({ imported }) => imported === name))
      .flatMap((fact) => symbolAt(resolver.imported(path, fact, name)));
  }
  const referent = resolver.resolve(site, receiver ? `${receiver}.${name}` : name, kind === "call");
  // A module that is called, or extended, is what it assigned to `module.exports`.
  if (referent?.kind === "file") return symbolAt(resolver.member(referent, "default", path));
  if (referent?.kind === "symbol") {
    // Calling a field without `this` leads to the field's type, which is not what is called.
    const isType = referent.symbol.kind === "type" || referent.symbol.kind === "interface";
    return kind === "call" && isType && referent.symbol.name !== name ? [] : [referent];
  }
  if (!receiver || kind !== "call" || BUILT_IN.has(name.toLowerCase().replace(/[?!]$/, ""))) {
    return [];
  }
  // Kotlin calls an extension function as a method, yet finds it by scope.
  const inScope = languageOf(path) === "kotlin" ? resolver.resolve(site, name, true) : undefined;
  if (inScope?.kind === "symbol" && inScope.symbol.kind === "function") {
    return [{ ...inScope, guessed: true }];
  }
  if (!hasUnknownType(resolver, site, receiver)) return [];
  const methods = resolver.definitions.methodsNamed(name, path);
  const near = [path, ...imported()].flatMap((file) => methods.get(file) ?? []);
  if (near.length === 0 && methods.size > MOST_GUESSES) return [];
  const likely = near.length > 0 ? near : [...methods.values()].flat();
  return likely.length > MOST_GUESSES ? [] : likely.map((method) => ({ ...method, guessed: true }));
}

/** Whether a reference that leads to no symbol is still known not to mean `wanted`. */
export function isElsewhere(
  resolver: Resolver,
  path: string,
  { kind, name, receiver, line, from }: ReferenceFact,
  wanted: Definition,
): boolean {
  if (receiver) return !hasUnknownType(resolver, { path, line, from }, receiver);
  if (kind === "import") return true;
  if (wanted.symbol.kind === "method") return !resolver.modules.ruleOf(path).implicitThis;
  return resolver.definitions.facts(path).imports
    .some(({ names }) => names.some(({ local }) => local === name));
}

function hasUnknownType(resolver: Resolver, site: UseSite, route: string): boolean {
  const referent = resolver.resolve(site, route);
  if (!referent) return true;
  if (referent.kind === "symbol") {
    const { type, kind } = referent.symbol;
    return !type && (kind === "function" || kind === "method" || kind === "variable");
  }
  // A library's module hands out its own things, but a `Map` or a `Mutex` hands out the project's.
  const [before] = splitLast(route);
  const [first] = splitFirst(route);
  if (!before || referent.kind === "file" || referent.kind === "folder") return false;
  const isOutside = (route: string) =>
    ["external", "namespace"].includes(resolver.resolve(site, route)?.kind ?? "");
  return isOutside(before) && !(/^[a-z]/.test(first) && isOutside(first));
}
