import { clip } from "../../../lib/text/phrases.ts";
import { tokenCost } from "../../../lib/text/tokens.ts";
import type { Passage } from "../search/passages.ts";
import { fullName, type SourceFile } from "./source_file.ts";

/** Some lines of a file, ready to be shown. */
export interface Excerpt {
  file: SourceFile;
  startLine: number;
  endLine: number;
  /** The position of the symbol or section that it shows, or shows part of. */
  span?: number;
  /** Whether some of that symbol or section is left out. */
  partial: boolean;
  text: string;
  cost: number;
}

/** Fewer tokens of source than this tell nothing. */
const SMALLEST_BODY = 8;
/** The lines shown above the first match, so that it is seen in its place. */
const LEAD_IN = 2;
/** Where matches are denser than this, neighbouring windows hardly differ. */
const MAX_STARTS = 500;

/**
 * As much of a passage as `allowance` pays for: all of it, else all but its doc comment, else the
 * lines that hold most of the query. `worth` is what each term of the query counts.
 */
export function excerptOf(
  file: SourceFile,
  passage: Omit<Passage, "score">,
  allowance: number,
  worth: number[] = [],
): Excerpt | undefined {
  const { startLine, span } = passage;
  const endLine = Math.min(passage.endLine, file.lines.length);
  const bodyLine = file.spans[span ?? -1]?.startLine ?? startLine;
  const costs = lineCosts(file);
  const frame = tokenCost(render(file, startLine, endLine, "", ""));
  for (const first of new Set([startLine, bodyLine])) {
    if (costs.reach(first, endLine, allowance - frame) < endLine) continue;
    return finish(file, first, endLine, span, "");
  }
  const note = span === undefined
    ? ""
    : `Part of ${clip(inline(fullName(file.spans, span)), 80)} (${bodyLine}-${endLine}):\n`;
  const room = allowance - frame - tokenCost(note);
  if (room < SMALLEST_BODY) return undefined;
  const first = bestStart(passage, bodyLine, worth, (line) => costs.reach(line, endLine, room));
  const last = costs.reach(first, endLine, room);
  if (last < first) return finish(file, first, first, span, note, room);
  const top = last === endLine ? costs.reach(last, startLine, room) : first;
  return finish(file, Math.min(top, first), last, span, note);
}

function lineCosts(file: SourceFile) {
  const known = new Map<number, number>();
  return {
    /** The farthest line from `from` towards `limit` that `room` pays for. */
    reach(from: number, limit: number, room: number): number {
      const step = limit >= from ? 1 : -1;
      let line = from;
      for (; line !== limit + step; line += step) {
        if ((room -= known.getOrInsertComputed(line, () => file.cost(line))) < 0) break;
      }
      return line - step;
    },
  };
}

function bestStart(
  { hits, startLine }: Omit<Passage, "score">,
  bodyLine: number,
  worth: number[],
  reach: (line: number) => number,
): number {
  let best = { line: bodyLine, score: 0 };
  let oldest = 0;
  const stride = Math.ceil(hits.length / MAX_STARTS);
  const tried = hits.filter((_, at) => at % stride === 0);
  const starts = new Set(tried.map(({ line }) => Math.max(startLine, line - LEAD_IN)));
  for (const line of [...starts.add(bodyLine)].sort((a, b) => a - b)) {
    while (oldest < hits.length && hits[oldest]!.line < line) oldest++;
    const last = reach(line);
    const counts = new Map<number, number>();
    for (let at = oldest; at < hits.length && hits[at]!.line <= last; at++) {
      counts.set(hits[at]!.term, (counts.get(hits[at]!.term) ?? 0) + 1);
    }
    let score = 0;
    for (const [term, count] of counts) score += worth[term]! * count / (count + 0.5);
    // A signature explains the lines below it, and a doc comment alone shows no code.
    if (line <= bodyLine) score *= last > bodyLine + LEAD_IN ? 1.3 : 0.4;
    if (score > best.score) best = { line, score };
  }
  if (reach(best.line) >= best.line + LEAD_IN) return best.line;
  // Among very long lines, the match matters more than what leads up to it.
  return hits.find(({ line }) => line >= best.line)?.line ?? best.line;
}

function finish(
  file: SourceFile,
  startLine: number,
  endLine: number,
  span: number | undefined,
  note: string,
  room = Infinity,
): Excerpt {
  while (startLine < endLine && !file.lines[startLine - 1]!.trim()) startLine++;
  while (endLine > startLine && !file.lines[endLine - 1]!.trim()) endLine--;
  const body = shorten(file.lines.slice(startLine - 1, endLine).join("\n"), room);
  const text = render(file, startLine, endLine, note, body);
  return { file, startLine, endLine, span, partial: note !== "", text, cost: tokenCost(text) };
}

/** Cuts text to what `room` pays for, ending it with an ellipsis if anything was cut. */
export function shorten(text: string, room: number): string {
  let short = clip(text, room * 8);
  while (short.length > 1 && tokenCost(short) > room) {
    short = clip(text, Math.floor(short.length * 0.9));
  }
  return short;
}

function render(file: SourceFile, first: number, last: number, note: string, body: string): string {
  const longest = (body.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  const warning = file.isGarbled
    ? "The file is not UTF-8: \uFFFD marks what could not be read.\n"
    : "";
  return `## ${
    showPath(file.path)
  }:${first}-${last}\n${warning}${note}${fence}\n${body}\n${fence}\n`;
}

/** Text for outside a code fence. A line break in a symbol's name must not start a line of ours. */
export function inline(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");
}

/** A path for an answer. A line break in a file's name must not start a line of ours. */
export function showPath(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}
