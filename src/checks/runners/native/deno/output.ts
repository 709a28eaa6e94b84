import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { TestResult, TestStatus } from "../../../engine/proof/test_report.ts";
import type { RunnerJob } from "../../runner.ts";
import { inProject } from "../layout.ts";
import { failureText, type Findings, numbered, plainLines } from "../results.ts";

const STATUS: Record<string, TestStatus> = { ok: "passed", FAILED: "failed", ignored: "skipped" };
const FILE = String.raw`\.\.?/.+?\.(?:[cm]?[jt]sx?|md)(?:[$#]\d+-\d+\.\w+)?`;
const RUNNING = new RegExp(`^running \\d+ tests? from (${FILE})$`);
const TEST = new RegExp(
  `^(?:(${FILE}) => )?(.*) \\.\\.\\.(?: (ok|FAILED|ignored|cancelled|INCOMPLETE)\\b.*)?$`,
);
const UNCAUGHT = new RegExp(`^Uncaught error from (${FILE}) FAILED`);
const SUMMARY = /^(?:ok|FAILED) \| (\d+) passed[^|]*\| (\d+) failed/;
const PRINTED = /^-{7} (pre-test |post-test )?output -{7}$/;
const PRINTED_END = /-{5} (pre-test |post-test )?output end -{5}$/;

/** One run of `deno test`, with paths as it printed them. */
export interface DenoRun {
  tests: { file: string; path: string[]; result: string }[];
  /** The files that threw outside a test. */
  uncaught: string[];
  /** What follows its list of tests. */
  errors: string[];
  /** The numbers of tests that passed and failed, if it came to say so. */
  totals?: number[];
}

/** The runs in what Deno's default reporter printed. */
export function parseRuns(output: string): DenoRun[] {
  const runs: DenoRun[] = [];
  let run: DenoRun = { tests: [], uncaught: [], errors: [] };
  let [file, open, printing] = ["", [] as string[], 0];
  let printsARun = false;
  for (const line of plainLines(output)) {
    printsARun = printing > 0 && (printsARun || RUNNING.test(line));
    // Deno leaves a test's output unclosed when another file's error cuts into it.
    if (printing === 1 && !printsARun && UNCAUGHT.test(line)) printing = 0;
    if (PRINTED.test(line)) printing++;
    else if (printing > 0) printing -= Number(PRINTED_END.test(line));
    else if (SUMMARY.test(line)) {
      runs.push({ ...run, totals: SUMMARY.exec(line)!.slice(1).map(Number) });
      [run, file] = [{ tests: [], uncaught: [], errors: [] }, ""];
    } else if (line === " ERRORS " || run.errors.length > 0) run.errors.push(line);
    else if (RUNNING.test(line)) [file, open] = [RUNNING.exec(line)![1]!, []];
    else if (UNCAUGHT.test(line)) run.uncaught.push(UNCAUGHT.exec(line)![1]!);
    else {
      const [, from, text, result] = TEST.exec(line) ?? [];
      if (text === undefined || !(from || file)) continue;
      // Steps are indented, or in a parallel run, follow their parents' names.
      const depth = from ? 0 : Math.min(open.length, text.search(/[^ ]|$/) >> 1);
      const name = from && file ? `${from} => ${text}` : text.slice(2 * depth);
      open = [...open.slice(0, depth), name];
      if (result) run.tests.push({ file: file || from!, path: open, result });
      if (result) open = open.slice(0, -1);
    }
  }
  return file || run.tests.length > 0 ? [...runs, run] : runs;
}

/** The files that a run names. */
export function filesOf({ tests, uncaught }: DenoRun): string[] {
  return [...new Set([...tests.map(({ file }) => file), ...uncaught].map(withoutLines))];
}

/** An example in a comment is named after its file and its lines. */
const withoutLines = (text: string) => text.replace(/[$#]\d+-\d+\.\w+$/, "");

/** What a run in `cwd` showed, or `undefined` if its lines do not add up to its own totals. */
export function readRun(job: RunnerJob, cwd: string, run: DenoRun): Findings | undefined {
  const pathOf = (printed: string) => inProject(job, resolve(cwd, withoutLines(printed))) ?? "";
  const passed = run.tests.filter(({ path, result }) => result === "ok" && path.length === 1);
  const sure = passed.filter(({ path }) => !path[0]!.includes(" ... "));
  if (run.totals && !(sure.length <= run.totals[0]! && run.totals[0]! <= passed.length)) return;

  const errors = run.errors.join("\n").split(/^ FAILURES $/m)[0]!
    .split(/^(?=.+(?: => \S+:\d+:\d+| \(uncaught error\))\nerror: )/m);
  const errorOf = (heading: string, file = "") => {
    const fitting = errors.filter((text) => text.startsWith(heading));
    const error = fitting.find((text) => text.includes(file.slice(1))) ?? fitting[0];
    const [said, ...frames] = error?.replace(/^.*\nerror: /, "").split(/^ {4}at /m) ?? [];
    const places = frames.flatMap((frame) => {
      const [, url, line] = /(file:\/\/.+):(\d+):\d+/.exec(frame) ?? [];
      const path = url && inProject(job, fileURLToPath(url));
      return path && !path.includes("node_modules/") ? `${path}:${line}` : [];
    });
    const own = places.find((place) => place.startsWith(`${pathOf(file)}:`));
    return {
      message: said && failureText(said.replace(/\n.*\n *\^+\s*$/, "")),
      place: own ?? places[0],
    };
  };

  const tests = run.tests.flatMap(({ file, path, result }): TestResult | [] => {
    if (!STATUS[result]) return [];
    const whole = path.join(" ... ");
    const parts = whole.split(" ... ").map((part) => withoutLines(part).replace(/^file:\/\//, ""));
    const test = {
      suite: pathOf(file),
      name: parts.join(" > "),
      title: parts.at(-1)!.replace(join(job.root, "/"), ""),
      file: pathOf(file),
      status: STATUS[result],
    };
    return result === "FAILED" ? { ...test, ...errorOf(`${whole} => `, file) } : test;
  });
  const findings: Findings = { tests: numbered(tests), unloaded: [] };
  for (const file of run.uncaught) {
    const message = errorOf(`${file} (uncaught error)`).message ?? "Uncaught error";
    if (run.tests.some((test) => test.file === file)) findings.otherFailure ??= message;
    else findings.unloaded.push({ suite: pathOf(file), message });
  }
  const cancelled = run.tests.find(({ result }) => !STATUS[result]);
  findings.endedEarly = cancelled ? pathOf(cancelled.file) : run.totals ? undefined : "deno test";
  return findings;
}

/** Why Deno ran no test at all, if it was for a module that it could not read or type-check. */
export function loadFailure(output: string): string | undefined {
  const text = plainLines(output).join("\n").split(/^Stack backtrace:/m)[0]!;
  const start = text.search(
    /^TS\d+ \[ERROR\]|^error: (.*SyntaxError|Module not found|The module's source|.*[Ii]mport )/m,
  );
  return start < 0 ? undefined : failureText(text.slice(start));
}
