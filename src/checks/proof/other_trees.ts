import type { Project } from "../../core/project/project.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import { hashOfVersion, type Overlay } from "../base/file_version.ts";
import type { Copy } from "../copies/copy.ts";
import type { CheckDefinition } from "../engine/definition.ts";
import { runCheck } from "../run_check.ts";
import type { KeptResults } from "./kept_results.ts";
import { Outcome } from "./outcome.ts";

/** A new test may hang on the old code. A tree gets this long, or this many times the real run. */
const PATIENCE = { seconds: 90, times: 5 };

/** Why another tree could not be run as itself. Nothing may be concluded from it. */
export class NotCompared extends Error {}

/** What it takes to run one check on other trees. */
export interface TreeRunner {
  project: Project;
  /** The hash of the tree that overlays apply to. */
  tree: string;
  copy(): Promise<Copy>;
  kept: KeptResults;
  /** How long the check took on the project itself. */
  durationMs: number;
  signal?: AbortSignal;
  progress?(message: string): void;
}

/** One run of a check on another tree. */
export interface TreeRun {
  /** For a person: "the base", "the old tests on the new code". */
  what: string;
  check: CheckDefinition;
  overlay: Overlay;
  /** The files whose tests are in doubt, if not all. */
  files?: string[];
  /** Whether an earlier result on the same tree will not do. */
  afresh?: boolean;
}

function hashOf({ project, tree }: TreeRunner, overlay: Overlay): Promise<string> {
  const entries = [...overlay].map(([path, version]) => ({ path, digest: hashOfVersion(version) }));
  return project.engine.checks.hashOfTreeWith(tree, entries);
}

/** What earlier runs showed of a tree, at no cost. */
export async function knownOf(runner: TreeRunner, { check, overlay }: TreeRun): Promise<Outcome[]> {
  return runner.kept.of(await hashOf(runner, overlay), check.command);
}

/** Runs tests on the project's files with an overlay, in its copy. */
export async function runOnTree(runner: TreeRunner, run: TreeRun): Promise<Outcome> {
  const { project, kept, signal } = runner;
  const { check, overlay, files } = run;
  const tree = await hashOf(runner, overlay);
  const known = run.afresh
    ? undefined
    : kept.of(tree, check.command).find((outcome) =>
      !outcome.isCutShort &&
      (!outcome.files || files?.every((file) => outcome.files!.includes(file)))
    );
  if (known) return known;

  runner.progress?.(`Running ${run.what}`);
  const copy = await runner.copy();
  copy.layOut(overlay);
  const patience = Math.max(PATIENCE.seconds, PATIENCE.times * runner.durationMs / 1000);
  const ran = await runCheck(project, {
    ...check,
    command: check.command.replaceAll(project.root, copy.root),
    timeoutSeconds: copy.isNew ? check.timeoutSeconds : Math.min(check.timeoutSeconds, patience),
  }, {
    root: copy.root,
    original: project.root,
    only: files,
    carryOn: true,
    // Bytecode is told from its source by whole seconds, and an install would point the user's
    // environment at the copy.
    env: { PYTHONDONTWRITEBYTECODE: "1", ...copy.borrowsPython && { PIP_DRY_RUN: "1" } },
    signal,
  });
  const leaked = ran.report.leaked.filter((path) => overlay.has(path));
  if (leaked.length > 0) {
    throw new NotCompared(`a copy of the project loads ${quoteList(leaked, 3)} from the original`);
  }
  const outcome = new Outcome(ran, files);
  if (!ran.timedOut) kept.add(tree, check.command, outcome);
  return outcome;
}
