import type { Spared } from "../affected/engine/selection.ts";
import type { TestReport, TestResult, TestStatus } from "../engine/proof/test_report.ts";

/** How a command ended on one tree. */
export interface Ran {
  exitCode: number;
  timedOut: boolean;
  /** The end of what it printed. */
  output: string;
  report: TestReport;
  /** Whether its runners were asked to go on past failures. */
  carryOn: boolean;
}

/** What became of a test on one tree. `unbuilt` is for one that had no chance to run. */
export type Fate = TestStatus | "unbuilt" | "absent";

/** Stands for all of a command that is no test: the whole of it, if it has no known runner. */
export const COMMAND = "(command)";
const LOADING = "(loading)";
const MESSAGE_CHARACTERS = 600;

/** Whether a result is a test's, and not that of a command or of loading a suite. */
export function isRealTest({ name }: TestResult): boolean {
  return name !== COMMAND && name !== LOADING;
}

/** A test as a person names it. */
export function labelOf({ suite, name }: TestResult, check: string): string {
  if (name === COMMAND) return `check "${check}"`;
  return name === LOADING ? `${suite || "the suite"} (does not load)` : `${suite || "."} > ${name}`;
}

/** One run's results by test. A suite that does not load, and the command itself, count as tests. */
export class Outcome {
  readonly tests = new Map<string, TestResult>();
  readonly #suites = new Set<string>();
  readonly #namesakes = new Map<string, number>();

  /** `files` are those that it was asked to run, if not all, and `spared` their tests that it was not. */
  constructor(readonly ran: Ran, readonly files?: string[], private readonly spared: Spared = {}) {
    const { report, exitCode, timedOut, output } = ran;
    const stand = (suite: string, name: string, status: TestStatus, message?: string) =>
      this.#add({ suite, name, title: "", file: name === LOADING ? suite : "", status, message });
    for (const test of report.tests) this.#add(test);
    for (const { suite, message } of report.unloaded) stand(suite, LOADING, "failed", message);
    const isExplained = !report.carriedOn && this.failures().length > 0;
    const fails = timedOut || report.otherFailure || (exitCode !== 0 && !isExplained) ||
      (report.endedEarly && report.unloaded.length === 0 && !this.stoppedAtAFailure);
    const message = report.otherFailure ?? output.trim().slice(-MESSAGE_CHARACTERS).toWellFormed();
    // After a failed test nothing is known of the rest, unless the runner hid that failure.
    if (fails || exitCode === 0) stand("", COMMAND, fails ? "failed" : "passed", message);
  }

  /** The outcome of running no test. */
  static ofNothing(): Outcome {
    const report = { runners: [], tests: [], unloaded: [], carriedOn: false, leaked: [] };
    return new Outcome({ exitCode: 0, timedOut: false, output: "", report, carryOn: false }, []);
  }

  /** Whether any runner told of its tests. */
  get hasRunner(): boolean {
    return this.ran.report.runners.length > 0;
  }

  /** Whether a failure may have kept later tests, or the rest of the command, from running. */
  get isCutShort(): boolean {
    return this.hasRunner && this.ran.exitCode !== 0 && !this.ran.carryOn;
  }

  /** Whether it ended early only as runners do that give up after a failure. */
  get stoppedAtAFailure(): boolean {
    return this.isCutShort && this.count("failed") + this.ran.report.unloaded.length > 0;
  }

  /** Whether a result is judged as a test: a real one, or the command if that is all there is. */
  isOwn(test: TestResult): boolean {
    return isRealTest(test) || (test.name === COMMAND && !this.hasRunner);
  }

  /** The tests that failed, with their ids. */
  failures(): [string, TestResult][] {
    return [...this.tests].filter(([, { status }]) => status === "failed");
  }

  /** How many real tests ended so. */
  count(status: TestStatus): number {
    return this.ran.report.tests.filter((test) => test.status === status).length;
  }

  /** How its tests ended, if a runner told. */
  get counts() {
    if (!this.hasRunner) return undefined;
    const [passed, failed, skipped] = [
      this.count("passed"),
      this.count("failed"),
      this.count("skipped"),
    ];
    return { passed, failed, skipped };
  }

  /** Whether this run was meant to include a test. */
  covers({ file, suite, name }: TestResult): boolean {
    return !this.files || name === COMMAND || this.#suites.has(suite) || this.files.includes(file);
  }

  /** Whether a run of the affected tests chose this one. A manifest stands for its crate. */
  chose({ file, suite, name }: TestResult): boolean {
    // Python's file may be that of a base class.
    const place = suite.endsWith(".py") ? suite : file;
    const crate = `${suite.replace(/#.*/, "")}/Cargo.toml`.replace(/^\.?\//, "");
    const spared = this.spared[place] ?? [];
    return spared !== true && !spared.includes(name) &&
      (this.files ?? []).some((one) => one === place || one === crate);
  }

  /** What became of a test that is known from another run. */
  fateOf(id: string, test: TestResult): Fate {
    const own = this.tests.get(id)?.status;
    if (own) return own;
    if (test.name === LOADING) return this.hasRunner ? "passed" : "absent";
    const { unloaded, endedEarly } = this.ran.report;
    const isUnloaded = unloaded.some(({ suite }) =>
      suite === "" || test.suite === suite ||
      /^[/#]/.test(test.suite.startsWith(suite) ? test.suite.slice(suite.length) : "")
    );
    const neverStarted = !this.hasRunner && this.ran.exitCode !== 0;
    return isUnloaded || endedEarly || this.ran.timedOut || neverStarted || this.isCutShort
      ? "unbuilt"
      : "absent";
  }

  #add(test: TestResult): void {
    const id = `${test.suite}\n${test.name}`;
    const namesakes = this.#namesakes.get(id) ?? 0;
    this.#namesakes.set(id, namesakes + 1);
    this.#suites.add(test.suite);
    this.tests.set(`${id}\n${namesakes}`, test);
  }
}

/** What became of a test in the first of these runs that was meant to include it. */
export function fateIn(outcomes: Outcome[], id: string, test: TestResult): Fate | undefined {
  const covering = outcomes.filter((outcome) => outcome.covers(test));
  const own = covering.find(({ tests }) => tests.has(id)) ??
    covering.find(({ isCutShort }) => !isCutShort);
  return test.name === COMMAND && !own?.tests.has(id) ? undefined : own?.fateOf(id, test);
}

/** Whether a test failed, or had no chance to pass. */
export function fails(fate: Fate | undefined): boolean {
  return fate === "failed" || fate === "unbuilt";
}
