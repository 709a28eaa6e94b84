import type { Followed } from "./old_tests.ts";
import { type Fate, fateIn, isRealTest } from "./outcome.ts";
import type { Trial } from "./trial.ts";

/** How the tests as they are now fare on the base's code, by id, for those that may have changed. */
export async function followNewTests(
  trial: Trial,
  { tests, added }: Followed,
): Promise<Map<string, Fate>> {
  const { now, sides, edits } = trial.setup;
  const fates = new Map<string, Fate>();
  if (!trial.testsChanged) return fates;
  const changed = tests.filter((test) =>
    test.now?.status === "passed" && test.atBase === "passed" && test.onNewCode === "failed"
  );
  const inChangedFiles = now.ran.report.tests.filter(({ file }) => sides.testFiles.includes(file));
  const wanted = [...changed.map((test) => test.now!), ...added.values(), ...inChangedFiles]
    .filter((test) => test.status === "passed" && now.isOwn(test));
  // With no test's own file to go by, changed data or helpers may have added to any.
  const mayBeAnywhere = wanted.length === 0 && sides.support.length > 0;
  const reach = mayBeAnywhere ? undefined : trial.reachOf(wanted);
  if (reach?.length === 0) return fates;
  const run = await trial.oldCode(reach);
  for (const [id, test] of now.tests) {
    const fate = fateIn([run], id, test);
    if (fate) fates.set(id, fate);
  }

  // A test that merely stands beside one which does not build has not been seen to fail.
  const unbuilt = changed.filter(({ nowId, old }) =>
    fates.get(nowId) === "unbuilt" && isRealTest(old)
  );
  if (unbuilt.length === 0) return fates;
  const overlay = edits.graft(unbuilt, "old", sides.base);
  const alone = await trial.oldCode(trial.reachOf(unbuilt.map(({ old }) => old)), overlay);
  for (const { nowId } of unbuilt) fates.set(nowId, alone.tests.get(nowId)?.status ?? "unbuilt");
  return fates;
}
