import { join } from "node:path";
import type { TestReport } from "../../engine/proof/test_report.ts";
import type { RunnerJob } from "../runner.ts";
import type { HookJob } from "./hooks.ts";
import { type JournaledTest, resultsIn } from "./results.ts";

/** One line of a journal, with absolute paths. Each has one of these fields, or the first three. */
interface JournalEvent {
  /** The first line names the runner. A process that only tells of leaks has none. */
  runner?: string | null;
  /** What ended early, if the journal is never ended: the runner or a file. */
  label?: string;
  /** On the system's monotonic clock. */
  started?: number;
  test?: JournaledTest;
  /** As in a test, for all those of this journal. */
  disarmed?: string[];
  unloaded?: { suite: string; message: string };
  endedEarly?: string;
  otherFailure?: string;
  leaked?: string;
  /** The runner's exit code shows its tests' failures, even with `carryOn`. */
  showedFailures?: true;
  ended?: true;
  exitCode?: number;
}

/** Adds up the journals of a job's processes. `undefined` if none kept one. */
export function readJournals(hookJob: HookJob, job: RunnerJob): TestReport | undefined {
  const journals = [...Deno.readDirSync(hookJob.journals)]
    .map(({ name }) => readJournal(join(hookJob.journals, name)))
    .filter((journal) => journal.length > 0)
    .sort((a, b) => a[0]!.started! - b[0]!.started!);
  if (journals.length === 0) return undefined;

  const all = <Field extends keyof JournalEvent>(field: Field) =>
    journals.flat().map((event) => event[field]).filter((value) => value != null);
  const { pathOf, textOf, resultOf } = resultsIn(hookJob, job);
  const unloaded = new Map(all("unloaded").map(({ suite, message }) => [pathOf(suite), message]));
  // A file's journal starts after its runner's, and says more.
  const unended = journals.findLast((journal) => !journal.some(({ ended }) => ended));
  const endedEarly = unended?.[0]?.label ?? all("endedEarly")[0];
  const carriedOn = job.carryOn && all("showedFailures").length === 0;
  const otherFailure = all("otherFailure")[0] ??
    (endedEarly ? undefined : unexplainedExit(journals, carriedOn));
  return {
    runners: [...new Set(all("runner"))],
    // Files that run side by side end in any order.
    tests: journals.flatMap(testsIn).map(resultOf).sort((a, b) =>
      Number(a.suite > b.suite) - Number(a.suite < b.suite)
    ),
    unloaded: [...unloaded].map(([suite, message]) => ({ suite, message: textOf(message) })),
    endedEarly: endedEarly && pathOf(endedEarly),
    otherFailure: otherFailure === undefined
      ? undefined
      : textOf(otherFailure) || "An error without a message",
    carriedOn,
    leaked: [...new Set(all("leaked").map(pathOf))].sort(),
  };
}

function testsIn(journal: JournalEvent[]): JournaledTest[] {
  const disarmed = journal.find(({ disarmed }) => disarmed)?.disarmed;
  return journal.flatMap(({ test }) => test ? { disarmed, ...test } : []);
}

function readJournal(path: string): JournalEvent[] {
  // What follows the last line break was cut short by a kill.
  return Deno.readTextFileSync(path).split("\n").slice(0, -1).map((line) => JSON.parse(line));
}

/** Names a runner that failed though none of its tests did, or though their failures were hidden. */
function unexplainedExit(journals: JournalEvent[][], carriedOn: boolean): string | undefined {
  for (const [runner, own] of Map.groupBy(journals, (journal) => journal[0]!.runner)) {
    const events = own.flat();
    const exitCode = events.find(({ exitCode }) => exitCode)?.exitCode;
    const testsFailed = events.some(({ test, unloaded }) => unloaded || test?.status === "failed");
    if (exitCode && (carriedOn || !testsFailed)) return `${runner} exited with code ${exitCode}`;
  }
}
