import type { TestResult } from "../engine/proof/test_report.ts";
import { namesGoneCode } from "./gone_code.ts";
import { isHollow, wasHollowed } from "./hollow.ts";
import { COMMAND, type Fate, fateIn, isRealTest, type Outcome } from "./outcome.ts";
import type { Reach, Trial } from "./trial.ts";

/** In these languages a new file can silence the tests of the files beside it. */
const BUILT_TOGETHER = /\.(?:go|rs)$/;
const NO_SCRIPT = /missing script|no test specified|no rule to make target/i;

/** A test of the base, followed through the change. */
export interface OldTest {
  id: string;
  old: TestResult;
  /** What stands for it now, by the same name or another. */
  now?: TestResult;
  nowId: string;
  /** Where the base was not run, it is taken to have fared as it does on the new code. */
  atBase: Fate;
  /** Its old form on the new code. */
  onNewCode: Fate;
  /** Whether it now passes only by its runner's word, as it did not at the base. */
  isHollowed?: boolean;
  /** Whether what it lost, or its failure, names code that the change took out. */
  testsGoneCode?: boolean;
}

/** The base's tests that were in any doubt, and the tests that are new. */
export interface Followed {
  tests: OldTest[];
  added: Map<string, TestResult>;
  /** The run of the old tests on the new code, if there was one. */
  oldRun?: Outcome;
}

/** Runs the base's tests on the new code and on their own, as far as there is doubt of them. */
export async function followOldTests(trial: Trial): Promise<Followed> {
  const { now, sides, baseCheck } = trial.setup;
  if (!baseCheck) {
    return { tests: [], added: new Map([...now.tests].filter(([, test]) => now.isOwn(test))) };
  }
  const known = await trial.knownOfBase();
  const reach = reachOfEdits(trial, known);
  const oldRun = reach?.length === 0 ? undefined : await trial.oldTests(reach);
  const baseReach = reachOfDoubts(trial, oldRun, known);
  const baseRuns = baseReach?.length === 0 ? known : [await trial.base(baseReach), ...known];
  const oldRuns = oldRun ? [oldRun] : [];

  const olds = new Map(
    [...baseRuns, ...oldRuns].flatMap(({ tests }) => [...tests]).filter(([id, test]) =>
      trial.judges(id, test)
    ),
  );
  const isNew = (id: string, test: TestResult) =>
    isRealTest(test) && !olds.has(id) &&
    (sides.testFiles.includes(test.file) || fateIn([...oldRuns, ...baseRuns], id, test));
  const added = new Map([...now.tests].filter(([id, test]) => isNew(id, test)));
  const tests = [...olds].map(([id, old]): OldTest => {
    const onNewCode = fateIn(oldRuns, id, old) ?? now.fateOf(id, old);
    const atBase = fateIn(baseRuns, id, old) ?? onNewCode;
    return { id, old, now: now.tests.get(id), nowId: id, atBase, onNewCode };
  }).filter(({ old }) => old.name !== COMMAND || !oldRun || !hadNoTestsYet(trial, oldRun));
  pairRenamed(trial, tests, added);
  for (const test of tests) test.isHollowed = wasHollowed(test.id, test.now, baseRuns);
  if (oldRun) {
    await markGoneCode(trial, tests, oldRun);
    await isolateUnbuilt(trial, tests);
  }
  return { tests, added, oldRun };
}

/** The files whose old tests must be run on the new code. */
function reachOfEdits(trial: Trial, known: Outcome[]): Reach {
  const { sides, edits, check, baseCheck, runner, now } = trial.setup;
  if (!trial.testsChanged) return [];
  if (sides.support.length > 0 || check.command !== baseCheck?.command) return undefined;
  // One file's test may have been made to pass from another, so what failed before is run too.
  const failedBefore = [...known, runner.kept.latest("failing")]
    .flatMap((outcome) => outcome?.failures() ?? [])
    .filter(([id]) => now.tests.get(id)?.status === "passed")
    .map(([, test]) => test).filter((test) => isRealTest(test) && !edits.touchesFileOf(test));
  return trial.reachOf(
    failedBefore,
    sides.testFiles.filter((path) => sides.oldTests.get(path) || BUILT_TOGETHER.test(path)),
  );
}

/** The files of the tests of which only the base can say whether they were always so. */
function reachOfDoubts(trial: Trial, oldRun: Outcome | undefined, known: Outcome[]): Reach {
  const { now, sides, runner } = trial.setup;
  const sound = runner.kept.latest("sound");
  const hasLostItsTests = !now.files && now.ran.exitCode === 0 &&
    now.ran.report.tests.length === 0 &&
    (now.hasRunner || sound?.hasRunner);
  if (hasLostItsTests || now.failures().some(([, test]) => !isRealTest(test))) return undefined;

  const skipped = [...now.tests].filter(([id, test]) =>
    test.status === "skipped" && sound?.tests.get(id)?.status !== "skipped"
  );
  const vanished = [...sound?.tests ?? []].filter(([id, test]) =>
    isRealTest(test) && test.status !== "skipped" && now.fateOf(id, test) === "absent" &&
    trial.judges(id, test)
  );
  const unexplained = [...skipped, ...vanished].filter(([id, test]) =>
    !fateIn(known, id, test) && (!oldRun?.covers(test) || oldRun.fateOf(id, test) !== "passed")
  );
  const hollow = [...now.tests].filter(([id, test]) =>
    isHollow(test) && sound?.tests.get(id)?.hollow !== test.hollow && !fateIn(known, id, test)
  );
  const doubts = [...unexplained, ...hollow, ...now.failures(), ...oldRun?.failures() ?? []]
    .map(([, test]) => test)
    .filter(({ file }) => !sides.base.has(file) || sides.base.get(file));
  const failsAsAWhole = doubts.some((test) => !isRealTest(test));
  if (failsAsAWhole && !oldRun?.files) return undefined;
  return doubts.length === 0
    ? []
    : trial.reachOf(doubts.filter(isRealTest), failsAsAWhole ? oldRun?.files : []);
}

/** Whether the old command fails, or does nothing, only because there were no tests to run. */
function hadNoTestsYet({ setup: { sides } }: Trial, oldRun: Outcome): boolean {
  const { report: { tests, unloaded }, output } = oldRun.ran;
  return tests.length + unloaded.length === 0 &&
    !sides.testFiles.some((path) => sides.oldTests.get(path)) &&
    (oldRun.hasRunner || sides.gainedScript || NO_SCRIPT.test(output));
}

/** Finds what became of the tests that no longer run under their names. */
function pairRenamed(trial: Trial, tests: OldTest[], added: Map<string, TestResult>): void {
  const { edits, now } = trial.setup;
  const free = new Map([...added].map(([id, test]) => [test, id]));
  const lost = tests.filter(({ id, old }) => isRealTest(old) && now.fateOf(id, old) === "absent");
  const successors = edits.successorsOf(lost.map(({ old }) => old), [...free.keys()]);
  for (const test of lost) {
    test.now = successors.get(test.old);
    if (test.now) test.nowId = free.get(test.now)!;
  }
}

async function markGoneCode({ setup }: Trial, tests: OldTest[], oldRun: Outcome): Promise<void> {
  const failing = tests.filter((test) => test.atBase === "passed" && test.onNewCode !== "passed");
  for (const test of failing) {
    const { id, old, now } = test;
    const lost = isRealTest(old) ? setup.edits.linesOf(test).filter((line) => line[0] === "-") : [];
    const loading = oldRun.ran.report.unloaded.find(({ suite }) => suite === old.suite)?.message;
    // A file that cannot load speaks for its tests only if it went with them.
    const failure = oldRun.tests.get(id)?.message ??
      (now || setup.edits.versionOf(old.file) ? "" : loading);
    test.testsGoneCode = namesGoneCode(await setup.goneCode(), lost.join("\n"), failure ?? "");
  }
}

/** Gives the edited and deleted tests of a suite that no longer builds a run of their own. */
async function isolateUnbuilt(trial: Trial, tests: OldTest[]): Promise<void> {
  const { edits } = trial.setup;
  const unbuilt = tests.filter((test) =>
    test.atBase === "passed" && test.onNewCode === "unbuilt" && !test.testsGoneCode &&
    isRealTest(test.old) && edits.linesOf(test).length > 0
  );
  const overlay = edits.graft(unbuilt, "now", new Map());
  if (overlay.size === 0) return;
  const alone = await trial.oldTests(trial.reachOf(unbuilt.map(({ old }) => old)), { overlay });
  for (const test of unbuilt) test.onNewCode = alone.tests.get(test.id)?.status ?? "unbuilt";
}
