import { isCallable } from "../../languages/file_facts.ts";
import { type Route, UNKNOWN } from "../../languages/routes.ts";
import { firstOf } from "../memo.ts";
import { partOf } from "./containers.ts";
import { callbackParameter, resultOfExternal } from "./library_calls.ts";
import { chosenOverloads } from "./overloads.ts";
import {
  type Arguments,
  type Bindings,
  type Declared,
  external,
  isSameSymbol,
  mapOptions,
  optionsOf,
  type Referent,
  symbolsIn,
  type Value,
} from "./referents.ts";
import type { Resolver } from "./resolver.ts";

/** A function's parameters and result, as routes of its file. */
interface Signature {
  path: string;
  parameters: Route[];
  returns: Route;
  bindings?: Bindings;
}

/** Works out what calls return, and what they hand to the closures that they are given. */
export class Calls {
  constructor(private readonly resolver: Resolver) {}

  /** What a call in the file `from` returns. */
  resultOf(callee: Value, args: Arguments, from: string, isNew = false): Value {
    const { routes, members } = this.resolver;
    const called = chosenOverloads(this.resolver, routes.settle(callee, true), args);
    return this.resolver.step(() =>
      mapOptions(called, (it) => {
        if (it.kind === "external") return resultOfExternal(this.resolver, it, args, from, isNew);
        if (it.kind === "namespace") {
          return { ...external(it.name.split(".").at(-1)), isInstance: true };
        }
        // A module that is called is what it assigned to `module.exports`.
        if (it.kind === "file") {
          return this.resultOf(members.of(it, "default", from, "call"), args, from, isNew);
        }
        const signatures = isNew && it.kind === "symbol" ? [] : this.#signaturesOf(it);
        const signature = signatures.find(({ parameters }) => parameters.length >= args.length) ??
          signatures[0];
        if (signature) {
          return routes.evaluate(
            signature.path,
            signature.returns,
            this.#inferred(signature, args),
          );
        }
        return it.kind === "symbol" && !it.isInstance ? this.#built(it, args) : undefined;
      })
    );
  }

  /** The type that a function expects after some arguments, in a call that has at least `count`. */
  expected(callee: Value, before: Arguments, count: number, from: string): Value {
    const { routes, members } = this.resolver;
    return firstOf(optionsOf(routes.settle(callee)), (it): Value => {
      if (it?.kind === "external") return callbackParameter(it, from);
      if (it?.kind === "file") {
        return this.expected(members.of(it, "default", from, "call"), before, count, from);
      }
      const all = it ? [...this.#signaturesOf(it), ...this.#constructorsOf(it)] : [];
      const fitting = all.filter(({ parameters }) => parameters.length >= count);
      return firstOf([...fitting, ...all], (signature) => {
        const route = signature.parameters[before.length] ?? signature.parameters.at(-1) ?? UNKNOWN;
        let type = routes.evaluate(signature.path, route, this.#inferred(signature, before));
        // The last parameter may take the rest of the arguments.
        if (type?.kind === "external" && type.name === "list") type = type.args?.[0];
        return this.parameterOf(type, 0) || this.parameterOf(type, 1) ? type : undefined;
      });
    });
  }

  /** The type of a function type's parameter. */
  parameterOf(type: Value, position: number): Value {
    const { routes } = this.resolver;
    return firstOf(optionsOf(routes.settle(type)), (it) => {
      // Java's `Function<A, R>` and its like list their parameters first.
      if (it?.kind === "external") return it.args?.[position];
      const [signature] = it ? [...this.#signaturesOf(it), ...this.#onlyMethodOf(it)] : [];
      const route = signature?.parameters[position];
      return route ? routes.evaluate(signature.path, route, signature.bindings) : undefined;
    });
  }

  /** What a pattern binds to one field of a variant or a struct. `whole` is what it is matched with. */
  fieldOfCase(named: Value, whole: Value, variant: string, field: string, from: string): Value {
    const { routes, members } = this.resolver;
    const [type, value] = [routes.settle(named), routes.content(whole)];
    if (type?.kind !== "symbol") {
      const isWrapper = /^(Some|Ok|Err|Ready)$/.test(variant);
      return mapOptions(
        value,
        (it) =>
          isWrapper && it.kind === "external" ? it.args?.[variant === "Err" ? 1 : 0] : undefined,
      );
    }
    const holder = isSameSymbol(type, value) ? value : type;
    const fields = type.symbol.kind === "enum"
      ? routes.settle(members.of(holder, `${variant}()`, from, "any"))
      : holder;
    return /^\d/.test(field)
      ? partOf(this.resolver, fields, ["item", UNKNOWN, Number(field)], from)
      : members.of(fields, field, from, "any");
  }

  /** Learns what type parameters stand for, from a type that has them and a value of that type. */
  unify(path: string, route: Route, value: Value, bindings: Map<string, Value>): void {
    const { routes } = this.resolver;
    const step = routes.stepAt(path, route);
    const generic = routes.genericAt(path, route);
    if (!step || !value) return;
    if (generic) return void (bindings.get(generic) ?? bindings.set(generic, value));
    const each = (from: number, given: (at: number) => Value) =>
      (step.slice(from) as Route[]).forEach((part, at) =>
        this.unify(path, part, given(at), bindings)
      );
    if (step[0] === "|") each(1, () => value);
    else if (step[0] === "=>") {
      const result = this.#mentionsGeneric(path, step[1]) && this.resultOf(value, [], path);
      if (result) this.unify(path, step[1], result, bindings);
    } else if (step[0] === "<>" || step[0] === "builtin") {
      const args = value.kind === "symbol" || value.kind === "external" ? value.args : undefined;
      const head = step[0] === "<>" ? routes.evaluate(path, step[1]) : undefined;
      // Python's `type[T]` is given the class itself.
      const isClass = head?.kind === "external" && /^[tT]ype$/.test(head.name ?? "") && !args;
      each(2, (at) => isClass ? value : args?.[at]);
    }
  }

  #mentionsGeneric(path: string, route: Route): boolean {
    const { routes } = this.resolver;
    if (routes.genericAt(path, route)) return true;
    const step = routes.stepAt(path, route);
    if (step?.[0] !== "<>" && step?.[0] !== "builtin" && step?.[0] !== "|" && step?.[0] !== "=>") {
      return false;
    }
    return step.some((part) => typeof part === "number" && this.#mentionsGeneric(path, part));
  }

  #inferred({ path, parameters, bindings }: Signature, args: Arguments): Bindings | undefined {
    let inferred: Map<string, Value> | undefined;
    parameters.slice(0, args.length).forEach((route, at) => {
      if (!this.#mentionsGeneric(path, route)) return;
      this.unify(path, route, args[at]!(), inferred ??= new Map(bindings));
    });
    return inferred ?? bindings;
  }

  #built(type: Declared, args: Arguments): Value {
    const generics = type.args ? [] : this.resolver.routes.genericsOf(type);
    const [initialiser] = generics.length > 0 ? this.#constructorsOf(type) : [];
    const inferred = initialiser && this.#inferred(initialiser, args);
    const typeArguments = inferred ? generics.map((name) => inferred.get(name)) : type.args;
    return { ...type, args: typeArguments, isInstance: type.symbol.kind !== "enum" };
  }

  #signaturesOf(callee: Referent): Signature[] {
    const { routes, members } = this.resolver;
    if (callee.kind === "function") {
      const { path, route, bindings } = callee;
      const [, returns = UNKNOWN, ...parameters] = routes.stepAt(path, route) as Route[];
      return [{ path, parameters, returns, bindings }];
    }
    if (callee.kind !== "symbol") return [];
    const { path, symbol } = callee;
    if (isCallable(symbol)) {
      const { parameters = [], type: returns = UNKNOWN } = symbol;
      return [{ path, parameters, returns, bindings: routes.bindingsOf(callee) }];
    }
    const isCallableType = symbol.kind === "interface" || callee.isInstance;
    const called = symbol.kind === "type" ? routes.unfold(callee) : isCallableType &&
      members.of(callee, path.endsWith(".py") ? "__call__" : "()", path, "call");
    return optionsOf(routes.settle(called || undefined)).flatMap((it) =>
      it?.kind === "function" || (it?.kind === "symbol" && isCallable(it.symbol))
        ? this.#signaturesOf(it)
        : []
    );
  }

  #constructorsOf(type: Referent): Signature[] {
    if (type.kind !== "symbol" || type.symbol.kind !== "class") return [];
    const { modules, members, routes } = this.resolver;
    const { initialiser = type.symbol.name } = modules.ruleOf(type.path);
    return members.declaredIn(type, initialiser)
      .flatMap((it) => this.#signaturesOf({ ...it, bindings: routes.bindingsOf(type) }));
  }

  /** A Java lambda stands for the one method of an interface. */
  #onlyMethodOf(type: Referent): Signature[] {
    if (type.kind !== "symbol" || type.symbol.kind !== "interface") return [];
    const [first] = this.resolver.definitions.membersOf(type.path, type.index);
    const method = first && this.resolver.members.of(type, first.symbol.name, type.path, "call");
    return symbolsIn(method).flatMap((it) => this.#signaturesOf(it));
  }
}
