import { snapshotTree } from "../../../checks/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { Refusal } from "../../../core/errors.ts";
import { awaitsGate } from "../approval/pending.ts";
import { finishRun, type RunEnding } from "../finish.ts";
import type { Proof, Run, Task } from "../model.ts";
import { hasEarlierResult, ResultCache } from "./cache.ts";
import type { OwnedPaths } from "./ownership.ts";
import {
  countDispatched,
  currentWave,
  hasTask,
  heldPaths,
  isLastTask,
  readyTasks,
} from "./readiness.ts";

/** What moved after a change to a run. */
export interface Advance {
  /** Tasks that may start now and could not before. */
  dispatched: Task[];
  /** Tasks completed with an earlier run's result. */
  cached: string[];
  /** Tasks that are ready but for a person's approval. */
  gated: string[];
  ending?: RunEnding;
}

/**
 * Moves a run on, inside the caller's write: reuses what can be reused, hands out what can start
 * without touching another task's paths, and ends the run if nothing more can happen. It visits
 * only tasks that are ready and not yet handed out, so its cost does not grow with the run.
 * `tree` may be left out where {@linkcode mayLookAtFiles} says no.
 */
export function advance(context: EngineContext, run: Run, tree?: string): Advance {
  const { store } = context;
  const moved: Advance = { dispatched: [], cached: [], gated: [] };
  if (run.awaiting) return moved;
  const cache = tree === undefined ? undefined : new ResultCache(context, tree);
  let ready: Task[];
  let reused: number;
  do {
    reused = moved.cached.length;
    ready = readyTasks(store, run.id, { dispatched: false });
    for (const task of ready) {
      const earlier = cache?.take(task);
      if (!earlier) continue;
      markCompleted(store, task, "cached", earlier);
      moved.cached.push(task.id);
    }
  } while (moved.cached.length > reused);

  let held: OwnedPaths | undefined;
  for (const task of ready) {
    if (awaitsGate(task)) {
      moved.gated.push(task.id);
      continue;
    }
    if (task.owns.length > 0) {
      held ??= heldPaths(store, run.id);
      if (held.clash(task.owns)) continue;
      held.add(task.id, task.owns);
    }
    store.run("UPDATE tasks SET dispatched = 1 WHERE id = ? AND run = ?", task.id, run.id);
    moved.dispatched.push(task);
  }
  if (tree && ready.length === 0 && isOver(store, run.id)) {
    moved.ending = finishRun(context, run, tree);
  }
  return moved;
}

/** Whether moving a run on, once task `ending` is over, may reuse a result or end the run. */
export function mayLookAtFiles(store: Store, run: string, ending = ""): boolean {
  const isLast = isLastTask(store, { run, id: ending }) &&
    (ending !== "" || hasTask(store, run, "completed"));
  return isLast || hasTask(store, run, "failed") ||
    hasEarlierResult(store, run);
}

/**
 * Makes a change in one transaction. If that `looksAtFiles`, they are hashed before it opens, so
 * that no other writer waits for git.
 */
export async function writeOnTree<T>(
  context: EngineContext,
  looksAtFiles: () => boolean,
  change: (tree?: string) => T,
): Promise<T> {
  const done = context.store.write(() => looksAtFiles() ? undefined : { result: change() });
  if (done) return done.result;
  const tree = await snapshotTree(context);
  return context.store.write(() => change(tree));
}

function isOver(store: Store, run: string): boolean {
  if (currentWave(store, run) === undefined) return hasTask(store, run, "completed");
  return hasTask(store, run, "failed") && !hasTask(store, run, "running") &&
    countDispatched(store, run) === 0;
}

/** Completes a task and tells its dependants. With a `tree`, later runs may reuse the result. */
export function markCompleted(
  store: Store,
  { run, id }: Task,
  proof: Proof,
  { result, tree }: Pick<Task, "result" | "tree">,
): void {
  store.run(
    `UPDATE tasks SET status = 'completed', proof = ?, result = ?, tree = ?, ended_at = ?,
       error = NULL, lease_until = NULL WHERE id = ? AND run = ?`,
    ...[proof, result ?? null, tree ?? null, Date.now(), id, run],
  );
  store.run(
    `UPDATE tasks SET waiting = waiting - 1 WHERE position IN (
       SELECT position FROM task_edges CROSS JOIN tasks ON tasks.id = task AND tasks.run = ?1
       WHERE task_edges.run = ?1 AND upstream = ?2)`,
    run,
    id,
  );
}

/** Takes back a run's ending, because it has work to do again. */
export function reopen(store: Store, run: Run): Run {
  if (!run.outcome) return run;
  if (run.cancelled) {
    throw new Refusal("conflict", `Cannot continue run "${run.id}": it was cancelled`);
  }
  store.run(
    "UPDATE runs SET outcome = NULL, ended_at = NULL, end_tree = NULL WHERE id = ?",
    run.id,
  );
  return { ...run, outcome: undefined, endedAt: undefined, endTree: undefined };
}
