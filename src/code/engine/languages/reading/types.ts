import { type Route, UNKNOWN } from "../routes.ts";
import { Cursor, nested } from "./cursor.ts";

const MARKS = new Set([":", "&", "&&", "*", "?", "!", "\\", "::", "...", "->", "<-", "|"]);
const QUALIFIERS = new Set(
  "const crate dyn extends final impl in mut out pub readonly struct typeof unsafe".split(" "),
);
const NULLS = new Set(["None", "null", "nil", "undefined", "void", "never", "nullptr"]);
const SAYS_NOTHING = new Set(["any", "Any", "unknown", "object", "dynamic", "_"]);
const CLOSURE_TRAITS = new Set(["Fn", "FnMut", "FnOnce", "fn"]);
const ENDS_A_TYPE = /^[,;)\]}>={"`]|^$/;

/** Reads the word at the cursor as the start of a route. */
export function readName(cursor: Cursor): Route {
  const { around, start } = cursor;
  const isQualifier = cursor.peek() === "::";
  const word = cursor.next();
  if (NULLS.has(word)) return around.table.builtin("null");
  if (word[0] === "@") return around.table.add([".", around.name("this", start), word.slice(1)]);
  return around.name(word === "$crate" ? "crate" : word, start, isQualifier);
}

/** Reads `require("…")` or `import("…")`. */
export function readModule(cursor: Cursor): Route {
  cursor.next();
  const specifier = () =>
    cursor.isString ? cursor.around.module(cursor.next().slice(1, -1)) : UNKNOWN;
  return cursor.list(specifier)[0] ?? UNKNOWN;
}

/** Reads a type, with its unions, intersections or bounds. */
export function readType(cursor: Cursor): Route {
  return nested(cursor.around, () => {
    const options = [readOne(cursor)];
    while (cursor.take("|") || cursor.take("&") || cursor.take("+")) {
      if (cursor.token) options.push(readOne(cursor));
    }
    return cursor.around.table.either(options);
  });
}

/** Reads the arguments of a generic type or function. */
export function readTypeArguments(cursor: Cursor, of: Route): Route {
  const { table } = cursor.around;
  const lifetime = table.builtin("null");
  const args = cursor.list(() => {
    // Rust's `Iterator<Item = T>` holds a T.
    if (cursor.peek() === "=") cursor.passLabel();
    return readType(cursor);
  }, true).filter((arg) => arg !== lifetime || cursor.around.family !== "rust");
  return args.length > 0 ? table.add(["<>", of, ...args]) : of;
}

function readOne(cursor: Cursor): Route {
  const { table, family } = cursor.around;
  for (;;) {
    const isLifetime = family === "rust" && cursor.token[0] === "'";
    if (isLifetime && /^[,>+)]?$/.test(cursor.peek()) && cursor.next()) {
      return table.builtin("null");
    }
    if (family === "jvm" && cursor.take("@")) cursor.next();
    else if (cursor.token === "pub" && cursor.peek() === "(") {
      cursor.next();
      cursor.skip();
    } else if (isLifetime || MARKS.has(cursor.token) || isQualifier(cursor)) cursor.next();
    else break;
  }
  let route = (family === "go" ? readGoType(cursor) : undefined) ?? readHead(cursor);
  for (;;) {
    const { token } = cursor;
    if (token === "." || token === "::" || token === "\\") {
      cursor.next();
      // Python's `typing.Self`.
      if (family === "python" && cursor.token === "Self") route = readName(cursor);
      else if (cursor.isWord) route = table.add([".", route, cursor.next()]);
    } else if (token === "<") route = readTypeArguments(cursor, route);
    else if (token === "[" && cursor.isAttached) route = readBrackets(cursor, route);
    else if (cursor.take("...")) route = table.builtin("list", route);
    else if (family !== "go" && /^[?!*]$/.test(token) && cursor.isAttached) cursor.next();
    else return route;
  }
}

function isQualifier(cursor: Cursor): boolean {
  return QUALIFIERS.has(cursor.token) && /^[\w([&*]/.test(cursor.peek());
}

function readHead(cursor: Cursor): Route {
  const { around, token, start } = cursor;
  const { table, family } = around;
  if (cursor.isString) {
    cursor.next();
    // Python quotes a type that is not defined yet.
    const inner = { start: start + 1, end: start + token.length - 1 };
    return family === "python" ? readType(new Cursor(around, inner)) : table.builtin("String");
  }
  if (token === "<" && family === "script") cursor.skip();
  else if (token === "<") return readQualified(cursor);
  if (cursor.token === "(") return readParenthesised(cursor);
  if (token === "{") return readShape(cursor);
  if (token === "[") {
    const items = cursor.list(() => readLabelled(cursor), true);
    const isList = family === "rust" || family === "swift";
    return isList
      ? table.builtin("list", items.at(0) ?? UNKNOWN)
      : table.builtin("tuple", ...items);
  }
  if (!cursor.isWord) return UNKNOWN;
  // Go's `any` has no members, whereas that of other languages has all.
  if (SAYS_NOTHING.has(token) && family !== "go" && cursor.next()) return UNKNOWN;
  if (CLOSURE_TRAITS.has(token) && cursor.peek() === "(") {
    cursor.next();
    const parameters = cursor.list(() => readLabelled(cursor), true);
    return table.add(["=>", cursor.take("->") ? readType(cursor) : UNKNOWN, ...parameters]);
  }
  if (token === "import" && cursor.peek() === "(") return readModule(cursor);
  return readName(cursor);
}

/** Rust's `<Type as Trait>` has the trait's members. */
function readQualified(cursor: Cursor): Route {
  return cursor.list(() => {
    const type = readType(cursor);
    return cursor.take("as") ? readType(cursor) : type;
  }, true)[0] ?? UNKNOWN;
}

/** `T[]`, Python's and Go's `Box[T]`, or TypeScript's `Options["key"]`. */
function readBrackets(cursor: Cursor, of: Route): Route {
  const { table, family } = cursor.around;
  const inside = cursor.peek();
  if (inside !== "]" && (family === "python" || family === "go" || family === "jvm")) {
    return readTypeArguments(cursor, of);
  }
  cursor.skip();
  if (inside === "]") return table.builtin("list", of);
  return table.add(
    /^["'][a-zA-Z]\w*["']$/.test(inside) ? [".", of, inside.slice(1, -1)] : ["[]", of],
  );
}

function readLabelled(cursor: Cursor): Route {
  const isRest = cursor.take("...");
  if (/^[:?]$/.test(cursor.peek()) && cursor.isWord) cursor.next();
  const type = readType(cursor);
  return isRest ? cursor.around.table.add(["[]", type]) : type;
}

/** A group, a tuple, or the parameters of a function type. */
function readParenthesised(cursor: Cursor): Route {
  const { table, family } = cursor.around;
  const items = family === "go"
    ? readGoList(cursor)
    : cursor.list(() => readLabelled(cursor), true);
  if (cursor.take("=>") || cursor.take("->") || (family === "script" && cursor.take(":"))) {
    return table.add(["=>", readType(cursor), ...items]);
  }
  return items.length === 1 ? items[0]! : table.builtin("tuple", ...items);
}

/** The members of an object type or of an anonymous struct. */
function readShape(cursor: Cursor): Route {
  const { table, text, family } = cursor.around;
  const [names, types] = [[] as string[], [] as Route[]];
  const startsALine = () => text.slice(cursor.previousEnd, cursor.start).includes("\n");
  for (cursor.next(); cursor.token && !cursor.take("}");) {
    if (isQualifier(cursor)) cursor.next();
    const own = cursor.isWord ? [cursor.next()] : [];
    while (family === "go" && cursor.take(",")) own.push(cursor.next());
    if (own.length > 0 && !startsALine()) {
      const type = readType(cursor);
      names.push(...own);
      types.push(...own.map(() => type));
    } else if (own.length === 0) cursor.skip();
    while (cursor.token && cursor.token !== "}" && !startsALine()) {
      if (cursor.take(";") || cursor.take(",")) break;
      cursor.skip();
    }
  }
  return table.add(["{}", names, ...types]);
}

/** The types that Go writes with a prefix, if one is at the cursor. */
export function readGoType(cursor: Cursor): Route | undefined {
  const { table } = cursor.around;
  if (cursor.token === "[") {
    cursor.skip();
    return table.builtin("list", readType(cursor));
  }
  if (cursor.take("chan")) return table.builtin("chan", readType(cursor));
  if (cursor.take("struct")) return readShape(cursor);
  if (cursor.take("interface")) {
    const isEmpty = cursor.peek() === "}";
    cursor.skip();
    return isEmpty ? table.builtin("any") : UNKNOWN;
  }
  if (cursor.take("map")) {
    const [key = UNKNOWN] = cursor.list(() => readType(cursor));
    return table.builtin("map", key, readType(cursor));
  }
  if (!cursor.take("func")) return undefined;
  const parameters = readGoList(cursor);
  const isOnItsLine = !cursor.around.text.slice(cursor.previousEnd, cursor.start).includes("\n");
  const returns = isOnItsLine && !ENDS_A_TYPE.test(cursor.token) ? readType(cursor) : UNKNOWN;
  return table.add(["=>", returns, ...parameters]);
}

/** Go's parameters or results. In `(a, b T)`, both are a T. */
function readGoList(cursor: Cursor): Route[] {
  const named: boolean[] = [];
  const types = cursor.list(() => {
    const { token, start } = cursor;
    const hasName = cursor.isWord && !/^(chan|func|struct|interface)$/.test(token) &&
      /\s/.test(cursor.around.text[start + token.length]!) && !/^[,)]/.test(cursor.peek());
    named.push(hasName);
    if (hasName) cursor.next();
    return readType(cursor);
  });
  return types.map((type, at) => types[named.indexOf(true, at)] ?? type);
}
