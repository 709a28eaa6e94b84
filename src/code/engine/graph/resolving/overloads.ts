import type { Definition } from "../definitions.ts";
import { typeNameAt } from "./file_scope.ts";
import {
  type Arguments,
  type Declared,
  doubted,
  either,
  isSameSymbol,
  nameOfType,
  optionsOf,
  type Value,
} from "./referents.ts";
import type { Resolver } from "./resolver.ts";

/** How well an argument fits a parameter. The better fit wins, as the more specific overload does. */
const FIT = { no: 0, anything: 1, perhaps: 2, boxed: 3, derived: 50, exact: 100 };
const WIDENING = ["byte", "short", "char", "int", "long", "float", "double"];
const BOXES = new Map([
  ...[...WIDENING, "boolean"].map((name) =>
    [name, name[0]!.toUpperCase() + name.slice(1)] as const
  ),
  ["int", "Integer"],
  ["char", "Character"],
]);
const FINAL = new Set([...BOXES.keys(), ...BOXES.values(), "String", "Class", "list"]);
const ABOVE_FINAL = /^(Comparable|Serializable|CharSequence|Number|Type|AnnotatedElement)$/;

/** Whether a file's methods of one name are told apart. Elsewhere they count as one. */
export function hasOverloads(path: string): boolean {
  return path.endsWith(".java") || path.endsWith(".rs");
}

/** Of the overloads that a name leads to, those that a call may mean. Several are each a guess. */
export function chosenOverloads(resolver: Resolver, callee: Value, args?: Arguments): Value {
  if (callee?.kind !== "either") return callee;
  const all = optionsOf(callee);
  const methods = all.filter((it): it is Declared =>
    it?.kind === "symbol" && it.symbol.kind === "method" &&
    hasOverloads(it.path)
  );
  if (methods.length < all.length) return callee;
  // A method that is overridden comes after the one that overrides it.
  const distinct = methods.filter((method, at) =>
    !methods.slice(0, at).some((other) => hasSameParameters(resolver, other, method))
  );
  if (distinct.length === 1) return distinct[0];
  const values = args?.map((arg) => arg());
  const rated = distinct.map((method) => ({
    method,
    fits: values && fitsOf(resolver, method, values),
  }))
    .filter(({ fits }) => !fits?.includes(FIT.no));
  const fixed = rated.filter(({ method, fits }) => !method.symbol.variadic && fits);
  const left = rated.filter(({ method, fits }) =>
    !fits || !fixed.some((other) =>
      other.method !== method &&
      (method.symbol.variadic || beats(other.fits!, fits))
    )
  ).map(({ method }) => method);
  return left.length === 1 ? left[0] : doubted(either(left.length > 0 ? left : distinct), true);
}

/** Whether a method could override another: a type parameter of the other takes any type. */
export function hasSameParameters(
  { definitions }: Resolver,
  method: Definition,
  other: Definition,
): boolean {
  const namesOf = ({ path, symbol }: Definition) =>
    symbol.parameters?.map((route) => typeNameAt(definitions.facts(path), route)) ?? [];
  const [own, others] = [namesOf(method), namesOf(other)];
  if (!hasOverloads(method.path) || !hasOverloads(other.path)) return true;
  const isSibling = method.path === other.path && method.symbol.parent === other.symbol.parent &&
    method.symbol.owner === other.symbol.owner;
  return own.length === others.length &&
    own.every((name, at) => name === others[at] || (!isSibling && !(name && others[at])));
}

/** An argument of which little is known fits both alike, and then decides nothing. */
function beats(one: number[], other: number[]): boolean {
  return one.every((fit, at) =>
    fit >= other[at]! && (fit !== FIT.perhaps || other[at] === FIT.perhaps)
  ) &&
    one.some((fit, at) => fit > other[at]!);
}

function fitsOf(resolver: Resolver, { path, symbol }: Declared, args: Value[]): number[] {
  const { routes } = resolver;
  const { parameters = [], variadic } = symbol;
  const isCountRight = variadic
    ? args.length >= parameters.length - 1
    : args.length === parameters.length;
  if (!isCountRight) return [FIT.no];
  return args.map((arg, at) => {
    const route = parameters[Math.min(at, parameters.length - 1)]!;
    const type = routes.settle(routes.evaluate(path, route));
    const isRest = variadic && at >= parameters.length - 1 && nameOfType(arg) !== "list";
    const wanted = isRest && type?.kind === "external" ? type.args?.[0] : type;
    return Math.max(...optionsOf(arg).map((option) => fitOf(resolver, option, wanted)));
  });
}

function fitOf(resolver: Resolver, arg: Value, wanted: Value): number {
  const [given, name] = [nameOfType(arg), nameOfType(wanted)];
  if (!name || name === "Object") return given ? FIT.anything : FIT.perhaps;
  if (!given) return arg?.kind === "external" && wanted?.kind === "symbol" ? FIT.no : FIT.perhaps;
  if (given === "null") return BOXES.has(name) ? FIT.no : FIT.perhaps;
  if (arg?.kind === "symbol") {
    const lineage = [arg, ...resolver.members.ancestorsOf(arg)];
    const at = lineage.findIndex((it) =>
      isSameSymbol(it, wanted) ||
      (wanted?.kind === "external" && it?.kind === "external" && it.name === name)
    );
    if (at >= 0) return at === 0 ? FIT.exact : FIT.derived - Math.min(at, 40);
    const isOpen = wanted?.kind === "symbol"
      ? lineage.includes(undefined)
      : lineage.some((it) => it?.kind !== "symbol");
    return isOpen && !FINAL.has(name) ? FIT.perhaps : FIT.no;
  }
  // A member of a library's class is of a type that is not known.
  if (arg?.kind === "external" && arg.of && !/^[A-Z][a-z]/.test(given)) {
    return wanted?.kind === "symbol" ? FIT.no : FIT.perhaps;
  }
  if (wanted?.kind === "symbol") return FIT.no;
  if (given === name) return FIT.exact;
  if (BOXES.get(given) === name || BOXES.get(name) === given) return FIT.boxed + 1;
  const [from, to] = [WIDENING.indexOf(given), WIDENING.indexOf(name)];
  if (from >= 0 && to > from && name !== "char") return FIT.derived - to;
  if (FINAL.has(name)) return FIT.no;
  if (!FINAL.has(given)) return FIT.perhaps;
  const isNumber = !/^(String|Class|list|[bB]oolean|char|Character)$/.test(given);
  const isAbove = name === "Number"
    ? isNumber
    : name === "CharSequence"
    ? given === "String"
    : name === "Type"
    ? given === "Class"
    : ABOVE_FINAL.test(name);
  return isAbove ? FIT.boxed : FIT.no;
}
