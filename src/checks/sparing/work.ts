import type { Project } from "../../core/project/project.ts";
import { count, quoteList } from "../../lib/text/phrases.ts";
import { servesTests } from "../affected/engine/file_roles.ts";
import type { SomeTests } from "../affected/engine/selection.ts";
import { type Selection, selectTests } from "../affected/select.ts";
import { type Evidence, isWhole, type Part } from "../engine/evidence.ts";
import type { Comparison } from "../engine/proof/comparison.ts";
import type { Occasion, Outdated } from "../engine/reuse.ts";
import type { Change } from "../proof/change.ts";
import { KeptResults } from "../proof/kept_results.ts";
import { mixtureOf } from "../proof/mixed_files.ts";
import type { Outcome } from "../proof/outcome.ts";
import { unknownFailures } from "../proof/second_chance.ts";
import { changedSomehow } from "./unread.ts";

/** The least that must be done for one check. With no field set, it runs whole. */
export interface Work {
  /** A result on these bytes. With its `outcome`, it is yet to be compared with this base. */
  earlier?: { evidence: Evidence; outcome?: Outcome };
  selection?: Selection;
  /** A pass since which only the user has edited. The selection is what those edits can reach. */
  restsOn?: Outdated;
}

/** A check that is wanted, and how. */
export interface Wanted extends Occasion {
  base: string;
  fresh?: boolean;
  change: Promise<Change | undefined>;
}

/** Finds what earlier results, and the reach of the change, leave to be done for a check. */
export async function workFor(project: Project, wanted: Wanted): Promise<Work> {
  const { change, fresh, base, ...occasion } = wanted;
  const spared = fresh ? undefined : await earlierResult(project, occasion, base) ??
    await afterUsersEdits(project, occasion, base);
  if (spared) return spared;
  const files = occasion.affected ? (await change)?.files : undefined;
  if (!files) return {};
  const { name, definition: check, deferring } = occasion;
  if (await haveInputsChanged(project, occasion)) return {};
  return { selection: await selectTests(project, { name, check, files, deferring }) };
}

/** Ignored files and installed packages are no part of a change, and any test may rest on them. */
async function haveInputsChanged(project: Project, { name, definition: check }: Occasion) {
  const paths = await project.engine.checks.inputsChangedSince(name);
  const files = paths.map((path) => ({ path, lost: true as const }));
  return paths.length > 0 && (await selectTests(project, { name, check, files })).kind !== "none";
}

async function earlierResult(
  project: Project,
  occasion: Occasion,
  base: string,
): Promise<Work | undefined> {
  const evidence = await project.engine.checks.reusableEvidence(occasion);
  if (!evidence) return undefined;
  if (evidence.base === base) return { earlier: { evidence } };
  const outcome = evidence.part ? undefined : new KeptResults(project, occasion.name)
    .of(evidence.treeAfter, occasion.definition.command).find(({ files }) => !files);
  return outcome && { earlier: { evidence, outcome } };
}

async function afterUsersEdits(
  project: Project,
  occasion: Occasion,
  base: string,
): Promise<Work | undefined> {
  if (occasion.exact) return undefined;
  const restsOn = await project.engine.checks.passBeforeUsersEdits(occasion);
  if (restsOn?.evidence.base !== base) return undefined;
  if (!occasion.affected && !isWhole(restsOn.evidence)) return undefined;
  // Edited tests are compared with the base's, whoever edited them.
  if (restsOn.paths.some((path) => servesTests(path) || mixtureOf(path))) return undefined;
  const { name, definition: check } = occasion;
  const files = changedSomehow(project, restsOn.paths);
  const selection = await selectTests(project, { name, check, files });
  return selection.kind === "whole" ? undefined : { selection, restsOn };
}

/** Whether a command has to be started for some work. */
export function mustRun({ earlier, selection }: Work): boolean {
  return !earlier && selection?.kind !== "none";
}

/** How many packages lie between the change and a check's tests. */
export function distanceOf({ selection }: Work): number {
  return selection && selection.kind !== "none" ? selection.distance : 0;
}

/** What a result must say of the tests that its work leaves out. */
export function partOf({ selection, restsOn }: Work, { hasRunner }: Outcome): Part | undefined {
  if (!selection || selection.kind === "whole") return undefined;
  const leftOut = selection.kind === "none"
    ? `all: ${selection.why}`
    : leftOutBy(selection, hasRunner);
  const isDeferred = restsOn?.evidence.part?.isDeferred ??
    (selection.kind === "some" ? selection.leftOut.deferred : undefined);
  return { leftOut, isDeferred, isWhole: restsOn && isWhole(restsOn.evidence) };
}

function leftOutBy(
  { leftOut: { files, tests, packages = [], deferred }, only }: SomeTests,
  hasRunner: boolean,
): string {
  if (!hasRunner && only.length > 0) return "nothing known: no runner told of its tests";
  const parts = [
    files > 0 && count(files, "test file"),
    tests && count(tests, "more test"),
    packages.length > 0 && `the tests of ${quoteList(packages, 5)}`,
  ];
  const why = deferred ? "they run at the end of the run" : "the change does not reach them";
  return `${parts.filter(Boolean).join(", ") || "nothing known"}: ${why}`;
}

/** An earlier comparison, with the failures among the tests that have run again since. */
export async function carriedOver(
  project: Project,
  name: string,
  { tests }: Evidence,
  now: Outcome,
): Promise<Comparison> {
  const broken = await unknownFailures(project, name, now);
  return { ...tests!, broken, counts: broken.length > 0 ? now.counts : tests!.counts };
}
