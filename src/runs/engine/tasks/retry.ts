import { snapshotTree } from "../../../checks/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { Refusal } from "../../../core/errors.ts";
import { count } from "../../../lib/text/phrases.ts";
import type { Run, Task } from "../model.ts";
import { findRun, findTask, selectTasks, touch } from "../rows.ts";
import { closeAttempt, markFailed } from "./attempts.ts";
import { advance, reopen } from "./scheduler.ts";

/** Which tasks to retry, and how to tell that a claim was abandoned. */
export interface RetryRequest {
  run?: string;
  taskId?: string;
  /** Processes that held claims and are gone. */
  deadPids: number[];
  abandonedAfterMs: number;
  /** Past the retry limit. Only a person's command sets it. */
  force?: boolean;
}

/** The processes that hold claims. */
export function claimHolders({ store }: EngineContext): number[] {
  return store.all<{ pid: number }>(
    `SELECT DISTINCT pid FROM runs CROSS JOIN tasks ON run = runs.id
     WHERE outcome IS NULL AND status = 'running' AND pid IS NOT NULL`,
  ).map(({ pid }) => pid);
}

/**
 * Requeues failed and abandoned tasks that have retries left. Their dependants never started, so
 * they follow by themselves; completed tasks are not touched.
 */
export async function retryTasks(context: EngineContext, request: RetryRequest) {
  return retryTasksOn(context, request, await snapshotTree(context));
}

/** Requeues tasks as of a tree that the caller already has. */
export function retryTasksOn(context: EngineContext, request: RetryRequest, tree: string) {
  const { store } = context;
  return store.write(() => {
    const named = request.taskId
      ? findTask(store, request.taskId, request.run, context.root)
      : undefined;
    let run = named?.run ??
      (request.run ? findRun(context, request.run) : latestUnfinished(context));
    const stuck = selectTasks(store, "WHERE run = ? AND status IN ('failed', 'running')", run.id)
      .filter((task) => task.status === "failed" || isAbandoned(task, request))
      .filter(({ id }) => !named || id === named.task.id);
    const refuse = (fault: string) => `Cannot retry task "${request.taskId}": ${fault}`;
    if (named && stuck.length === 0) {
      const hint = named.task.status === "running"
        ? ". If it has stopped, record it as failed"
        : "";
      throw new Refusal("conflict", refuse(`it is ${named.task.status}${hint}`));
    }
    const spent = (task: Task) => task.attempts > run.maxRetries && !request.force;
    if (named?.task.status === "failed" && spent(named.task)) {
      const tries = count(named.task.attempts, "attempt");
      throw new Refusal("limit", refuse(`it has had its ${tries}. Tell the user what blocks it`));
    }
    for (const task of stuck.filter(({ status }) => status === "running")) {
      markFailed(store, task, { status: "abandoned", error: "it was claimed and never finished" });
    }
    const [retried, exhausted] = [stuck.filter((task) => !spent(task)), stuck.filter(spent)];
    for (const task of retried) requeue(store, task, Math.min(task.attempts, run.maxRetries));
    if (retried.length > 0) run = reopen(store, run);
    touch(store, run.id);
    const moved = run.outcome ? undefined : advance(context, run, tree);
    return {
      run: run.id,
      retried: retried.map(({ id }) => id),
      exhausted: exhausted.map(({ id }) => id),
      unblocked: moved?.dispatched.map(({ id }) => id) ?? [],
    };
  });
}

/** Puts running tasks back at no cost in retries, because their holder is handing them over. */
export function releaseTasks(context: EngineContext, run: Run, tasks: Task[], tree: string): void {
  for (const task of tasks) {
    closeAttempt(context.store, task, { status: "released" });
    requeue(context.store, task, task.attempts - 1);
  }
  if (tasks.length > 0) advance(context, run, tree);
}

/** The newest run that is open or failed, or else the current one. */
function latestUnfinished(context: EngineContext): Run {
  const row = context.store.get<{ id: string }>(
    "SELECT id FROM runs WHERE outcome IS NULL OR (outcome = 'failed' AND NOT cancelled) ORDER BY seq DESC LIMIT 1",
  );
  return findRun(context, row?.id);
}

function isAbandoned(task: Task, { deadPids, abandonedAfterMs }: RetryRequest): boolean {
  if (task.pid !== undefined && deadPids.includes(task.pid)) return true;
  // A start far in the future was stamped by a wrong clock, and would otherwise never expire.
  const age = Math.abs(Date.now() - (task.startedAt ?? 0));
  return task.leaseUntil === undefined ? age > abandonedAfterMs : Date.now() > task.leaseUntil;
}

// The error stays, so that the next brief can say what went wrong.
function requeue(store: Store, { id, run }: Task, attempts: number): void {
  store.run(
    `UPDATE tasks SET status = 'pending', dispatched = 0, attempts = ?, agent_id = NULL,
       session = NULL, pid = NULL, lease_until = NULL, started_at = NULL, ended_at = NULL
     WHERE id = ? AND run = ?`,
    ...[attempts, id, run],
  );
}
