import { isHollow } from "./hollow.ts";
import type { Followed, OldTest } from "./old_tests.ts";
import { fails, type Fate, isRealTest } from "./outcome.ts";
import type { Trial } from "./trial.ts";
import { isWeakening, type Verdict } from "./verdict.ts";

/**
 * Makes sure that what was seen in the copy comes from the trees and not from the copy, or from
 * chance. It withdraws the verdicts that do not hold, and says no if nothing can be told.
 */
export async function confirm(
  trial: Trial,
  { oldRun }: Followed,
  verdicts: Map<OldTest, Verdict>,
  onOldCode: Map<string, Fate>,
): Promise<boolean> {
  const { edits, now } = trial.setup;
  const isUnedited = (test: OldTest) => !isRealTest(test.old) || edits.linesOf(test).length === 0;
  const accused = [...verdicts].filter(([test, verdict]) =>
    isWeakening(verdict) && test.now && (verdict !== "silenced" || isUnedited(test))
  ).map(([test]) => test);
  if (accused.length === 0) return trial.copyWorks || await worksAtAll(trial, onOldCode);

  const reach = accused.every(({ old }) => isRealTest(old))
    ? trial.reachOf(accused.map((test) => test.now!))
    : oldRun?.files;
  const control = await trial.control(reach);
  for (const test of accused) {
    const again = control.tests.get(test.nowId);
    if (again?.status === test.now!.status && (!test.isHollowed || isHollow(again))) continue;
    // A command may fail for being given only some files, as one with a coverage threshold does.
    const isHarmless = now.isOwn(test.old) ? again?.status === "passed" : true;
    if (!isHarmless) return false;
    verdicts.set(test, undefined);
  }

  const byChance = accused.filter((test) => verdicts.get(test) === "loosened" && isUnedited(test));
  if (byChance.length === 0) return true;
  const again = await trial.oldTests(reach, { afresh: true });
  for (const test of byChance) {
    if (again.tests.get(test.id)?.status === "passed") verdicts.set(test, undefined);
  }
  return true;
}

/** Where nothing has passed in the copy, a failure on the old code proves nothing yet. */
async function worksAtAll(trial: Trial, onOldCode: Map<string, Fate>): Promise<boolean> {
  const { now } = trial.setup;
  const failed = [...now.tests].filter(([id, test]) =>
    test.status === "passed" && now.isOwn(test) && fails(onOldCode.get(id))
  );
  if (failed.length === 0) return true;
  const control = await trial.control(trial.reachOf(failed.map(([, test]) => test)));
  return failed.some(([id]) => control.tests.get(id)?.status === "passed");
}
