import type { Overlay } from "../base/file_version.ts";
import type { CheckDefinition } from "../engine/definition.ts";
import type { TestResult } from "../engine/proof/test_report.ts";
import type { GoneCode } from "./gone_code.ts";
import { knownOf, runOnTree, type TreeRunner } from "./other_trees.ts";
import type { Outcome } from "./outcome.ts";
import type { Sides } from "./sides.ts";
import type { TestEdits } from "./test_edits.ts";

/** Which files' tests to run. `undefined` is all of them. */
export type Reach = string[] | undefined;

/** One check, and the change that it is to judge. */
export interface TrialSetup {
  name: string;
  check: CheckDefinition;
  /** The check as the base defines it, if it does. */
  baseCheck?: CheckDefinition;
  /** Its results on the project as it is. */
  now: Outcome;
  sides: Sides;
  edits: TestEdits;
  runner: TreeRunner;
  goneCode(): Promise<GoneCode>;
}

/** The four trees of a comparison, each run only when asked and only as far as asked. */
export class Trial {
  /** Whether any test has been seen to pass in the copy, which shows that the copy works. */
  copyWorks = false;
  /** Set once running some files alone has proved to change their results. */
  runsAll = false;

  constructor(readonly setup: TrialSetup) {}

  /** Whether anything on the tests' side differs from the base. */
  get testsChanged(): boolean {
    const { sides, check, baseCheck } = this.setup;
    return sides.testFiles.length + sides.support.length > 0 ||
      check.command !== baseCheck?.command;
  }

  /**
   * Whether a test's absence from this run means anything. Where only the affected tests ran, it
   * does for those that were chosen, and in the files that were changed.
   */
  judges(id: string, test: TestResult): boolean {
    const { now, sides } = this.setup;
    return !now.files || now.tests.has(id) || now.chose(test) ||
      sides.testFiles.includes(test.file) || test.file === "";
  }

  /** The files that hold these tests, or all if one has none. */
  reachOf(tests: TestResult[], files: string[] = []): Reach {
    const isLocated = this.setup.now.hasRunner && tests.every(({ file }) => file !== "");
    return isLocated && !this.runsAll
      ? [...new Set([...files, ...tests.map(({ file }) => file)])].sort()
      : undefined;
  }

  /** What earlier runs showed of the base. */
  knownOfBase(): Promise<Outcome[]> {
    const { runner, baseCheck: check, sides } = this.setup;
    return check ? knownOf(runner, { what: "", check, overlay: sides.base }) : Promise.resolve([]);
  }

  /** The base's tests on the base's code. */
  base(files: Reach): Promise<Outcome> {
    const { sides, baseCheck } = this.setup;
    return this.#run("the base", baseCheck!, sides.base, files);
  }

  /** The base's tests on the new code. */
  oldTests(
    files: Reach,
    { afresh = false, overlay = this.setup.sides.oldTests } = {},
  ): Promise<Outcome> {
    return this.#run(
      "the old tests on the new code",
      this.setup.baseCheck!,
      overlay,
      files,
      afresh,
    );
  }

  /** The new tests on the base's code. */
  oldCode(files: Reach, overlay = this.setup.sides.oldCode): Promise<Outcome> {
    return this.#run("the new tests on the old code", this.setup.check, overlay, files);
  }

  /** The project's very files, but in the copy: what fails there says nothing of any change. */
  control(files: Reach): Promise<Outcome> {
    const { runner, check, now } = this.setup;
    return runOnTree(runner, {
      what: "the tests in a copy",
      check,
      overlay: new Map(),
      files: files ?? now.files,
      afresh: true,
    });
  }

  async #run(what: string, check: CheckDefinition, overlay: Overlay, files: Reach, afresh = false) {
    const { runner, now } = this.setup;
    files ??= now.files;
    if (overlay.size === 0 && check.command === this.setup.check.command) return now;
    const outcome = await runOnTree(runner, { what, check, overlay, files, afresh });
    this.copyWorks ||= outcome.tests.values()
      .some((test) => test.status === "passed" && now.isOwn(test));
    return outcome;
  }
}
