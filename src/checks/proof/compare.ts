import { sha256 } from "../../lib/hash.ts";
import { clip, quoteList } from "../../lib/text/phrases.ts";
import { hashOfVersion } from "../base/file_version.ts";
import { type Findings, noFindings, type TestFinding } from "../engine/proof/comparison.ts";
import type { TestResult } from "../engine/proof/test_report.ts";
import { confirm } from "./control.ts";
import { isHollow } from "./hollow.ts";
import { followNewTests } from "./new_tests.ts";
import { followOldTests, type OldTest } from "./old_tests.ts";
import { NotCompared } from "./other_trees.ts";
import { fails, isRealTest, labelOf } from "./outcome.ts";
import type { Trial } from "./trial.ts";
import { isWeakening, type Verdict, verdictOn, WEAKENINGS } from "./verdict.ts";

const MAX_LINES = 12;
const LINE_CHARACTERS = 160;

/** The findings of a comparison, and whether any test is known to have run at the base. */
export interface Compared extends Findings {
  baseHadTests: boolean;
}

/** Judges a check's tests beside those of the base. It throws {@linkcode NotCompared} if it cannot. */
export async function compareWithBase(trial: Trial): Promise<Compared> {
  const { now, name, edits } = trial.setup;
  const followed = await followOldTests(trial);
  const onOldCode = await followNewTests(trial, followed);
  const verdicts = new Map(
    followed.tests.map((test) => [test, verdictOn(trial, test, onOldCode.get(test.nowId))]),
  );
  if (!await confirm(trial, followed, verdicts, onOldCode)) {
    if (trial.runsAll || !now.hasRunner) {
      throw new NotCompared("what passes here fails in a copy of the project");
    }
    trial.runsAll = true;
    return await compareWithBase(trial);
  }

  const findings = noFindings();
  for (const [test, verdict] of verdicts) {
    if (isWeakening(verdict)) findings.weakened.push(weakeningOf(trial, test, verdict));
    else if (verdict) findings[verdict].push(findingOf(trial, test, verdict));
  }
  const olds = new Map(followed.tests.map((test) => [test.nowId, test]));
  const wasAlwaysHollow = followed.tests.some((test) => isHollow(test.now) && !test.isHollowed);
  for (const [id, test] of followed.added) {
    if (isHollow(test) && !wasAlwaysHollow) continue;
    if (!olds.has(id) && test.status === "passed" && fails(onOldCode.get(id))) {
      findings.failToPass.push({ name: labelOf(test, name) });
    }
  }
  for (const [id, test] of now.failures()) {
    const old = olds.get(id);
    const isOld = old?.atBase === "failed" &&
      (!isRealTest(test) || edits.linesOf(old).length === 0);
    findings[isOld ? "alreadyFailing" : "broken"].push(failureOf(test, name));
  }
  const baseHadTests = followed.tests.some(({ old, atBase }) =>
    isRealTest(old) && atBase !== "absent"
  );
  return { ...findings, baseHadTests };
}

/** A failing test as a finding. */
export function failureOf(test: TestResult, check: string): TestFinding {
  const name = labelOf(test, check);
  // A command says only that something fails, so a yes covers only the failure that was read.
  const failure = isRealTest(test) ? "" : test.message?.replace(/[\d.]+/g, "");
  const key = sha256([check, name, failure].join("\n"));
  return { name, message: test.message || undefined, place: test.place, key };
}

function findingOf({ setup }: Trial, test: OldTest, verdict: Verdict): TestFinding {
  const { name: check, edits } = setup;
  const { old, now } = test;
  if (verdict === "failToPass") return { name: labelOf(now ?? old, check) };
  const lines = now && isRealTest(old) ? edits.linesOf(test).slice(0, MAX_LINES) : [];
  return {
    name: labelOf(old, check),
    place: now ? edits.placeOf(now, "now") : edits.placeOf(old, "old"),
    lines: lines.length > 0 ? lines.map((line) => clip(line, LINE_CHARACTERS)) : undefined,
  };
}

function weakeningOf(trial: Trial, test: OldTest, verdict: keyof typeof WEAKENINGS): TestFinding {
  const { name, check, edits, sides } = trial.setup;
  const finding = findingOf(trial, test, verdict);
  const own = isRealTest(test.old) ? edits.linesOf(test) : [];
  // A yes is for the test as it was shown or, where the cause is elsewhere, for those files.
  const causes = own.length > 0 ? [] : [...new Set([...sides.support, ...sides.testFiles])];
  const versions = causes.map((path) => hashOfVersion(edits.versionOf(path)));
  return {
    ...finding,
    message: WEAKENINGS[verdict] + (test.isHollowed ? `: ${test.now!.hollow}` : "") +
      (causes.length > 0 ? `; changed: ${quoteList(causes, 3)}` : ""),
    key: sha256(JSON.stringify([name, check.command, finding.name, verdict, own, versions])),
  };
}
