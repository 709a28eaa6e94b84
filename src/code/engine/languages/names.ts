import type { Span } from "./matches.ts";

const SEPARATORS = ["?.", ".", "::", "?->", "->", "\\"];

/** The name that a path or a type ends in, without its type arguments, and what stands before. */
export function lastNameOf(text: string, span: Span): { name: Span; before?: Span } | undefined {
  const end = endWithoutArguments(text, span);
  // Ruby's names may end in a mark, and JavaScript's start with one.
  let start = "?!".includes(text[end - 1]!) ? end - 1 : end;
  while (start > span.start && isInName(text.charCodeAt(start - 1))) start--;
  if (start > span.start && text[start - 1] === "#") start--;
  if (start >= end) return undefined;
  const name = { start, end };
  if (start === span.start) return { name };
  const mark = endWithoutSpaces(text, start);
  const separator = SEPARATORS.find((it) => text.startsWith(it, mark - it.length));
  const before = {
    start: span.start,
    end: endWithoutSpaces(text, mark - (separator?.length ?? 0)),
  };
  return separator && before.end > before.start ? { name, before } : { name };
}

function isInName(code: number): boolean {
  const letter = code | 32;
  return (letter >= 97 && letter <= 122) || (code >= 48 && code <= 57) || code === 95 ||
    code === 36 || code > 127;
}

function endWithoutSpaces(text: string, end: number): number {
  while (end > 0 && text.charCodeAt(end - 1) <= 32) end--;
  return end;
}

function endWithoutArguments(text: string, { start, end }: Span): number {
  if (isInName(text.charCodeAt(end - 1))) return end;
  let [at, depth] = [end, 0];
  for (; at > start; at--) {
    const mark = text[at - 1]!;
    if (")]".includes(mark) || (mark === ">" && !"-=".includes(text[at - 2]!))) depth++;
    else if ("([<".includes(mark)) depth--;
    else if (depth <= 0 && !": *&".includes(mark)) break;
  }
  return at;
}
