import type { TestResult } from "../engine/proof/test_report.ts";
import type { LineRange } from "./hunks.ts";

// Tests are found by their names and measured by indentation, which serves every language. This
// only explains and pairs up what running has shown.

const DECORATION = /^\s*(?:@|#\[|\[\w)/;
const indentOf = (line: string) => line.length - line.trimStart().length;

/** The last line of the block that a line opens. */
function blockEnd(lines: string[], head: number): number {
  const indent = indentOf(lines[head] ?? "");
  let [end, inText] = [head, false];
  const togglesText = (line: string) => (line.match(/"""|'''|`/g)?.length ?? 0) % 2 === 1;
  for (let at = head; at < lines.length; at++) {
    const line = lines[at]!;
    const isOuter = at > head && !inText && line.trim() !== "" && indentOf(line) <= indent;
    if (isOuter && (indentOf(line) < indent || !/^\s*(?:[)}\]{]|end\b)/.test(line))) break;
    if (togglesText(line)) inText = !inText;
    if (line.trim() !== "") end = at;
    if (isOuter && !/[{:(]\s*$/.test(line)) break;
  }
  return end;
}

/** The lines that declare a test by exactly this title, as a string or as a function's name. */
export function declarationsOf(lines: string[], title: string): number[] {
  if (!title) return [];
  const literal = RegExp.escape(title);
  const declares = new RegExp(
    `["'\`]${literal}["'\`]|(?:def|fn|func|fun|void|function|\\)) +${literal} *[(<]|!\\( *${literal},`,
  );
  return lines.flatMap((line, at) =>
    declares.test(line.replaceAll("\\", "")) || declares.test(line) ? at : []
  );
}

/** The lines of a test with its decorators, if it can be found. */
export function rangeOfTest(
  lines: string[],
  { name, title, line }: TestResult,
): LineRange | undefined {
  // A generated case, such as `test_x[1]` or `TestX/empty`, is declared by what generates it.
  const found = [title, title.replace(/[[(].*/, "").trim(), name.split("/")[0]!].values()
    .map((candidate) => declarationsOf(lines, candidate)).find((at) => at.length > 0) ?? [];
  let head = line === undefined
    ? nearestToItsGroups(lines, found, name)
    : found.find((at) => at >= line - 1 && at < line + 50) ?? line - 1;
  if (head === undefined || head >= lines.length) return undefined;
  if (/^\s*["'`]/.test(lines[head]!) && /\($/.test(lines[head - 1] ?? "")) head--;
  let start = head;
  for (let above = head - 1; above >= 0 && lines[above]!.trim() !== ""; above--) {
    const indent = indentOf(lines[above]!) - indentOf(lines[head]!);
    if (indent === 0 && DECORATION.test(lines[above]!)) start = above;
    else if (indent < 0 || (indent === 0 && !/^\s*\)+\]?\s*$/.test(lines[above]!))) break;
  }
  return { start, end: blockEnd(lines, head) + 1 };
}

/** Of namesakes, the one whose enclosing lines spell most of the test's full name. */
function nearestToItsGroups(lines: string[], found: number[], name: string): number | undefined {
  const words = wordsOf(name);
  const score = (head: number) => {
    let [indent, around] = [indentOf(lines[head]!), ""];
    for (let at = head - 1; at >= 0 && indent > 0; at--) {
      if (lines[at]!.trim() === "" || indentOf(lines[at]!) >= indent) continue;
      [indent, around] = [indentOf(lines[at]!), `${around} ${lines[at]}`];
    }
    return similarity(words, wordsOf(around));
  };
  return found.length < 2 ? found[0] : found.toSorted((a, b) => score(b) - score(a))[0];
}

/** The names and numbers in a text. */
export function wordsOf(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\p{N}_$]+/gu));
}

/** The share of two sets' words that both have. */
export function similarity(a: Set<string>, b: Set<string>): number {
  return a.intersection(b).size / (a.union(b).size || 1);
}
