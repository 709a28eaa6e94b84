import { type Route, UNKNOWN } from "../routes.ts";
import { Cursor, nested } from "./cursor.ts";
import { readLiteral } from "./literals.ts";
import { readModule, readName, readType, readTypeArguments } from "./types.ts";

const COMPARES = new Set("== === != !== < > instanceof in is not".split(" "));
const COMPUTES = new Set("+ - * / % ^ | & ..".split(" "));
const SEPARATORS = new Set([".", "::", "->", "?->", "\\"]);
const PASSES_ON = new Set(["&", "&&", "*", "\\", "::", "-"]);

/** Reads an expression, or a tuple of them that has no brackets. */
export function readValues(cursor: Cursor): Route {
  const values = [readValue(cursor)];
  while (cursor.take(",") && cursor.token) values.push(readValue(cursor));
  return values.length > 1 ? cursor.around.table.builtin("tuple", ...values) : values[0]!;
}

/** Reads the arguments of a call. */
export function readArguments(cursor: Cursor): Route[] {
  // Python's `sum(x for x in xs)` shares its brackets with the call.
  const whole = readConstruct(cursor);
  if (whole !== undefined) return [whole];
  return cursor.list(() => {
    if (cursor.peek() === "=" && cursor.isWord) cursor.passLabel();
    // What an object of options holds never tells what a call returns.
    return cursor.token === "{" ? UNKNOWN : readValue(cursor);
  });
}

function readValue(cursor: Cursor): Route {
  return nested(cursor.around, () => readOperations(cursor));
}

function readOperations(cursor: Cursor): Route {
  const { table } = cursor.around;
  let route = readOperand(cursor);
  for (;;) {
    const { token } = cursor;
    if (cursor.take("as") || cursor.take("satisfies")) {
      const type = cursor.take("const") ? route : readType(cursor);
      if (token === "as") route = type;
    } else if (cursor.take("||") || cursor.take("??") || cursor.take("or")) {
      route = table.either([route, readOperand(cursor)]);
    } else if (cursor.take("&&") || cursor.take("and")) route = readOperand(cursor);
    else if (cursor.take("=") || cursor.take(":=")) return readValue(cursor);
    else if (cursor.take("?")) {
      const first = readValue(cursor);
      return cursor.take(":") ? table.either([first, readValue(cursor)]) : UNKNOWN;
    } else if (cursor.take("if")) {
      readValue(cursor);
      return cursor.take("else") ? table.either([route, readValue(cursor)]) : UNKNOWN;
    } else if (COMPARES.has(token) || COMPUTES.has(token)) {
      cursor.next();
      const isShift = cursor.isAttached && cursor.take(token);
      cursor.take("=");
      const sides = [route, readOperand(cursor)].map((side) => table.builtinAt(side));
      if (COMPARES.has(token) && !isShift) route = table.builtin("boolean");
      else if (sides.includes("String")) route = table.builtin("String");
      // Operators can be overloaded, and a list that is added to stays one.
      else if (!sides[0]) route = UNKNOWN;
    } else return route;
  }
}

function readOperand(cursor: Cursor): Route {
  const { table } = cursor.around;
  const operand = () => nested(cursor.around, () => readOperand(cursor));
  while (PASSES_ON.has(cursor.token) || isKeyword(cursor, "mut") || isKeyword(cursor, "try")) {
    cursor.next();
  }
  if (cursor.take("!") || cursor.take("not")) {
    operand();
    return table.builtin("boolean");
  }
  if (cursor.take("<-")) return table.add(["[]", operand()]);
  if (isKeyword(cursor, "await") && cursor.next()) return table.add(["await", operand()]);
  return readConstruct(cursor) ?? readChain(cursor);
}

/** Whether the token is a word that applies to what follows, and no variable of that name. */
function isKeyword(cursor: Cursor, word: string): boolean {
  return cursor.token === word && /^\s+[\w$#([&*\\]/.test(textAfter(cursor));
}

function textAfter({ around, start, token }: Cursor): string {
  return around.text.slice(start + token.length, start + token.length + 4);
}

function readConstruct(cursor: Cursor): Route | undefined {
  const construct = cursor.around.construct(cursor.start);
  if (!construct || construct.end > cursor.end) return undefined;
  cursor.moveTo(construct.end);
  return construct.route();
}

/** Reads a name or a literal, and the members, calls and indices after it. */
function readChain(cursor: Cursor): Route {
  const { around, start } = cursor;
  const earlier = around.chains.get(start);
  const resumes = earlier && earlier.end <= cursor.end;
  if (resumes) cursor.moveTo(earlier.end);
  let route = resumes ? earlier.route : readHead(cursor);
  for (let next; (next = readLink(cursor, route)) !== undefined;) route = next;
  // A head such as `new Pool` is not whole without the arguments after it.
  const isWhole = around.text[cursor.previousEnd] !== "(";
  if (isWhole && (!earlier || resumes)) {
    around.chains.set(start, { end: cursor.previousEnd, route });
  }
  return route;
}

function readLink(cursor: Cursor, of: Route): Route | undefined {
  const { table, family } = cursor.around;
  const { token } = cursor;
  if (SEPARATORS.has(token) && cursor.next()) return readMember(cursor, of);
  if (token === "(" && family === "python" && table.nameAt(of) === "cast") {
    return readTypeGiven(cursor);
  }
  if (token === "(") return table.add(["()", of, ...readArguments(cursor)]);
  if (token === "[") return readIndex(cursor, of);
  // The fields of a struct, or a closure that follows a call.
  if (token === "{") {
    cursor.skip();
    return of;
  }
  if (token === "?" && family === "rust" && cursor.next()) return table.add(["try", of]);
  if (token === "?" && cursor.peek() === "." && cursor.next()) return of;
  if (!cursor.isAttached) return undefined;
  if (token === "<") return readTypeArguments(cursor, of);
  if (token === "!" && family === "rust" && cursor.next()) return readMacro(cursor, of);
  const isMark = token === "!" || (token === "&" && cursor.peek() === ".");
  return isMark && cursor.next() ? of : undefined;
}

function readMember(cursor: Cursor, of: Route): Route {
  const { table, family } = cursor.around;
  if (cursor.token === "<") return readTypeArguments(cursor, of);
  // Go's `value.(Type)`.
  if (cursor.token === "(" && family === "go") return readTypeGiven(cursor);
  if (/^\d/.test(cursor.token)) {
    return cursor.next().split(".").reduce((of, at) => table.add(["item", of, Number(at)]), of);
  }
  if (!cursor.isWord) return of;
  const name = cursor.next();
  if (name === "await" && family === "rust") return table.add(["await", of]);
  if (family !== "jvm") return table.add([".", of, name]);
  return name === "class"
    ? table.builtin("Class", of)
    : name === "this"
    ? of
    : table.add([".", of, name]);
}

/** The type that stands first in some brackets. */
function readTypeGiven(cursor: Cursor): Route {
  return cursor.list(() => readType(cursor))[0] ?? UNKNOWN;
}

function readIndex(cursor: Cursor, of: Route): Route {
  const { table, text, family } = cursor.around;
  // Python's `Optional[Job]` is a type, wherever it stands.
  const isType = family === "python" &&
    /^([A-Z][a-z]|(list|dict|set|tuple|type)$)/.test(table.nameAt(of) ?? "");
  if (isType) return readTypeArguments(cursor, of);
  const { start } = cursor;
  cursor.skip();
  const inside = text.slice(start + 1, cursor.previousEnd - 1);
  if (inside === "") return table.builtin("list", of);
  // A slice is of the same type, and so is Go's `Set[T]{…}`.
  if (/^[^"'[?]*(\.\.|(?<!:):(?!:))/.test(inside) || cursor.token === "{") return of;
  const isPosition = /^\d+$/.test(inside) && family !== "go" && family !== "rust";
  return table.add(isPosition ? ["item", of, Number(inside)] : ["[]", of]);
}

function readMacro(cursor: Cursor, macro: Route): Route {
  const { table } = cursor.around;
  const name = table.nameAt(macro);
  const [first = UNKNOWN] = cursor.list(() => readValue(cursor));
  if (name === "vec") return table.builtin("list", first);
  if (name === "format") return table.builtin("String");
  if (name === "ready") return table.add(["try", first]);
  return name === "pin" || name === "dbg" ? first : UNKNOWN;
}

function readHead(cursor: Cursor): Route {
  const literal = readLiteral(cursor, () => readValue(cursor));
  if (literal !== undefined) return literal;
  if (cursor.token === "(") return readGroup(cursor);
  if (cursor.token === "<") return readType(cursor);
  if (!cursor.isWord) return UNKNOWN;
  if (isKeyword(cursor, "new") && cursor.next()) return readConstruction(cursor);
  return (cursor.peek() === "(" ? readSpecialCall(cursor) : undefined) ?? readName(cursor);
}

function readConstruction(cursor: Cursor): Route {
  const { table } = cursor.around;
  let type = readName(cursor);
  while (SEPARATORS.has(cursor.token) || cursor.token === "<") type = readLink(cursor, type)!;
  if (cursor.token !== "[") {
    return table.add(["new", type, ...cursor.token === "(" ? readArguments(cursor) : []]);
  }
  for (; cursor.token === "["; cursor.skip()) type = table.builtin("list", type);
  return type;
}

/** The functions whose argument is a type or a module, and no value. */
function readSpecialCall(cursor: Cursor): Route | undefined {
  const { family } = cursor.around;
  const { token } = cursor;
  if (family === "go" && (token === "new" || token === "make")) {
    cursor.next();
    return readTypeGiven(cursor);
  }
  if (family !== "script" || (token !== "require" && token !== "import")) return undefined;
  return readModule(cursor);
}

/** A group, a tuple, or a cast. */
function readGroup(cursor: Cursor): Route {
  const { around, start } = cursor;
  if (around.family === "jvm" || around.family === "csharp" || around.family === "c") {
    cursor.skip();
    const inner = new Cursor(around, { start: start + 1, end: cursor.previousEnd - 1 });
    if (/^(?!instanceof$|is$|as$)[\w$("']/.test(cursor.token)) {
      nested(around, () => readOperand(cursor));
      return readType(inner);
    }
    cursor.moveTo(start);
  }
  const items = cursor.list(() => readValue(cursor));
  return items.length === 1 ? items[0]! : around.table.builtin("tuple", ...items);
}
