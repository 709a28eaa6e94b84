import type { Project } from "../../core/project/project.ts";
import { sha256 } from "../../lib/hash.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import { hashOfVersion } from "../base/file_version.ts";
import type { CheckDefinition } from "../engine/definition.ts";
import { type Comparison, noFindings, type TestFinding } from "../engine/proof/comparison.ts";
import type { Change } from "./change.ts";
import { type Compared, compareWithBase, failureOf } from "./compare.ts";
import { KeptResults } from "./kept_results.ts";
import { NotCompared } from "./other_trees.ts";
import { labelOf, type Outcome } from "./outcome.ts";
import { Trial } from "./trial.ts";

/** A check that has just run on the project, and what it is to be compared with. */
export interface ProofRequest {
  name: string;
  check: CheckDefinition;
  tree: string;
  now: Outcome;
  /** Its runs on the same bytes just before that one. */
  tries: Outcome[];
  durationMs: number;
  /** Absent where there is no base. */
  change?: Change;
  /** Whether a person has approved the check's command and scripts as they are now. */
  approved: boolean;
  signal?: AbortSignal;
  progress?(message: string): void;
}

/** Says what a check's tests show, running on other trees only what is in doubt. */
export async function prove(project: Project, request: ProofRequest): Promise<Comparison> {
  const { name, check, tree, now, tries, change } = request;
  const kept = new KeptResults(project, name);
  const flaky = flakyAmong([...tries, ...kept.of(tree, check.command)], now, name);
  // Affected tests may be only some of a file's, so they stand for no other run.
  if (!now.files) kept.add(tree, check.command, now);
  const { baseHadTests, ...findings } = change
    ? await compare(project, request, change, kept)
    : uncompared(request, "there is no commit or run to compare with");
  if (now.failures().length > 0) kept.setLatest("failing", now);
  // Tests that are listed as lost are a person's to judge: they may have moved to another runner.
  const fault = faultOf(now, baseHadTests && findings.weakened.length === 0);
  const isSound = !fault && !now.files && !now.isCutShort &&
    await project.engine.checks.areAccepted(findings.weakened);
  if (isSound) kept.setLatest("sound", now);
  return {
    ...findings,
    flaky,
    counts: now.counts,
    fault,
    unchanged: change?.files.length === 0 || undefined,
    cutShort: now.isCutShort || undefined,
  };
}

async function compare(
  project: Project,
  request: ProofRequest,
  change: Change,
  kept: KeptResults,
): Promise<Compared & Pick<Comparison, "notCompared">> {
  const { name, check, now, approved } = request;
  const baseChecks = approved ? undefined : await change.baseChecks();
  const baseCheck = !baseChecks ? check : baseChecks[name] ??
    Object.values(baseChecks).find(({ command }) => command === check.command);
  const sides = change.sidesFor(name, [check, baseCheck ?? check], now, approved);
  const runner = { ...request, project, kept, copy: () => change.copy() };
  const goneCode = () => change.goneCode(sides);
  const onTestSide = [...new Set([...sides.testFiles, ...sides.support])];
  try {
    const lost = change.files.filter(({ path, lost }) => lost && onTestSide.includes(path));
    if (lost.length > 0) {
      throw new NotCompared(
        `the base's ${quoteList(lost.map(({ path }) => path), 3)} was not kept`,
      );
    }
    const { edits } = change;
    return await compareWithBase(
      new Trial({ name, check, baseCheck, now, sides, edits, runner, goneCode }),
    );
  } catch (error) {
    if (!(error instanceof NotCompared)) throw error;
    const result = uncompared(request, error.message);
    const altered = change.files.filter(({ path, before, lost }) =>
      (before || lost) && onTestSide.includes(path)
    );
    // Nothing shows that these edits are harmless, so they are a person's to judge.
    result.weakened = altered.map(({ path, after }) => ({
      name: path,
      message: "it was edited or deleted, and could not be compared",
      key: sha256(JSON.stringify([name, path, hashOfVersion(after)])),
    }));
    return result;
  }
}

function uncompared({ name, now }: ProofRequest, notCompared: string) {
  const broken = now.failures().map(([, test]) => failureOf(test, name));
  return { ...noFindings(), broken, baseHadTests: false, notCompared };
}

function flakyAmong(earlier: Outcome[], now: Outcome, check: string): TestFinding[] {
  const failures = new Map(earlier.flatMap((outcome) => outcome.failures()));
  return [...failures].filter(([id]) => now.tests.get(id)?.status === "passed")
    .map(([, test]) => ({ name: labelOf(test, check), message: test.message || undefined }));
}

function faultOf(now: Outcome, baseHadTests: boolean) {
  const { timedOut, report, exitCode } = now.ran;
  if (timedOut) return "timed out";
  if (report.endedEarly && !now.stoppedAtAFailure) {
    return `ended before its last test (${report.endedEarly})`;
  }
  const ranNone = exitCode === 0 && report.tests.length === 0;
  return ranNone && baseHadTests ? "ran no test, where the base ran some" : undefined;
}
