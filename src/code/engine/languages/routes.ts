// A "route" says how to get from a name to a value or a type, whatever the language's own
// punctuation. `self.pool->get(id)` is a call of the member `get` of the member `pool` of `this`.
// A file's routes share their steps, and a local variable is replaced by the route to its value.

/** A step's position in its file's table, counted from 1. */
export type Route = number;

/** The route of something that the syntax alone does not identify. */
export const UNKNOWN: Route = -1;

/** The last step of a route. */
export type Step =
  /** A name to look up, in the definition at `from` or, if that is -1, at the top level. */
  | [kind: "name", name: string, from: number, line: number]
  | [kind: "symbol", index: number]
  /** What `require` gives, by its position among the file's imports. */
  | [kind: "module", position: number]
  /** A type that has syntax of its own: a literal's, a "list", a "map" or a "tuple". */
  | [kind: "builtin", name: string, ...args: Route[]]
  | [kind: ".", of: Route, name: string]
  | [kind: "()" | "new" | "<>", of: Route, ...args: Route[]]
  | [kind: "generic", name: string, bound: Route]
  /** A union, an intersection, or the values of several branches. */
  | [kind: "|", ...options: Route[]]
  | [kind: "=>", returns: Route, ...parameters: Route[]]
  /** An object or its type. What is spread into it has the name "...". */
  | [kind: "{}", names: string[], ...values: Route[]]
  /** What a loop, `[i]`, `await`, Rust's `?`, and Python's `with` and fixtures take from a value. */
  | [kind: "each" | "[]" | "await" | "try" | "with" | "provided", of: Route]
  | [kind: "item" | "parameter", of: Route, position: number]
  /** What a pattern such as `Shape::Circle { radius }` binds. */
  | [kind: "case", type: Route, of: Route, variant: string, field: string]
  /** The type that a function expects of an argument, given those before it. */
  | [kind: "argument", callee: Route, count: number, ...before: Route[]]
  /** What can be injected by name into the definition at `from`. */
  | [kind: "providers", from: number];

/** Collects a file's steps, each once. */
export class RouteTable {
  readonly steps: Step[] = [];
  readonly #routes = new Map<string, Route>();

  /** The route that ends in a step. Steps with one `key` are the same. */
  add(step: Step, key = keyOf(step)): Route {
    if (step[1] === UNKNOWN && step[0] !== "=>" && step[0] !== "|" && step[0] !== "providers") {
      return UNKNOWN;
    }
    return this.#routes.getOrInsertComputed(key, () => this.steps.push(step));
  }

  at(route: Route): Step | undefined {
    return this.steps[route - 1];
  }

  builtin(name: string, ...args: Route[]): Route {
    return this.add(["builtin", name, ...args]);
  }

  /** The name that a route ends in. */
  nameAt(route: Route): string | undefined {
    return nameAt(this.steps, route);
  }

  /** The name of the built-in type that a route is, if it is one. */
  builtinAt(route: Route): string | undefined {
    const step = this.at(route);
    return step?.[0] === "builtin" ? step[1] : undefined;
  }

  /** One route for several. Nothing is ever called on `null`, so it is left out. */
  either(routes: Route[]): Route {
    if (routes.length === 1) return routes[0]!;
    const options = [...new Set(routes)].filter((route) => this.builtinAt(route) !== "null");
    return options.length > 1 ? this.add(["|", ...options]) : options[0] ?? routes[0] ?? UNKNOWN;
  }
}

/** The name that a route of a table ends in, without its path and its type arguments. */
export function nameAt(steps: Step[] | undefined, route: Route): string | undefined {
  const step = steps?.[route - 1];
  if (step?.[0] === "<>") return nameAt(steps, step[1]);
  if (step?.[0] === ".") return step[2];
  return step?.[0] === "name" || step?.[0] === "builtin" ? step[1] : undefined;
}

/** Most steps are short, and `join` is slow. */
function keyOf(step: Step): string {
  if (step.length > 3) return step.join(" ");
  return step.length === 3 ? `${step[0]} ${step[1]} ${step[2]}` : `${step[0]} ${step[1] ?? ""}`;
}

/** A qualified name with dots, whatever separates its parts. */
export function dotted(written: string): string {
  return written.split(/\s*(?:::|\\|\.)\s*/).filter(Boolean).join(".");
}

/** Splits a dotted name into all but its last part, if there is more than one, and that part. */
export function splitLast(name: string): [string | undefined, string] {
  const dot = name.lastIndexOf(".");
  return [dot < 0 ? undefined : name.slice(0, dot), name.slice(dot + 1)];
}
