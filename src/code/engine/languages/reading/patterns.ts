import type { Span } from "../matches.ts";
import { type Route, type Step, UNKNOWN } from "../routes.ts";
import { Cursor, nested, type Surroundings } from "./cursor.ts";
import { readType } from "./types.ts";

/** A variable that a pattern binds. */
export interface Bound extends Span {
  route(): Route;
}

/** A member that a pattern reads from an object. */
export interface Taken extends Span {
  from(): Route;
}

/** All that a pattern does. Routes are made only when asked for, since few variables need one. */
export interface Pattern {
  bound: Bound[];
  taken: Taken[];
}

type Source = () => Route;

const IGNORED = new Set(["&", "&&", "mut", "ref", "box", "|"]);

/** Reads a pattern that takes `whole` apart. With `isList`, even one name takes the first item. */
export function readPattern(
  around: Surroundings,
  span: Span,
  whole: Source,
  isList = false,
): Pattern {
  const { table, family } = around;
  const cursor = new Cursor(around, span);
  const pattern: Pattern = { bound: [], taken: [] };
  const after = (of: Source, step: (of: Route) => Step) => () => table.add(step(of()));
  const item = (of: Source, at: number) => after(of, (of) => ["item", of, at]);
  const here = (): Span => ({ start: cursor.start, end: cursor.start + cursor.token.length });
  const each = (read: (at: number) => void) => {
    let at = 0;
    cursor.list(() =>
      nested(around, () => {
        read(at++);
        return UNKNOWN;
      })
    );
  };

  function one(of: Source): void {
    while (IGNORED.has(cursor.token) && (family === "rust" || !cursor.isWord)) cursor.next();
    if (cursor.take("...") || cursor.take("*")) return one(() => UNKNOWN);
    if (cursor.token === "(" || cursor.token === "[") return each((at) => one(item(of, at)));
    if (cursor.token === "{") return each(() => member(of));
    if (!cursor.isWord) return;
    if (family === "rust" && (/^[A-Z]/.test(cursor.token) || /^(::|[({])$/.test(cursor.peek()))) {
      return variant(of);
    }
    // Python can assign to `self.a` or `b[0]` as it unpacks.
    if (/^[.[]$/.test(cursor.peek()) && cursor.start + cursor.token.length < span.end) return;
    if (cursor.token !== "_") pattern.bound.push({ ...here(), route: of });
    cursor.next();
    if (cursor.take("@")) one(of);
  }

  function member(of: Source): void {
    if (cursor.token === "...") return one(of);
    const name = cursor.token;
    if (cursor.isWord) pattern.taken.push({ ...here(), from: of });
    const value = cursor.isWord ? after(of, (of) => [".", of, name]) : () => UNKNOWN;
    if (cursor.peek() === ":" || cursor.token === "[") {
      cursor.skip();
      cursor.take(":");
    }
    one(value);
  }

  function variant(of: Source): void {
    const path = { start: cursor.start, end: cursor.start };
    let name = cursor.next();
    while (cursor.take("::")) name = cursor.next();
    path.end = cursor.previousEnd;
    const field = (key: string) => () =>
      table.add(["case", readType(new Cursor(around, path)), of(), name, key]);
    if (cursor.token === "(") each((at) => one(field(`${at}`)));
    else if (cursor.token === "{") {
      each(() => {
        while (IGNORED.has(cursor.token)) cursor.next();
        const key = cursor.token;
        if (cursor.peek() === ":") cursor.passLabel();
        one(field(key));
      });
    }
  }

  const parts: number[] = [];
  while (cursor.token) {
    if (parts.length === 0 || cursor.take(",")) parts.push(cursor.start);
    cursor.skip();
  }
  parts.forEach((start, at) => {
    cursor.moveTo(start);
    one(isList || parts.length > 1 ? item(whole, at) : whole);
  });
  return pattern;
}
