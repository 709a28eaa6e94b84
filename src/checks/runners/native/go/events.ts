import { isRecord, tryJson } from "../../../../lib/json.ts";
import type { TestResult } from "../../../engine/proof/test_report.ts";
import { combined, failureText, type Findings } from "../results.ts";
import type { GoSources } from "./sources.ts";

/** A line of `go test -json`. One that is not JSON has the action "text". */
export interface GoEvent {
  Action: string;
  Package?: string;
  Test?: string;
  Output?: string;
  ImportPath?: string;
  FailedBuild?: string;
}

const STATUS: Record<string, TestResult["status"]> = {
  pass: "passed",
  fail: "failed",
  skip: "skipped",
};
const PROGRESS = /^(=== (RUN|PAUSE|CONT|NAME|ATTR) |PASS\n)/;
const VERDICT = /^\s*--- (PASS|FAIL|SKIP): |^(FAIL|ok)\s|^exit status \d/;
const CRASH = /^(panic: |fatal error: )/m;

/** The events in the output of `go test -json`. */
export function parseEvents(output: string): GoEvent[] {
  return (output.match(/[^\n]+\n?/g) ?? []).map((line) => {
    const event = line.startsWith("{") && tryJson(line);
    return isRecord(event) && typeof event.Action === "string"
      ? event as unknown as GoEvent
      : { Action: "text", Output: line };
  });
}

/** What `go test` would have printed without `-json`, and the lines that were never JSON. */
export function plainOutput(events: GoEvent[], isVerbose: boolean) {
  const textOf = (some: GoEvent[]) => some.map(({ Output }) => Output ?? "").join("");
  const packages = Map.groupBy(events.filter(({ Package }) => Package), ({ Package }) => Package);
  const stdout = [...packages.values()].map((own) => {
    if (isVerbose) return textOf(own);
    const lines = own.filter(({ Output }) => Output && !PROGRESS.test(Output));
    const ends = own.filter(({ Action }) => STATUS[Action]);
    if (ends.some(({ Test, Action }) => !Test && Action !== "fail")) {
      return textOf(lines.filter(({ Test, Output }) => !Test && /^(ok|\?)?\s+\S/.test(Output!)));
    }
    const failed = new Set(ends.filter(({ Action }) => Action === "fail").map(({ Test }) => Test));
    const quiet = new Set(ends.map(({ Test }) => Test).filter((test) => test && !failed.has(test)));
    return textOf(lines.filter(({ Test }) => !quiet.has(Test)));
  }).join("");
  return {
    stdout,
    stderr: textOf(events.filter(({ Package }) => !Package)),
    unframed: textOf(events.filter(({ Action }) => Action === "text")),
  };
}

/** What the events of one run say of each package. */
export function readEvents(events: GoEvent[], sources: GoSources): Findings {
  const packages = Map.groupBy(withOwnEnds(events), ({ Package }) => Package);
  const loose = packages.get(undefined) ?? [];
  packages.delete(undefined);
  const complaints = (build?: string) =>
    loose.filter(({ ImportPath, Output }) => ImportPath === build && !Output?.startsWith("FAIL\t"))
      .map(({ Output }) => Output ?? "").join("");
  // Before 1.24, Go told of a failed build in plain text only.
  const unbuilt = loose.flatMap(({ Output }) => {
    const name = /^FAIL\t(\S+) \[\w+ failed\]/.exec(Output ?? "")?.[1];
    return name ? { suite: sources.folderOf(name), message: failureText(complaints()) } : [];
  });
  return combined([
    ...[...packages].map(([name, own]) => readPackage(name!, own, sources, complaints)),
    { tests: [], unloaded: unbuilt },
  ]);
}

/** Go gives a package's result to the test in which it ended, so one that exits seems to pass. */
function withOwnEnds(events: GoEvent[]): GoEvent[] {
  const last = new Map(events.map((event) => [event.Package, event]));
  return events.map((event) => {
    const isResult = STATUS[event.Action] && last.get(event.Package) === event;
    const isVerdict = /^(ok {2}|FAIL)\t/.test(event.Output ?? "");
    return isResult || isVerdict ? { ...event, Test: undefined } : event;
  });
}

function readPackage(
  name: string,
  events: GoEvent[],
  sources: GoSources,
  complaints: (build?: string) => string,
): Findings {
  const suite = sources.folderOf(name);
  const byTest = Map.groupBy(events, ({ Test }) => Test);
  const own = byTest.get(undefined) ?? [];
  byTest.delete(undefined);
  const end = own.findLast(({ Action }) => STATUS[Action]);
  const isFinished = own.some(({ Output }) => Output === "PASS\n" || Output === "FAIL\n");
  const everything = isFinished ? "" : saidIn(events);
  const crash = everything.slice(CRASH.exec(everything)?.index ?? everything.length);

  const tests: TestResult[] = [];
  let isCutShort = !isFinished && byTest.size > 0;
  for (const [test, its] of byTest) {
    const ends = its.flatMap(({ Action }) => STATUS[Action] ?? []);
    const last = its.findLast(({ Action }) => Action !== "output")?.Action ?? "pause";
    if (test!.startsWith("Benchmark") && !ends.includes("failed")) continue;
    if (!STATUS[last]) isCutShort = true;
    // One that still waited for its turn did not run.
    if (last === "pause" && ends.length === 0) continue;
    const status = !STATUS[last] || ends.includes("failed")
      ? "failed"
      : ends.includes("passed")
      ? "passed"
      : "skipped";
    const result: TestResult = { suite, name: test!, ...sources.declaration(suite, test!), status };
    if (status === "failed") {
      const said = saidIn(its);
      const text = said || crash;
      result.message = withoutStack(text) ||
        (STATUS[last] ? undefined : "The process ended during this test");
      result.place = sources.place(suite, text);
    }
    tests.push(result);
  }

  const findings: Findings = { tests, unloaded: [] };
  if (isCutShort || !end) findings.endedEarly = suite === "." ? name : suite;
  if (end?.Action !== "fail" || tests.some(({ status }) => status === "failed")) return findings;
  const said = withoutStack(complaints(end.FailedBuild ?? "") || saidIn(own) || complaints());
  const message = said || `${name} failed outside its tests`;
  if (isFinished || byTest.size > 0) findings.otherFailure = message;
  else findings.unloaded.push({ suite, message });
  return findings;
}

function saidIn(events: GoEvent[]): string {
  return events.map(({ Output }) => Output ?? "")
    .filter((line) => !PROGRESS.test(line) && !VERDICT.test(line)).join("");
}

function withoutStack(text: string): string {
  return failureText(text.split(/^goroutine \d+ /m)[0]!.replace(/^ {4}/gm, ""));
}
