// What goes into the languages' own collections and wrappers, and what comes out of them.

import { familyOf } from "../../languages/languages.ts";
import { type Step, UNKNOWN } from "../../languages/routes.ts";
import { libraryOf } from "./libraries.ts";
import {
  either,
  type External,
  external,
  mapOptions,
  nameOfType,
  type Referent,
  type Value,
} from "./referents.ts";
import type { Resolver } from "./resolver.ts";

const MAP = /map|dict|^record$|^entry$/i;
const TUPLE = /^(tuple|entry)$/i;
const AWAITED = /^(Promise|PromiseLike|Future|Awaitable|Task|ValueTask|Coroutine|JoinHandle)$/;
/** Types that only say something about their first argument. */
const QUALIFIES =
  /^(Readonly|Partial|Required|NonNullable|Pick|Omit|InstanceType|Final|ClassVar|Annotated|[tT]ype)$/;

/** Whether a container holds values under keys. */
export function isMap({ name = "" }: External): boolean {
  return MAP.test(name);
}

/** What a container holds: a map's values, or a list's items. */
export function heldBy(container: External): Value {
  if (/^tuple$/i.test(container.name ?? "")) return either(container.args ?? []);
  return container.args?.[isMap(container) ? 1 : 0];
}

/** What a loop over a container is handed. */
export function itemOf(container: External, from: string): Value {
  const [family, [first, second] = []] = [familyOf(from), container.args];
  if (isMap(container)) return family === "python" ? first : external("tuple", first, second);
  return heldBy(container);
}

/** A generic type or function with its arguments. */
export function applied(resolver: Resolver, generic: Value, args: Value[], from: string): Value {
  return mapOptions(generic, (it) => {
    if (it.kind === "symbol") return { ...it, args };
    if (it.kind === "namespace") return external(it.name.split(".").at(-1), ...args);
    if (it.kind !== "external") return it;
    const { name = "" } = it;
    if (name === "Union" || (name === "Optional" && familyOf(from) === "python")) {
      return either(args);
    }
    if (name === "ReturnType") return resolver.calls.resultOf(args[0], [], from);
    if (name === "Awaited") {
      return partOf(resolver, resolver.routes.content(args[0]), ["await", UNKNOWN], from);
    }
    return QUALIFIES.test(name) && libraryOf(from).isDynamic ? args[0] : { ...it, args };
  });
}

/** What a loop, an index, `await` or their like takes out of a value. */
export function partOf(resolver: Resolver, whole: Value, step: Step, from: string): Value {
  return mapOptions(whole, (it) => {
    if (it.kind !== "external") return partOfOwn(resolver, it, step, from);
    const { name = "", args } = it;
    const isGo = familyOf(from) === "go";
    if (
      libraryOf(from).seesThrough?.test(name) && args && step[0] !== "try" && step[0] !== "await"
    ) {
      return resolver.step(() => partOf(resolver, resolver.routes.content(args[0]), step, from));
    }
    // What comes out of a library's own types is the library's, where types are known.
    if (!name && !args) return it;
    switch (step[0]) {
      case "each":
        if (!isGo || name === "chan" || name === "Seq") return itemOf(it, from);
        return external("tuple", args?.[1] ? args[0] : external("int"), args?.at(-1));
      case "item":
        if (TUPLE.test(name)) {
          return args?.[step[2]] ??
            (familyOf(from) === "python" && args?.length === 2 && !args[1] ? args[0] : undefined);
        }
        return isGo || familyOf(from) === "rust" ? step[2] === 0 ? it : undefined : heldBy(it);
      case "await":
        return AWAITED.test(name) ? args?.at(name === "Coroutine" ? -1 : 0) : it;
      case "with":
      case "provided":
        return args && /Iterator|Generator|ContextManager/.test(name) ? args[0] : it;
      default:
        return heldBy(it);
    }
  });
}

function partOfOwn(resolver: Resolver, whole: Referent, step: Step, from: string): Value {
  const { members, calls, routes } = resolver;
  const call = (holder: Value, name: string) =>
    routes.content(calls.resultOf(members.of(holder, name, from, "call"), [], from));
  const family = familyOf(from);
  switch (step[0]) {
    case "await":
      return (family === "rust" ? members.of(whole, "Output", from, "any") : undefined) ?? whole;
    case "provided":
      return whole;
    case "with":
      return call(whole, "__enter__") ?? call(whole, "__aenter__") ?? whole;
    case "item": {
      if (family === "python") {
        return call(whole, "__getitem__") ?? fieldAt(resolver, whole, step[2]);
      }
      if (family !== "go" && family !== "rust") return undefined;
      // A tuple of one is written as its item.
      const isStruct = family === "rust" && whole.kind === "symbol" && whole.symbol.type &&
        step[1] > 0;
      const fields = isStruct ? routes.unfold(whole) : whole;
      if (fields?.kind === "external" && fields.name === "tuple") return fields.args?.[step[2]];
      return step[2] === 0 ? fields : undefined;
    }
    case "each": {
      if (family === "rust") return members.of(whole, "Item", from, "any");
      const items = call(whole, family === "python" ? "__iter__" : "iterator");
      return items?.kind === "external" ? heldBy(items) : call(items, "__next__");
    }
    case "[]":
      return family === "rust"
        ? members.of(whole, "Output", from, "any")
        : call(whole, "__getitem__");
    default:
      return undefined;
  }
}

/** A field of one of Python's named tuples. */
function fieldAt({ members, definitions }: Resolver, tuple: Referent, position: number): Value {
  if (tuple.kind !== "symbol" || nameOfType(members.basesOf(tuple)[0]) !== "NamedTuple") {
    return undefined;
  }
  const field = definitions.facts(tuple.path).fields?.filter(({ of }) =>
    of === tuple.index
  )[position];
  return field && members.of(tuple, field.name, tuple.path, "any");
}
