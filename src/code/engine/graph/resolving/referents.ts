import type { Route } from "../../languages/routes.ts";
import type { Definition } from "../definitions.ts";
import type { Module } from "../rules/rule.ts";

/** What type parameters stand for, by name. "this" is the receiver. */
export type Bindings = ReadonlyMap<string, Value>;

/** A symbol of the project or, if that is a type, a value of it. */
export interface Declared extends Definition {
  /** A type's arguments. */
  args?: Value[];
  /** For a member, what the type that it was reached through says of its parameters. */
  bindings?: Bindings;
  isInstance?: boolean;
  /** For a method, the type of its receiver. */
  through?: Definition;
  /** Whether it is reached through `super`, so that no override can be meant. */
  isExact?: boolean;
}

/** Something known not to be in the project, such as a library's class or one of its methods. */
export interface External {
  kind: "external";
  name?: string;
  args?: Value[];
  /** What it is a member of. */
  of?: External;
  isInstance?: boolean;
}

/** A route that is not followed yet: what a field holds, a function type, or an object. */
export interface Written {
  kind: "field" | "function" | "object";
  path: string;
  route: Route;
  bindings?: Bindings;
  /** Whether a class declares the field, so that no other type's method can stand in for it. */
  isOfClass?: boolean;
}

/** One of several things, some of which may be unknown. */
export interface Either {
  kind: "either";
  options: Value[];
}

/** What a route can lead to. */
export type Referent = (Module | Declared | External | Written | Either) & { guessed?: boolean };

/** A referent, or `undefined` for something that the syntax does not tell. */
export type Value = Referent | undefined;

/** What a name is wanted for, since a module, a function and a macro may share one. */
export type Role = "call" | "qualifier" | "macro" | "any";

/** A call's arguments, each of which is followed only if it matters. */
export type Arguments = (() => Value)[];

/** A union of more types than this says little. */
const MOST_OPTIONS = 24;

/** A type outside the project. */
export function external(name?: string, ...args: Value[]): External {
  return args.length > 0 ? { kind: "external", name, args } : { kind: "external", name };
}

/** The things that a value may be. */
export function optionsOf(value: Value): Value[] {
  if (value?.kind !== "either") return [value];
  return value.options.map((option) => doubted(option, value.guessed));
}

/** One value for several. Nothing is ever called on `null`, so it is left out. */
export function either(values: Value[]): Value {
  if (values.length === 1) return values[0];
  const all = values.flatMap(optionsOf).filter((it) =>
    it?.kind !== "external" || it.name !== "null"
  );
  const options = all.slice(0, MOST_OPTIONS).filter((option, at) =>
    !all.slice(0, at).some((other) => other === option || isSameSymbol(other, option))
  );
  if (all.length > MOST_OPTIONS) options.push(undefined);
  return options.length > 1 ? { kind: "either", options } : options[0];
}

/** Applies a function to each thing that a value may be. What follows from a guess is a guess. */
export function mapOptions(value: Value, map: (option: Exclude<Referent, Either>) => Value): Value {
  if (value?.kind === "either") return either(optionsOf(value).map((it) => mapOptions(it, map)));
  return value && doubted(map(value), value.guessed);
}

/** A value, marked as a guess if it is one. */
export function doubted(value: Value, guessed: boolean | undefined): Value {
  return value && guessed ? { ...value, guessed } : value;
}

/** The symbols that a value may be. */
export function symbolsIn(value: Value): Declared[] {
  return optionsOf(value).filter((option) => option?.kind === "symbol");
}

/** Whether two values are one symbol of the project. */
export function isSameSymbol(one: Value, other: Value): boolean {
  return one?.kind === "symbol" && other?.kind === "symbol" && one.index === other.index &&
    one.path === other.path;
}

/** What a type is called. */
export function nameOfType(value: Value): string | undefined {
  if (value?.kind === "namespace") return value.name.split(".").at(-1);
  return value?.kind === "symbol"
    ? value.symbol.name
    : value?.kind === "external"
    ? value.name
    : undefined;
}
