import { Refusal } from "../../../core/errors.ts";

/** The way to a value in a document. A number is a position in a list. */
export type Key = (string | number)[];

/** Changes one value of a document, leaving the rest of its text as it is. */
export interface Editor {
  /** The document's value, or `undefined` if it has none yet. Refuses text that does not parse. */
  parse(text: string, path: string): unknown;
  /** Replaces or adds a value, with whatever tables or lists lead to it. */
  set(text: string, key: Key, value: unknown): string;
  /** Removes a value that is there. */
  remove(text: string, key: Key): string;
}

/** The refusal of a file that does not parse. Parsers quote the text at fault, which may be a key. */
export function unparsable(path: string, line: number | undefined, fault: string): Refusal {
  const safe = fault.replace(/ ?(["'])\S.{4,}\1/, "");
  return new Refusal("invalid", `Cannot parse "${path}"${line ? ` at line ${line}` : ""}: ${safe}`);
}

/** The value at `key`, or `undefined` if the way there is broken. */
export function valueAt(root: unknown, key: Key): unknown {
  return key.reduce<unknown>(
    (node, step) => typeof node === "object" && node ? Reflect.get(node, step) : undefined,
    root,
  );
}

/** A copy of `root` with `value` at `key`, or without that key if `value` is `undefined`. */
export function withValue(root: unknown, [step, ...rest]: Key, value: unknown): unknown {
  if (step === undefined) return value;
  const child = withValue(valueAt(root, [step]), rest, value);
  if (typeof step === "number") {
    return (root as unknown[] ?? []).toSpliced(step, 1, ...child === undefined ? [] : [child]);
  }
  const table = { ...root as Record<string, unknown>, [step]: child };
  if (child === undefined) delete table[step];
  return table;
}

/** Whether two parsed values are equal, whatever the order of their keys. */
export function same(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  if (a instanceof Date && b instanceof Date) return a.getTime() === b.getTime();
  const keys = Object.keys(a);
  return Array.isArray(a) === Array.isArray(b) && keys.length === Object.keys(b).length &&
    keys.every((key) => same(Reflect.get(a, key), Reflect.get(b, key)));
}

/** The line ending that a text uses. */
export function lineEnding(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

/** Adds lines after a blank one. `cutParagraph` undoes it, even without a final line ending. */
export function appendParagraph(text: string, lines: string): string {
  const eol = lineEnding(text);
  const paragraph = lines.trimEnd().replaceAll("\n", eol);
  if (text === "") return paragraph + eol;
  return text.endsWith("\n") ? text + eol + paragraph + eol : text + eol + eol + paragraph;
}

/** Removes the whole lines that `start` to `end` touch, and a blank line before them. */
export function cutParagraph(text: string, start: number, end: number): string {
  const before = text.slice(0, start).replace(/(?<![^\n])[ \t]*$/, "");
  const lineEnd = text.indexOf("\n", end - 1);
  if (lineEnd < 0) return before.replace(/(\r?\n){1,2}$/, "");
  return before.replace(/(?<=\n)\r?\n$/, "") + text.slice(lineEnd + 1);
}
