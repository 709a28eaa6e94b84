// Dart's grammar has no node for a whole function, a call or a member: their parts are siblings.

import type { Match, Span } from "../matches.ts";
import { lastAtMost } from "../source.ts";
import { captured, type Dialect } from "./dialect.ts";

/** The syntax does not give the type of a longer chain. */
const MOST_LINKS = 12;
const DEFINITIONS = ["class", "enum", "type", "function", "method", "variable"];
const RETURNED = /^(?:(?:Future|FutureOr)<)?([A-Z][\w.]*)/;

/** Puts functions and calls together, and exports what stands at the top level. */
export const dart: Dialect = {
  // The grammar knows no library without a name.
  rewrite: (text) => ({ text: text.replace(/^library;/m, "library _;") }),

  adjust(matches, text) {
    const bodies = new Map(captured(matches, "body").map((it) => [endBefore(text, it.start), it]));
    for (const { captures } of matches) {
      const { head, name, initialised, local, field } = captures;
      const kind = captures.function ? "function" : "method";
      for (let body; captures[kind] && (body = bodies.get(captures[kind].end));) {
        captures[kind] = { start: captures[kind].start, end: body.end };
      }
      if (head) captures.typed = returnedType(text, { start: head.start, end: name!.start });
      if (initialised) captures.valued = valueOf(text, (local ?? field)!.end, initialised.end);
    }
    const ordinary = matches.filter(({ captures: { word, link, arguments: list, inert, body } }) =>
      !(word ?? link ?? list ?? inert ?? body)
    );
    return [...ordinary, ...referencesIn(matches, text), ...exportsIn(ordinary)];
  },
};

/** Where the code before an offset ends. */
function endBefore(text: string, offset: number): number {
  while (offset > 0 && text.charCodeAt(offset - 1) <= 32) offset--;
  return offset;
}

function returnedType(text: string, { start, end }: Span): Span | undefined {
  const [whole, type] = RETURNED.exec(text.slice(start, end)) ?? [];
  return type
    ? { start: start + whole!.length - type.length, end: start + whole!.length }
    : undefined;
}

function valueOf(text: string, nameEnd: number, end: number): Span | undefined {
  const sign = /^\s*=\s*/.exec(text.slice(nameEnd, end));
  return sign ? { start: nameEnd + sign[0].length, end } : undefined;
}

/** Each word that binds nothing is a use, or a call if arguments follow. */
function referencesIn(matches: Match[], text: string): Match[] {
  const called = new Set(captured(matches, "arguments").map(({ start }) => endBefore(text, start)));
  const links = new Map(captured(matches, "link").map(({ start, end }) => [end, start]));
  const inert = captured(matches, "inert").sort((a, b) => a.start - b.start);
  const bound = new Set(
    ["name", "local", "field", "whole"].flatMap((name) => captured(matches, name))
      .map(({ start }) => start),
  );

  function receiverOf(word: Span): Span | undefined {
    const dot = endBefore(text, word.start) - 1;
    if (text[dot] !== "." || text.startsWith("...", dot - 2)) return undefined;
    // A cascade's receiver is far off, so the dots stand for it, which name nothing.
    if (text[dot - 1] === ".") return { start: dot - 1, end: dot };
    const end = endBefore(text, text[dot - 1] === "?" ? dot - 1 : dot);
    let start = end;
    for (let left = MOST_LINKS; left > 0 && links.has(start); left--) {
      start = endBefore(text, links.get(start)!);
    }
    const first = /[\w$]*$/.exec(text.slice(Math.max(0, start - 80), start))![0];
    return {
      start: first && !links.has(start) ? start - first.length : dot,
      end: Math.max(end, dot),
    };
  }

  return matches.flatMap(({ pattern, captures: { word } }) => {
    if (!word || bound.has(word.start)) return [];
    const around = inert[lastAtMost(inert, word.start, ({ start }) => start)];
    if (around && word.start < around.end) return [];
    const kind = called.has(word.end) ? "call" : "use";
    return { pattern, captures: { [kind]: word, receiver: receiverOf(word) } };
  });
}

/** A library's private names are exported too, for its parts. No other file can name them. */
function exportsIn(matches: Match[]): Match[] {
  const definitions = matches.flatMap(({ pattern, captures }) => {
    const whole = captures.extension ?? DEFINITIONS.map((kind) => captures[kind]).find(Boolean);
    return whole ? { pattern, whole, name: captures.name } : [];
  }).sort((a, b) => a.whole.start - b.whole.start);
  let reached = 0;
  return definitions.flatMap(({ pattern, whole, name }) => {
    if (whole.start < reached) return [];
    reached = whole.end;
    return name ? { pattern, captures: { exported: name } } : [];
  });
}
