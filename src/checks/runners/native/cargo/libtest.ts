import type { TestStatus } from "../../../engine/proof/test_report.ts";

/** A test as Rust's harness printed it. */
export interface Printed {
  /** With its mode, such as " - should panic": to gain one makes it another test. */
  name: string;
  status: TestStatus;
  /** What it printed, if it failed. */
  output?: string;
}

const START = /^running (\d+) tests?$/;
const RESULT = /test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured/;
const TEST = /test (\S+(?: - .*?)?) \.\.\. (ok|FAILED|ignored)?/g;
const MODE = / - (should panic|compile fail|compile)$/;

/** A test's name without its mode. */
export function withoutMode(name: string): string {
  return name.replace(MODE, "");
}

/** The tests in the output of one target, and whether the harness came to its end. */
export function readHarness(lines: string[]): { tests: Printed[]; isFinished: boolean } {
  const tests: Printed[] = [];
  let isFinished = true;
  // Doc tests come in several runs.
  for (let start = 0; start < lines.length; start++) {
    const total = START.exec(lines[start]!)?.[1];
    if (!total) continue;
    const { own, end } = ownLines(lines, start, Number(total));
    tests.push(...readRun(own, end !== undefined));
    if (end === undefined) isFinished = false;
    start = end ?? lines.length;
  }
  return { tests, isFinished };
}

/** A run's lines, without those of any run that its tests started. */
function ownLines(lines: string[], start: number, total: number) {
  const own: string[] = [];
  const nested: number[] = [];
  for (let at = start + 1; at < lines.length; at++) {
    const line = lines[at]!;
    const result = RESULT.exec(line);
    const opened = START.exec(line);
    if (opened) nested.push(Number(opened[1]));
    else if (result) {
      const sum = result.slice(1).reduce((sum, count) => sum + Number(count), 0);
      const level = nested.lastIndexOf(sum);
      if (level >= 0) nested.length = level;
      else if (sum === total) return { own, end: at };
    } else if (nested.length === 0) own.push(line);
  }
  // A nested run that died leaves no result, and what follows its start is ours after all.
  const last = lines.findLastIndex((line) => RESULT.test(line));
  const lost = lines.findLastIndex((line, at) => at > start && START.test(line));
  return nested.length > 0 && last > lost && lines.slice(last + 1).every(isAfterword)
    ? { own: lines.slice(start + 1, last), end: last }
    : { own, end: undefined };
}

const isAfterword = (line: string) =>
  /^$|^error: (test failed|\d+ targets? failed)|^ +`/.test(line);

function readRun(lines: string[], isFinished: boolean): Printed[] {
  const details = lines.findIndex((line) => line === "failures:" || line === "successes:");
  const list = isFinished ? lines.lastIndexOf("failures:") : -1;
  const failed = new Set(list < 0 ? [] : lines.slice(list + 1).map((line) => line.trim()));
  const outputs = new Map(
    (details < 0 ? "" : lines.slice(details, list < 0 ? undefined : list).join("\n"))
      .split(/^---- (?=.+ stdout ----$)/m).map((part) => part.split(/ stdout ----$/m))
      .map(([name, output]) => [name, output]),
  );
  const progress = lines.slice(0, details < 0 ? undefined : details).join("\n");
  const printed = [...progress.matchAll(TEST)];
  return printed.flatMap(({ 1: name, 2: word, index }, at): Printed | [] => {
    // What a test prints can come between its name and its result.
    const after = progress.slice(index, printed[at + 1]?.index);
    const result = word ?? /(ok|FAILED|ignored)(, .*)?$/m.exec(after)?.[1];
    const plain = withoutMode(name!);
    if (isFinished ? failed.has(plain) : result === "FAILED" || !result) {
      const aloud = progress.indexOf(`thread '${plain}'`);
      const output = outputs.get(plain) ??
        (aloud < 0 ? undefined : progress.slice(aloud).split(/^(?:FAILED$|test )/m)[0]);
      return { name: name!, status: "failed", output };
    }
    if (result === "FAILED") return [];
    return { name: name!, status: result === "ignored" ? "skipped" : "passed" };
  });
}
