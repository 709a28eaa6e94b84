import { familyOf } from "../../languages/languages.ts";
import { UNKNOWN } from "../../languages/routes.ts";
import { heldBy, isMap, itemOf, partOf } from "./containers.ts";
import { isCommonMethod, libraryOf, type Outcome } from "./libraries.ts";
import {
  type Arguments,
  doubted,
  type External,
  external,
  mapOptions,
  optionsOf,
  type Role,
  symbolsIn,
  type Value,
} from "./referents.ts";
import type { Resolver } from "./resolver.ts";

const KNOWN_CONTAINER =
  /^(?:tuple|Array|Vec|Option|Optional|Result|Promise|Class|Mutex|RwLock)$|map|dict|set|list|deque|iter|cell/i;

const isCapitalised = (name = "") => /^[A-Z]/.test(name);

/** A member of something outside the project. It may still be one that the project supplies. */
export function memberOfExternal(
  resolver: Resolver,
  holder: External,
  name: string,
  from: string,
  role: Role,
): Value {
  const { isDynamic, methods, seesThrough, ownMembers } = libraryOf(from);
  const { name: type = "", args, of } = holder;
  if (type === "null") return undefined;
  // Python's `TypeVar("T", bound=Node)` has the members of its bound.
  if (type === "TypeVar") return resolver.members.of(args?.[0], name, from, role);
  if (type === "Record") return role === "call" ? undefined : args?.[1];
  // The types that go with one of Rust's traits are written among its arguments.
  if (familyOf(from) === "rust" && /^(Item|Output|Target)$/.test(name)) return args?.at(-1);
  if (seesThrough?.test(type) && !ownMembers?.test(`${type}.${name}`)) {
    if (args) return resolver.members.of(args[0], name, from, role);
    if (holder.isInstance) return undefined;
  }
  // What an object of a library has in a property may well have been put there by the project.
  const isProperty = of && !isCapitalised(type) &&
    (of.isInstance || of.args || of.of || isCapitalised(of.name));
  if (isProperty && (isDynamic || of.args) && type !== "prototype") return undefined;
  const added = resolver.extensions.of(holder, name, from);
  if (added) return added;
  // A wrapper that is not known here may hand its members on to what it holds.
  const isKnown = KNOWN_CONTAINER.test(type) || seesThrough?.test(type);
  const mayBeHeld = args && !(isKnown && (methods.has(name) || isCommonMethod(name)));
  if (mayBeHeld && !args[0] && !isKnown) return undefined;
  const held = mayBeHeld ? resolver.members.of(args[0], name, from, role) : undefined;
  return symbolsIn(held).length > 0 ? doubted(held, true) : { kind: "external", name, of: holder };
}

/** What a function or method outside the project returns. */
export function resultOfExternal(
  resolver: Resolver,
  callee: External,
  args: Arguments,
  from: string,
  isNew: boolean,
): Value {
  const { isDynamic, functions, methods } = libraryOf(from);
  const { name = "", of } = callee;
  if (name === "itself") return callee.args![0];
  if (name === "Callable") return callee.args?.at(-1);
  if (name === "TypeVar") return external(name, args.length > 1 ? args.at(-1)!() : undefined);
  const typed = callee.args && familyOf(from) !== "python" && !isCapitalised(name)
    ? callee.args[0]
    : undefined;
  if (typed && familyOf(from) === "rust" && name === "collect") return typed;
  const asFunction = functions.get(of ? `${of.name}.${name}` : name);
  if (asFunction && !callee.args && !of?.args) {
    const first = args[0]?.();
    if (asFunction === "wrapped") return external(/^[a-z]/.test(name) && of?.name || name, first);
    return outcomeOf(resolver, asFunction, first, args.slice(1), from);
  }
  const asMethod = of && methods.get(name);
  // A method of the same name on a type that holds nothing says nothing about what it returns.
  if (asMethod && (of.args || isDynamic || asMethod === "String" || asMethod === "unknown")) {
    return outcomeOf(resolver, asMethod, of, args, from);
  }
  // What is built around a class or a function, as a mock or a proxy is, may stand for it.
  const isBuilt = isCapitalised(name) && !/^(go|csharp)$/.test(familyOf(from)!) &&
    !of?.isInstance &&
    !(isDynamic && args.some((arg) => /^(symbol|function)$/.test(arg()?.kind ?? "")));
  if (isNew || isBuilt) return { kind: "external", name, args: callee.args, isInstance: true };
  if (isDynamic) return undefined;
  if (/^(new|default|with_capacity|from)$/.test(name) && of && isCapitalised(of.name)) {
    const isContainer = /Vec|Map|Set|Heap|List|Cell|Lock/.test(of.name!);
    return { ...of, args: of.args ?? (isContainer ? [undefined] : undefined), isInstance: true };
  }
  // A generic function may hand back what it was given. Few of Go's are generic.
  const given = [...of?.args ?? [], ...callee.args ?? [], ...args.map((arg) => arg())];
  const isGo = familyOf(from) === "go";
  const mayBeOwn = (value: Value): boolean =>
    optionsOf(value).some((it) => it ? it.kind !== "external" || !!it.args?.some(mayBeOwn) : !isGo);
  return given.some(mayBeOwn) ? undefined : external();
}

/** The function type that a method outside the project expects, with its parameters as arguments. */
export function callbackParameter({ name = "", of }: External, from: string): Value {
  if (!of || !libraryOf(from).visits?.test(name)) return undefined;
  const item = itemOf(of, from);
  if (!isMap(of)) return external("Function", item, /sort/i.test(name) ? item : undefined);
  const [key, value] = of.args ?? [];
  return familyOf(from) === "script"
    ? external("Function", value, key)
    : external("Function", key, value);
}

function outcomeOf(
  resolver: Resolver,
  outcome: Outcome,
  subject: Value,
  args: Arguments,
  from: string,
): Value {
  if (outcome === "same") return subject;
  if (outcome === "String") return { ...external("String"), isInstance: true };
  if (outcome === "strings") return external("list", external("String"));
  const { routes, calls } = resolver;
  const result = () => calls.resultOf(args.at(-1)?.(), [], from);
  return mapOptions(routes.content(subject), (it) => {
    if (it.kind !== "external") return undefined;
    const [held, item] = [heldBy(it), itemOf(it, from)];
    switch (outcome) {
      case "held":
        return held;
      case "awaited": {
        const args = it.args?.map((arg) =>
          partOf(resolver, routes.content(arg), ["await", UNKNOWN], from)
        );
        return external("Promise", { ...it, args });
      }
      case "key":
        return it.args?.[0];
      case "maybe":
        return /^(Unsafe)?Cell$/.test(it.name ?? "") ? held : external("Option", held);
      case "next":
        return external("Option", item);
      case "items":
        return external("list", item);
      case "keys":
        return external("list", it.args?.[0]);
      case "values":
        return external("list", held);
      case "entries":
        return external("list", external("Entry", isMap(it) ? it.args?.[0] : undefined, held));
      case "numbered":
        return external("list", external("tuple", external("int"), item));
      case "zipped": {
        const others = args.map((arg) =>
          mapOptions(
            routes.content(arg()),
            (other) => other.kind === "external" ? itemOf(other, from) : undefined,
          )
        );
        return external("list", external("tuple", item, ...others));
      }
      case "locked":
        return /Mutex|Lock/.test(it.name ?? "") ? external("LockResult", held) : undefined;
      case "mapped":
        return external(it.name, result());
      case "chained":
        return mapOptions(
          routes.content(result()),
          (inner) => inner.kind === "external" ? external(it.name, heldBy(inner)) : undefined,
        );
      default:
        return undefined;
    }
  });
}
