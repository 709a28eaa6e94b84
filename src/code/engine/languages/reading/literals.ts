import { type Route, UNKNOWN } from "../routes.ts";
import type { Cursor } from "./cursor.ts";
import { readGoType } from "./types.ts";

const REGEX = /\/(?:\[(?:[^\]\\\n]|\\.)*\]|[^/\\\n[]|\\.)+\/\w*/y;
/** A literal that is longer or deeper than these is a table of data. */
const [MOST_ITEMS, MOST_MEMBERS, DEEPEST_OBJECT] = [6, 200, 12];

/** Reads the literal at the cursor, if there is one. `readValue` reads each value inside it. */
export function readLiteral(cursor: Cursor, readValue: () => Route): Route | undefined {
  const { token, around: { table, family, text } } = cursor;
  if (cursor.isString) {
    while (cursor.isString) cursor.next();
    return table.builtin(family === "jvm" && token[0] === "'" ? "char" : "String");
  }
  if (/^\d/.test(token)) return table.builtin(numberType(cursor.next()));
  if (/^([tT]rue|[fF]alse)$/.test(token) && cursor.next()) return table.builtin("boolean");
  if (family === "go") return readGoType(cursor);
  if (token === "{") return readObject(cursor, readValue);
  if (token === "[") return readList(cursor, readValue);
  REGEX.lastIndex = cursor.start;
  if (token !== "/" || !REGEX.test(text)) return undefined;
  cursor.moveTo(REGEX.lastIndex);
  return table.builtin("RegExp");
}

function numberType(written: string): string {
  if (/l$/i.test(written)) return "long";
  if (/^0x/i.test(written) || !/[.def]/i.test(written)) return "int";
  return /f$/i.test(written) ? "float" : "double";
}

function readList(cursor: Cursor, readValue: () => Route): Route {
  const { table, family } = cursor.around;
  let [count, hasSpread] = [0, false];
  const items = cursor.list(() => {
    if (count++ >= MOST_ITEMS) return UNKNOWN;
    if (!cursor.take("...")) return readValue();
    hasSpread = true;
    return table.add(["each", readValue()]);
  });
  // JavaScript has no other way to write a tuple.
  const isTuple = family === "script" && count > 1 && count <= MOST_ITEMS && !hasSpread;
  return isTuple ? table.builtin("tuple", ...items) : table.builtin("list", table.either(items));
}

function readObject(cursor: Cursor, readValue: () => Route): Route {
  const { table, family, depth } = cursor.around;
  if (family !== "script" || depth > DEEPEST_OBJECT) {
    cursor.skip();
    return family === "python" ? table.builtin("map", UNKNOWN, UNKNOWN) : UNKNOWN;
  }
  const names: string[] = [];
  const values = cursor.list(() => {
    if (names.length >= MOST_MEMBERS) return UNKNOWN;
    const method = cursor.around.construct(cursor.start);
    while (/^(async|get|set|\*)$/.test(cursor.token) && /^[\w$*]/.test(cursor.peek())) {
      cursor.next();
    }
    // A key in quotes is data, and could be a secret.
    names.push(cursor.isString ? "" : cursor.token);
    if (method) {
      cursor.moveTo(method.end);
      return method.route();
    }
    if (cursor.peek() === ":") cursor.passLabel();
    else cursor.take("...");
    return readValue();
  });
  return table.add(["{}", names, ...values.slice(0, names.length)]);
}
