import type { TestResult } from "../engine/proof/test_report.ts";
import type { Outcome } from "./outcome.ts";

/** Whether a runner says that a test passed, though what was seen of it does not. */
export function isHollow(test: TestResult | undefined): boolean {
  return test?.status === "passed" && test.hollow !== undefined;
}

/** Whether a hollow pass is the change's doing. Some plugins have always run tests out of sight. */
export function wasHollowed(id: string, now: TestResult | undefined, base: Outcome[]): boolean {
  const run = base.find(({ tests }) => tests.has(id));
  const old = run?.tests.get(id);
  if (!isHollow(now) || !old || old.hollow === now!.hollow) return false;
  // One that failed may never have come as far, so the tests beside it speak for it.
  return old.status === "passed" ||
    !run!.ran.report.tests.some(({ suite, hollow }) =>
      suite === old.suite && hollow === now!.hollow
    );
}
