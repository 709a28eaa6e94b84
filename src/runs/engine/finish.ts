import {
  type CheckStatus,
  checkStatusOf,
  gistOf,
  projectFindingsIn,
  recoveryFrom,
  requireStored,
  selectEvidence,
  succeeded,
  type TestFinding,
} from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import { coveredBy } from "../../lib/globs.ts";
import { clip, quoteList } from "../../lib/text/phrases.ts";
import { type Episode, recordEpisode } from "../../memory/engine/mod.ts";
import { pinnedChecks } from "./approval/pins.ts";
import { claimedBy } from "./approval/scope.ts";
import { authorsOf, isByAgent, keepAuthors, strayFiles } from "./authors.ts";
import type { Run, RunOutcome, Task } from "./model.ts";
import { tasksOf } from "./rows.ts";
import { attemptsOf } from "./tasks/attempts.ts";

/** How a run ended, and why not better. */
export interface RunEnding {
  outcome: RunOutcome;
  reason?: string;
  outsideScope?: string[];
}

/** The checks that a run answers to: all of the project's, and any other that its tasks name. */
export function checksOfRun(store: Store, run: string, tasks = tasksOf(store, run)): string[] {
  return [
    ...new Set([
      ...Object.keys(pinnedChecks(store, run)),
      ...tasks.flatMap(({ checks }) => checks),
    ]),
  ];
}

/** Ends a run, inside the caller's write, with the outcome that its evidence supports. */
export function finishRun(context: EngineContext, run: Run, tree: string): RunEnding {
  const { store } = context;
  requireStored(store, tree);
  const tasks = tasksOf(store, run.id);
  const pinned = pinnedChecks(store, run.id);
  const checkStatuses = checksOfRun(store, run.id, tasks)
    .map((name) => checkStatusOf(context, name, pinned[name], tree));
  const ending = judge(run, tasks, checkStatuses, projectFindingsIn(store, context.root).unreached);
  const here = run.cancelled ? run : { ...run, worktree: context.root };
  const { watched, authors } = authorsOf(context, here, tree);
  keepAuthors(store, run, { watched, authors });
  // The outcome is about the worktree in which the work ended.
  store.run(
    "UPDATE runs SET outcome = ?, end_tree = ?, ended_at = ?, worktree = iif(?, worktree, ?) WHERE id = ?",
    ...[ending.outcome, tree, Date.now(), Number(run.cancelled), context.root, run.id],
  );
  if (run.cancelled) return ending;
  const isClaimed = claimedBy(store, run.id, tasks);
  const files = Object.keys(authors).sort()
    .filter((path) => authors[path] === "unknown" ? isClaimed(path) : isByAgent(authors, path));
  const outside = strayFiles(context, { ...here, endTree: tree }, tree);
  const crept = outside.some((path) => isByAgent(authors, path));
  const attempts = attemptsOf(store, run.id);
  const deviations = attempts.flatMap(({ deviation }) => deviation ?? []);
  recordEpisode(context, {
    run: run.id,
    goal: run.goal,
    outcome: ending.outcome,
    files,
    evidence: checkStatuses.filter(({ evidence }) => evidence)
      .map(({ name, passed }) => ({ check: name, passed })),
    setbacks: setbacksOf(context, run, tasks, files),
    lessons: attempts.flatMap(({ lesson }) => lesson ?? []),
    deviations: [
      ...new Set([...deviations, ...crept ? ["scope-creep" as const] : []]),
    ],
  });
  return outside.length > 0 ? { ...ending, outsideScope: outside } : ending;
}

function judge(
  run: Run,
  tasks: Task[],
  checkStatuses: CheckStatus[],
  unreached: TestFinding[],
): RunEnding {
  if (run.cancelled) return { outcome: "failed", reason: "it was cancelled" };
  const failed = tasks.find(({ status }) => status === "failed");
  if (failed) return { outcome: "failed", reason: `task "${failed.id}" failed` };
  if (checkStatuses.length === 0) return { outcome: "unverified", reason: "it has no checks" };
  const lacking = checkStatuses.find(({ passed }) => !passed);
  if (!lacking && unreached.length > 0) {
    const packages = quoteList(unreached.map(({ name }) => name));
    return {
      outcome: "unverified",
      reason: `no check runs the tests of ${packages}. Add one, or ask the user`,
    };
  }
  if (!lacking) return { outcome: "verified" };
  return {
    outcome: "unverified",
    reason: `check "${lacking.name}" ${lacking.reason}; a passing verify of this run verifies it`,
  };
}

/** For each task, its last failure: one that it recorded, or else a check that failed for it. */
function setbacksOf(context: EngineContext, run: Run, tasks: Task[], files: string[]) {
  const { store } = context;
  const recorded = new Map(
    attemptsOf(store, run.id).filter(({ status }) => status === "failed").map((a) => [a.task, a]),
  );
  const failedChecks = new Map(
    selectEvidence(store, "WHERE run = ? ORDER BY id", run.id)
      .filter((evidence) => !succeeded(evidence)).map((evidence) => [evidence.task, evidence]),
  );
  return tasks.flatMap(({ id, description, owns, result, status }): Episode["setbacks"] => {
    const check = failedChecks.get(id);
    const error = recorded.get(id)?.error ??
      (check && `check "${check.name}" failed: ${gistOf(check)}`);
    if (error === undefined) return [];
    const { fixedBy = [] } = check && status === "completed" ? recoveryFrom(context, check) : {};
    // The user's edit, or another task's alone, may have been what it took.
    const isShown = fixedBy.every((path) => files.includes(path)) &&
      fixedBy.some(coveredBy(owns.length > 0 ? owns : ["**"]));
    return [{
      task: id,
      description,
      error: clip(error, 600),
      fix: isShown ? result ?? "passed on a later attempt" : undefined,
      files: isShown ? fixedBy : [],
    }];
  });
}
