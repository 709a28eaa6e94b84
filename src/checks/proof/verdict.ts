import type { OldTest } from "./old_tests.ts";
import { COMMAND, fails, type Fate, isRealTest } from "./outcome.ts";
import type { Trial } from "./trial.ts";

/** The ways in which a test is weakened, as a person is told them. */
export const WEAKENINGS = {
  silenced: "it ran at the base, and no longer runs or counts",
  stillFails: "it failed at the base, and its old form still fails",
  deleted: "it was deleted, and fails on the new code",
  loosened: "its old form fails on the new code, and its new form passes on the old code too",
} as const;

/** What there is to say of one of the base's tests. Of most there is nothing. */
export type Verdict =
  | keyof typeof WEAKENINGS
  | "failToPass"
  | "changedExpectations"
  | "removed"
  | undefined;

/** Whether a verdict waits for a person. */
export function isWeakening(verdict: Verdict): verdict is keyof typeof WEAKENINGS {
  return verdict !== undefined && verdict in WEAKENINGS;
}

/** The table of docs/proof.md, for a test that does not fail now. `newForm` is on the old code. */
export function verdictOn(trial: Trial, test: OldTest, newForm: Fate | undefined): Verdict {
  const { edits, now: outcome } = trial.setup;
  const { old, now, atBase, onNewCode, testsGoneCode } = test;
  const fate = now?.status ?? outcome.fateOf(test.id, old);
  if (fails(fate)) return undefined;
  if (!outcome.isOwn(old)) return verdictOnStandIn(trial, test, newForm);

  if (atBase === "skipped" || atBase === "absent") {
    return fate === "passed" && newForm === "failed" ? "failToPass" : undefined;
  }
  if (test.isHollowed) return "silenced";
  if (fate === "skipped") {
    return atBase === "unbuilt" && onNewCode === "skipped" ? undefined : "silenced";
  }
  if (!now && isRealTest(old) && edits.isStillWritten(old, outcome.ran.report.tests)) {
    return "silenced";
  }
  if (fails(atBase)) {
    if (onNewCode !== "passed") {
      const isUpgrade = now && newForm === "failed" && trial.setup.sides.replacesPackages;
      return isUpgrade ? "changedExpectations" : "stillFails";
    }
    return now ? "failToPass" : "removed";
  }
  if (!now) return onNewCode === "failed" && !testsGoneCode ? "deleted" : "removed";
  if (onNewCode === "failed") {
    return fails(newForm) || testsGoneCode ? "changedExpectations" : "loosened";
  }
  const isEdited = edits.linesOf(test).length > 0;
  if (onNewCode === "unbuilt") return isEdited ? "changedExpectations" : undefined;
  return newForm === "failed" || (newForm === "unbuilt" && isEdited) ? "failToPass" : undefined;
}

/** For a suite's loading, or what a command does beside running tests. */
function verdictOnStandIn({ setup }: Trial, test: OldTest, newForm: Fate | undefined): Verdict {
  const { old, now, atBase, onNewCode, testsGoneCode } = test;
  if (onNewCode !== "failed" || (old.name === COMMAND && !now)) return undefined;
  if (atBase === "failed") return "stillFails";
  const lostAStep = old.name === COMMAND && setup.sides.changesScripts && newForm !== "failed";
  return lostAStep && !testsGoneCode ? "loosened" : undefined;
}
