import { shortHash } from "../short_hash.ts";
import type { Citation, Fingerprint } from "./citation.ts";
import { type CitedFile, type Line, markOf } from "./cited_file.ts";

const MARKS = 8;
const NARROWEST_CONTEXT = 2;
const WIDEST_CONTEXT = 64;

/** Hashes code so that moving it, re-indenting it as a block or respacing its lines is no change. */
export function hashCode(lines: readonly string[]): string {
  const indentOf = (line: string) => line.length - line.trimStart().length;
  const indent = lines.reduce((least, line) => Math.min(least, indentOf(line)), Infinity);
  return shortHash(lines.map((line) => line.slice(indent)).join("\n"));
}

/** The fingerprint of code that needs no telling from copies. */
export function fingerprintOf(lines: Line[], hash: string = hashLines(lines)): Fingerprint {
  const longestFirst = lines.map(({ text, mark }, at) => ({ at, mark, length: text.trim().length }))
    .sort((a, b) => b.length - a.length);
  return {
    hash,
    size: lines.length,
    marks: [...new Set(longestFirst.map(({ mark }) => mark))].slice(0, MARKS),
    anchor: longestFirst[0]?.at ?? 0,
    copies: 1,
    around: 0,
    radius: 0,
  };
}

/** The hash of a run of lines. */
export function hashLines(lines: Line[]): string {
  return hashCode(lines.map(({ text }) => text));
}

/** The lines from `start` to `end` that are not blank. */
export function linesBetween({ lines }: CitedFile, start: number, end: number): Line[] {
  return lines.slice(firstFrom(lines, start), firstFrom(lines, end + 1));
}

/** Cites lines of a file, less blank ones at either end. `undefined` if all are blank. */
export function citeLines(source: CitedFile, start: number, end: number): Citation | undefined {
  const lines = linesBetween(source, start, end);
  if (lines.length === 0) return undefined;
  const code = fingerprintOf(lines);
  const position = firstFrom(source.lines, start);
  const copies = positionsOf(source, code);
  const context = (at: number, radius: number) => contextOf(source, at, code.size, radius);
  let radius = NARROWEST_CONTEXT;
  for (; radius < WIDEST_CONTEXT; radius *= 2) {
    const own = context(position, radius);
    if (copies.every((at) => at === position || context(at, radius) !== own)) break;
  }
  return {
    kind: "lines",
    path: source.path,
    start: lines[0]!.number,
    end: lines.at(-1)!.number,
    code: { ...code, copies: copies.length, around: context(position, radius), radius },
    fileHash: source.hash,
    at: Date.now(),
  };
}

/**
 * Where cited lines are in a file now. A copy counts by itself while the file has as many copies as
 * it had, and `trustCopies` is set. Otherwise the cited one may be the one that was edited, so only
 * a copy with the same neighbours counts.
 */
export function findLines(
  source: CitedFile,
  { code, start }: Citation,
  trustCopies: boolean,
): { start: number; end: number } | undefined {
  const { size, radius, around, copies } = code!;
  const found = positionsOf(source, code!);
  const inContext = found.filter((at) => contextOf(source, at, size, radius) === around);
  const distance = (at: number) => Math.abs(source.lines[at]!.number - start!);
  const eligible = inContext.length === 0 && trustCopies && found.length >= copies
    ? found
    : inContext;
  const [nearest] = eligible.sort((a, b) => distance(a) - distance(b));
  if (nearest === undefined) return undefined;
  return { start: source.lines[nearest]!.number, end: source.lines[nearest + size - 1]!.number };
}

/** Where, among a file's lines that are not blank, runs with this fingerprint start. */
export function positionsOf(
  { lines }: CitedFile,
  { marks, anchor, size, hash }: Fingerprint,
  hashOf: (lines: Line[]) => string = hashLines,
): number[] {
  const positions: number[] = [];
  for (let at = 0; at + size <= lines.length; at++) {
    if (lines[at + anchor]?.mark !== marks[0]) continue;
    if (hashOf(lines.slice(at, at + size)) === hash) positions.push(at);
  }
  return positions;
}

/** A hash of the `radius` lines on each side of a run. */
export function contextOf({ lines }: CitedFile, at: number, size: number, radius: number): number {
  const before = lines.slice(Math.max(0, at - radius), at);
  const after = lines.slice(at + size, at + size + radius);
  return markOf([before, after].map((side) => side.map(({ text }) => text)).join("\0"));
}

/** The position of the first line with this number or a later one. */
function firstFrom(lines: Line[], number: number): number {
  let [low, high] = [0, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (lines[middle]!.number < number) low = middle + 1;
    else high = middle;
  }
  return low;
}
