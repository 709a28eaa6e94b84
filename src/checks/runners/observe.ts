import type { TestReport } from "../engine/proof/test_report.ts";
import { NATIVE_RUNNERS } from "./native_runners.ts";
import type { Observer, RunnerJob } from "./runner.ts";
import { SCRIPT_RUNNERS } from "./script_runners.ts";

/** Has every runner that a job may start tell of its tests, and adds up what they say. */
export function observe(job: RunnerJob): Required<Observer> & { report(): Promise<TestReport> } {
  const observers = [...SCRIPT_RUNNERS, ...NATIVE_RUNNERS].flatMap((runner) => runner(job) ?? []);
  return {
    onOutput: (text, stream) => observers.forEach((observer) => observer.onOutput?.(text, stream)),
    async report() {
      const reports = (await Promise.all(observers.map((observer) => observer.report())))
        .filter((report) => report !== undefined);
      return {
        runners: reports.flatMap(({ runners }) => runners),
        tests: reports.flatMap(({ tests }) => tests),
        unloaded: reports.flatMap(({ unloaded }) => unloaded),
        endedEarly: reports.find(({ endedEarly }) => endedEarly)?.endedEarly,
        otherFailure: reports.find(({ otherFailure }) => otherFailure)?.otherFailure,
        carriedOn: reports.length > 0 && reports.every(({ carriedOn }) => carriedOn),
        leaked: reports.flatMap(({ leaked }) => leaked),
      };
    },
  };
}
