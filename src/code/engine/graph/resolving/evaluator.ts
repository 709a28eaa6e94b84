import { isCallable } from "../../languages/file_facts.ts";
import type { Route, Step } from "../../languages/routes.ts";
import { memoized } from "../memo.ts";
import { applied, partOf } from "./containers.ts";
import {
  type Arguments,
  type Bindings,
  type Declared,
  either,
  external,
  mapOptions,
  optionsOf,
  type Referent,
  type Role,
  type Value,
  type Written,
} from "./referents.ts";
import type { Resolver } from "./resolver.ts";

/** Follows the routes in files' facts. */
export class Evaluator {
  readonly #known = memoized(() => new Map<string, Value>());

  constructor(private readonly resolver: Resolver) {}

  stepAt(path: string, route: Route): Step | undefined {
    return this.resolver.definitions.facts(path).steps?.[route - 1];
  }

  /** Where a route of a file leads. */
  evaluate(path: string, route: Route, bindings?: Bindings, role: Role = "any"): Value {
    const step = this.stepAt(path, route);
    if (!step) return undefined;
    const { resolver } = this;
    const follow = () => resolver.step(() => this.#follow(path, route, step, bindings, role));
    const isFixed = step[0] === "name" && !bindings?.get(step[1]);
    if (bindings && !isFixed) return follow();
    const [known, key] = [this.#known(path), `${route} ${role}`];
    if (!known.has(key)) {
      const { cuts } = resolver;
      // A route that leads back to itself finds nothing there.
      known.set(key, undefined);
      const value = follow();
      if (resolver.cuts === cuts) known.set(key, value);
      else known.delete(key);
      return value;
    }
    return known.get(key);
  }

  /** Some routes as a call's arguments. */
  argumentsOf(path: string, routes: Route[], bindings?: Bindings): Arguments {
    return routes.map((route) => () => this.settle(this.evaluate(path, route, bindings), true));
  }

  /** What a field or a variable holds, what an alias stands for, or what a function returns. */
  unfold(holder: Declared | Written): Value {
    if (holder.kind !== "symbol") return this.evaluate(holder.path, holder.route, holder.bindings);
    const { path, symbol } = holder;
    return symbol.type ? this.evaluate(path, symbol.type, this.bindingsOf(holder)) : undefined;
  }

  /** A value with fields, variables and aliases seen through. Go's own types can be kept. */
  settle(value: Value, keepsNamed = false): Value {
    return mapOptions(value, (it) => {
      const kind = it.kind === "symbol" ? it.symbol.kind : it.kind;
      const isNamed = keepsNamed && it.kind === "symbol" && kind === "type" &&
        it.path.endsWith(".go");
      if (isNamed || (it.kind !== "symbol" && it.kind !== "field")) return it;
      if (kind !== "field" && kind !== "variable" && kind !== "type") return it;
      return this.resolver.step(() => this.settle(this.unfold(it), keepsNamed));
    });
  }

  /** The same, but a getter stands for what it returns. */
  content(value: Value): Value {
    return mapOptions(
      this.settle(value),
      (it) => it.kind === "symbol" && isCallable(it.symbol) ? this.settle(this.unfold(it)) : it,
    );
  }

  /** What a symbol's type parameters stand for. `self` is the receiver of one of its members. */
  bindingsOf(declared: Declared, self?: Referent): Bindings | undefined {
    const { args, bindings, symbol } = declared;
    const isPlain = !args && (!self || (self.kind === "symbol" && self.symbol === symbol));
    if (isPlain) return bindings;
    const named = this.genericsOf(declared).map((name, at) => [name, args?.[at]] as const);
    return new Map([...bindings ?? [], ...named, ...self ? [["this", self] as const] : []]);
  }

  /** The names of a symbol's type parameters. Python's classes list theirs in their bases. */
  genericsOf({ path, symbol }: Declared): string[] {
    if (symbol.generics || !path.endsWith(".py")) return symbol.generics ?? [];
    const names = (this.resolver.scope(path).bases().get(symbol.name) ?? []).flatMap(({ base }) => {
      const step = this.stepAt(path, base);
      const args = step?.[0] === "<>" ? step.slice(2) as Route[] : [];
      return args.flatMap((arg) => this.genericAt(path, arg) ?? []);
    });
    return [...new Set(names)];
  }

  /** The name of the type parameter that a route is. Python declares them as variables. */
  genericAt(path: string, route: Route): string | undefined {
    const step = this.stepAt(path, route);
    if (step?.[0] === "generic") return step[1];
    if (step?.[0] !== "name" || step[1] === "this" || !path.endsWith(".py")) return undefined;
    const named = this.evaluate(path, route);
    if (named?.kind !== "symbol" || named.symbol.kind !== "variable") return undefined;
    const made = this.unfold(named);
    return made?.kind === "external" && made.name === "TypeVar" ? step[1] : undefined;
  }

  #follow(
    path: string,
    route: Route,
    step: Step,
    bindings: Bindings | undefined,
    role: Role,
  ): Value {
    const { names, calls, exports, definitions } = this.resolver;
    const at = (route: Route, role?: Role) => this.evaluate(path, route, bindings, role);
    const all = (from: number) => (step.slice(from) as Route[]).map((route) => at(route));
    const args = (from: number) => this.argumentsOf(path, step.slice(from) as Route[], bindings);
    switch (step[0]) {
      case "name": {
        const [, name, from, line] = step;
        const site = { path, line, from: from < 0 ? undefined : from };
        return bindings?.get(name) ?? names.lookUp(site, name, role);
      }
      case "symbol":
        return definitions.of(path)[step[1]];
      case "module":
        return exports.located(path, definitions.facts(path).imports[step[1]]!);
      case "builtin":
        return { ...external(step[1], ...all(2)), isInstance: true };
      case ".":
        return this.member(path, step[1], step[2], role, bindings);
      case "()":
      case "new":
        return calls.resultOf(at(step[1], "call"), args(2), path, step[0] === "new");
      case "<>":
        return applied(this.resolver, at(step[1], role), all(2), path);
      case "generic":
        return bindings?.get(step[1]) ?? anyWithin(at(step[2]));
      case "|":
        return either(all(1));
      case "=>":
      case "{}":
        return { kind: step[0] === "=>" ? "function" : "object", path, route, bindings };
      case "argument":
        return calls.expected(at(step[1], "call"), args(3), step[2], path);
      case "parameter":
        return calls.parameterOf(at(step[1]), step[2]);
      case "providers":
        return undefined;
      case "case":
        return calls.fieldOfCase(at(step[1]), at(step[2]), step[3], step[4], path);
      default: {
        const whole = at(step[1]);
        // Go writes a function's type arguments as it does an index.
        const isGeneric = step[0] === "[]" && whole?.kind === "symbol" &&
          whole.symbol.kind === "function";
        return isGeneric ? whole : partOf(this.resolver, this.content(whole), step, path);
      }
    }
  }

  /** The member of what a route leads to. */
  member(path: string, of: Route, name: string, role: Role, bindings?: Bindings): Value {
    const { members, names } = this.resolver;
    const step = this.stepAt(path, of);
    if (step?.[0] === "providers") return names.provider(path, step[1], name);
    const holder = this.evaluate(path, of, bindings, "qualifier");
    if (holder || role === "call" || step?.[0] !== "()" || step.length > 2) {
      return members.of(holder, name, path, role);
    }
    // A method that a struct has only from a macro, and whose result has its fields, is a view of it.
    const method = path.endsWith(".rs") ? this.stepAt(path, step[1]) : undefined;
    if (method?.[0] !== "." || this.evaluate(path, step[1], bindings, "call")) return undefined;
    const field = members.of(
      this.evaluate(path, method[1], bindings, "qualifier"),
      name,
      path,
      role,
    );
    return field?.kind === "field" ? field : undefined;
  }
}

/** A type within a library's bounds may still be one of the project's. */
function anyWithin(bound: Value): Value {
  const isOutside = optionsOf(bound).every((it) => it?.kind === "external");
  return isOutside ? either([bound, undefined]) : bound;
}
