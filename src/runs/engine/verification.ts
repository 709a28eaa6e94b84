import {
  checkChanges,
  type Checks,
  checkStatusOf,
  projectFindingsIn,
  snapshotTree,
} from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import { Refusal } from "../../core/errors.ts";
import { coveredBy } from "../../lib/globs.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import { approvalsOf, HOW_TO_APPROVE, pendingApproval } from "./approval/pending.ts";
import { pinChecks, pinnedChecks, proposeChecks, proposedChecks } from "./approval/pins.ts";
import { filesChanged } from "./approval/scope.ts";
import { strayFiles } from "./authors.ts";
import { checksOfRun, finishRun, type RunEnding } from "./finish.ts";
import { type Run, STALE_MS } from "./model.ts";
import { currentRun, findTask, runById, tasksOf } from "./rows.ts";
import { isLastTask, siblingPaths } from "./tasks/readiness.ts";

/** What to verify. With neither `run` nor `taskId`, it is the whole tree. */
export interface VerifyRequest {
  run?: string;
  taskId?: string;
  checks?: string[];
  /** Whether to run only the tests that the change can reach. */
  affected?: boolean;
  /** Whether a pass is to complete the task. */
  completes?: boolean;
  /** Whether to run checks that the open run pinned otherwise, for the sake of something else. */
  despitePins?: boolean;
}

/** The checks to run, and for whom. */
export interface VerifyPlan {
  run?: string;
  taskId?: string;
  checks: Checks;
  affected?: boolean;
  /** Whether tests that a wide change reaches from afar may wait for the end of the run. */
  deferring?: boolean;
  warning?: string;
  /** The tree that the run began on, which names its base. */
  startTree?: string;
  /** The checks whose change a person has approved in this run. */
  approvedChecks?: string[];
  /** Whether these are all of the project's checks, for no one task. */
  isWhole?: boolean;
}

/** Chooses the checks to run, and refuses those that changed since their run pinned them. */
export async function planVerification(
  context: EngineContext,
  request: VerifyRequest,
  available: Checks,
): Promise<VerifyPlan> {
  const { store } = context;
  const found = request.taskId
    ? findTask(store, request.taskId, request.run, context.root)
    : undefined;
  const run = found?.run ?? (request.run ? runById(store, request.run) : undefined);
  // A run's last task is followed by its whole suite, so that alone is run.
  const endsRun = found && request.completes && isLastTask(store, found.task);
  const task = endsRun ? undefined : found?.task;
  const affected = !endsRun && (request.affected ?? request.completes);
  const ofRun = run && [...new Set([...checksOfRun(store, run.id), ...Object.keys(available)])];
  const names = request.completes
    ? task ? [...new Set([...task.checks, ...request.checks ?? []])] : ofRun!
    : [request.checks, task?.checks, ofRun].find((list) => list?.length) ?? Object.keys(available);
  const checks = request.completes && names.length === 0 ? {} : select(available, names);
  const isWhole = !task && !affected &&
    Object.keys(available).every((name) => names.includes(name));
  const bare = { checks, affected, deferring: affected && !request.affected, isWhole };
  const planFor = ({ id, startTree }: Run): VerifyPlan => {
    const approvedChecks = approvalsOf(store, id).filter(({ kind }) => kind === "checks")
      .flatMap(({ subject }) => subject.split(", "));
    return { ...bare, run: id, taskId: request.taskId, startTree, approvedChecks };
  };
  if (run) {
    holdToPins(context, run, checks);
    return planFor(run);
  }
  const open = currentRun(context);
  if (!open || open.worktree !== context.root) return bare;
  // This result may yet verify a run that ended without it, so it is compared with that run's base.
  if (open.outcome) {
    const isAsItEnded = open.outcome === "unverified" &&
      open.endTree === await snapshotTree(context);
    return { ...isAsItEnded && planFor(open), ...bare, run: undefined };
  }
  // A run that was left long ago does not hold up other work.
  if (!request.despitePins && Date.now() - open.touchedAt < STALE_MS) {
    holdToPins(context, open, checks);
  }
  const changed = Object.keys(changedSincePinned(context, open, checks));
  if (changed.length === 0) return planFor(open);
  const warning = `Check ${quoteList(changed)} changed since run "${open.id}" pinned it, so ` +
    "this result does not count for that run. Restore it, or verify with that run to ask a person";
  return { ...bare, warning, startTree: open.startTree };
}

function select(available: Checks, names: string[]): Checks {
  const known = Object.keys(available);
  if (known.length === 0) {
    throw new Refusal(
      "needs-evidence",
      'Cannot verify: this project has no checks. Name one under "checks" in .graphyloop/config.json',
      { passed: false },
    );
  }
  const unknown = names.filter((name) => !known.includes(name));
  if (unknown.length > 0) {
    const fault = `unknown check ${quoteList(unknown)}; this project has ${quoteList(known)}`;
    throw new Refusal("not-found", `Cannot verify: ${fault}`, { passed: false });
  }
  return Object.fromEntries(names.map((name) => [name, available[name]!]));
}

/** Pins the checks that the run has not met before, and returns those that differ from their pin. */
function changedSincePinned({ store }: EngineContext, run: Run, checks: Checks): Checks {
  const pinned = pinnedChecks(store, run.id);
  const entries = Object.entries(checks);
  const unpinned = entries.filter(([name]) => !pinned[name]);
  if (unpinned.length > 0) {
    store.write(() => pinChecks(store, run.id, Object.fromEntries(unpinned)));
  }
  return Object.fromEntries(
    entries.filter(([name, check]) => pinned[name] && checkChanges(pinned[name], check).length > 0),
  );
}

function holdToPins(context: EngineContext, run: Run, checks: Checks): void {
  const { store } = context;
  const changed = changedSincePinned(context, run, checks);
  if (Object.keys(changed).length === 0) {
    if (proposedChecks(store, run.id)) proposeChecks(store, run.id, undefined);
    return;
  }
  proposeChecks(store, run.id, changed);
  const { summary } = pendingApproval(store, { ...run, awaiting: undefined })!;
  throw new Refusal(
    "needs-approval",
    `Cannot verify. ${summary}\nRestore it, or: ${HOW_TO_APPROVE}`,
    { run: run.id, passed: false },
  );
}

/** Judges a plan's checks on the tree as it now is, and lets an unverified run profit. */
export function judgeVerification(context: EngineContext, plan: VerifyPlan, tree: string) {
  const { store } = context;
  const task = plan.taskId ? findTask(store, plan.taskId, plan.run).task : undefined;
  const { affected } = plan;
  const ignored = task && !plan.isWhole ? siblingPaths(store, task) : undefined;
  const results = Object.entries(plan.checks)
    .map(([name, check]) => checkStatusOf(context, name, check, tree, { ignored, affected }));
  const ofProject = plan.isWhole
    ? projectFindingsIn(store, context.root)
    : { weakened: [], unreached: [] };
  const passed = results.every((result) => result.passed) &&
    ofProject.weakened.length + ofProject.unreached.length === 0;
  const run = plan.run ? runById(store, plan.run) : currentRun(context);
  // Unless it was named, an ended run is only judged again on the very bytes it ended with.
  if (run?.worktree !== context.root || (!plan.run && run.endTree !== tree)) {
    return { passed, results, ofProject };
  }
  const outcome = store.write(() =>
    rejudge(context, runById(store, run.id), tree, passed && !affected)
  );
  const outside = strayFiles(context, runById(store, run.id), tree);
  return { passed, results, ofProject, run: run.id, outcome, outsideScope: outside };
}

/** Judges a run that has just ended once more, on the bytes that it ended with. */
export function judgeAgain(context: EngineContext, id: string): RunEnding {
  return context.store.write(() => {
    const run = runById(context.store, id);
    return finishRun(context, run, run.endTree!);
  });
}

/** An ended run's outcome in the light of new evidence. */
function rejudge(context: EngineContext, run: Run, tree: string, passed: boolean) {
  const { store } = context;
  if (!run.endTree || run.outcome === "failed") return run.outcome;
  if (run.endTree === tree) return finishRun(context, run, tree).outcome;
  if (!passed || run.outcome === "verified") return run.outcome;
  // A last fix may verify the run, but a tree without any of its work may not.
  const work = new Set(filesChanged(store, run, run.endTree));
  const changed = new Set(filesChanged(store, run, tree));
  if (work.size > 0 && work.isDisjointFrom(changed)) return run.outcome;
  return finishRun(context, run, tree).outcome;
}

/** Those of some files that a task of a run owns. */
export function ownedAmong({ store }: EngineContext, run: string, paths: string[]): string[] {
  return paths.filter(coveredBy(tasksOf(store, run).flatMap(({ owns }) => owns)));
}

/** The trees that runs began on whose checks may yet be run. */
export function startTrees({ store }: EngineContext): string[] {
  return store.all<{ tree: string }>(
    `SELECT start_tree AS tree FROM runs WHERE start_tree IS NOT NULL
     ORDER BY outcome IS NULL DESC, seq DESC LIMIT 50`,
  ).map(({ tree }) => tree);
}
