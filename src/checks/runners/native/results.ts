import { stripVTControlCharacters } from "node:util";
import { clip } from "../../../lib/text/phrases.ts";
import type { TestReport, TestResult } from "../../engine/proof/test_report.ts";
import type { Observer, RunnerJob } from "../runner.ts";
import { type Answer, type Call, intercept, type Shim } from "./shim.ts";

const MESSAGE_CHARACTERS = 2_000;
const WEIGHT = { skipped: 0, passed: 1, failed: 2 };

/** What one run of a runner showed. */
export type Findings = Pick<TestReport, "tests" | "unloaded" | "endedEarly" | "otherFailure"> & {
  leaked?: string[];
};

/** A runner's words for a failure, bounded and without colours. */
export function failureText(text: string): string {
  return clip(stripVTControlCharacters(text).trim(), MESSAGE_CHARACTERS);
}

/** Output as lines, without colours. */
export function plainLines(output: string): string[] {
  return stripVTControlCharacters(output).split(/\r?\n/);
}

const keyOf = ({ suite, name }: TestResult) => `${suite}\0${name}`;

/** Tells apart different tests of one run that share a name, by their order. */
export function numbered(tests: TestResult[]): TestResult[] {
  const seen = new Map<string, number>();
  return tests.map((test) => {
    const turn = (seen.get(keyOf(test)) ?? 0) + 1;
    seen.set(keyOf(test), turn);
    return turn === 1 ? test : { ...test, name: `${test.name} (${turn})` };
  });
}

/** Adds up runs. A test that ran more than once has failed if it ever did. */
export function combined(runs: Findings[]): Findings {
  const tests = new Map<string, TestResult>();
  for (const test of runs.flatMap(({ tests }) => tests)) {
    const earlier = tests.get(keyOf(test));
    if (!earlier || WEIGHT[test.status] > WEIGHT[earlier.status]) tests.set(keyOf(test), test);
  }
  const unloaded = runs.flatMap(({ unloaded }) => unloaded);
  return {
    tests: [...tests.values()],
    unloaded: [...new Map(unloaded.map((suite) => [suite.suite, suite])).values()],
    endedEarly: runs.find(({ endedEarly }) => endedEarly)?.endedEarly,
    otherFailure: runs.find(({ otherFailure }) => otherFailure)?.otherFailure,
    leaked: [...new Set(runs.flatMap(({ leaked }) => leaked ?? []))],
  };
}

/** A runner's report on its runs, or `undefined` if there were none. */
export function reportOf(
  job: RunnerJob,
  runner: string,
  runs: Findings[],
  carriedOn: boolean,
): TestReport | undefined {
  if (runs.length === 0) return undefined;
  // A test may be named after a file by its whole path, which differs in a copy.
  const [real, given] = [Deno.realPathSync(job.root), job.root];
  const stable = (text: string) => text.replaceAll(real, ".").replaceAll(given, ".");
  const { leaked = [], ...all } = combined(runs.map((run) => ({
    ...run,
    tests: run.tests.map((test) => ({ ...test, name: stable(test.name) })),
  })));
  return { runners: [runner], ...all, leaked, carriedOn };
}

/** Whether a test or a suite failed. */
export function hasFailures({ tests, unloaded }: Findings): boolean {
  return unloaded.length > 0 || tests.some(({ status }) => status === "failed");
}

/** A runner that is observed through a shim. */
export interface ShimmedRunner extends Omit<Shim, "answer"> {
  runner: string;
  /** Runs a call's tests. Without `findings`, the call was not one that runs tests. */
  run(call: Call): Promise<{ exitCode: number; findings?: Findings } | string[]>;
}

/** Observes a runner's calls, and ends each as `carryOn` asks. */
export function throughShim(job: RunnerJob, { runner, run, ...shim }: ShimmedRunner) {
  const runs: Findings[] = [];
  const service = intercept(job, {
    ...shim,
    async answer(call): Promise<Answer> {
      const ended = await run(call);
      if (Array.isArray(ended)) return ended;
      const { exitCode, findings } = ended;
      if (!findings) return exitCode;
      const wasKilled = exitCode > 128;
      if (wasKilled) findings.endedEarly ??= runner;
      else if (exitCode !== 0 && !hasFailures(findings)) {
        findings.otherFailure ??= `${runner} ended with code ${exitCode}`;
      }
      runs.push(findings);
      return job.carryOn && !wasKilled && !findings.otherFailure ? 0 : exitCode;
    },
  });
  return service && {
    path: service.path,
    runs,
    async report() {
      await service.finish();
      return reportOf(job, runner, runs, job.carryOn);
    },
  } satisfies Observer & Record<string, unknown>;
}
