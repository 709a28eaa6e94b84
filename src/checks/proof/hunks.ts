import { diffArrays } from "diff";

/** Past this many edits, a file counts as rewritten: an exact diff takes quadratic time. */
const MAX_EDITS = 4_000;

/** Lines counted from 0. `end` is the first line after them. */
export interface LineRange {
  start: number;
  end: number;
}

/** Lines of an old text, and those that took their place in the new. */
export interface Hunk {
  old: LineRange;
  now: LineRange;
}

/** Where two texts differ. */
export function hunksBetween(old: string[], now: string[]): Hunk[] {
  const parts = diffArrays(old, now, { maxEditLength: MAX_EDITS });
  if (!parts) return [{ old: { start: 0, end: old.length }, now: { start: 0, end: now.length } }];
  const hunks: Hunk[] = [];
  let [oldAt, nowAt, open] = [0, 0, false];
  for (const { added, removed, count } of parts) {
    if ((added || removed) && !open) {
      hunks.push({ old: { start: oldAt, end: oldAt }, now: { start: nowAt, end: nowAt } });
    }
    open = added || removed;
    if (!added) oldAt += count;
    if (!removed) nowAt += count;
    if (open) [hunks.at(-1)!.old.end, hunks.at(-1)!.now.end] = [oldAt, nowAt];
  }
  return hunks;
}

/** The lines that differ, each behind its `-` or `+`. */
export function changedLines(oldText: string, nowText: string): string[] {
  const [old, now] = [oldText, nowText].map((text) => text ? text.split("\n") : []) as [
    string[],
    string[],
  ];
  return hunksBetween(old, now).flatMap((hunk) => [
    ...old.slice(hunk.old.start, hunk.old.end).map((line) => `-${line}`),
    ...now.slice(hunk.now.start, hunk.now.end).map((line) => `+${line}`),
  ]);
}

/** A text with some of its ranges replaced. The ranges must not overlap. */
export function spliced(lines: string[], edits: { range: LineRange; lines: string[] }[]): string {
  const result = [...lines];
  for (const edit of edits.toSorted((a, b) => b.range.start - a.range.start)) {
    result.splice(edit.range.start, edit.range.end - edit.range.start, ...edit.lines);
  }
  return result.join("\n");
}
