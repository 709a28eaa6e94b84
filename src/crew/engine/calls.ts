import { snapshotTree } from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import { records } from "../../core/engine/records.ts";
import type { Store } from "../../core/engine/store.ts";
import { Refusal } from "../../core/errors.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import {
  attemptsOf,
  currentScope,
  findTask,
  insertTasks,
  pinnedChecks,
  readyTasks,
  type RecordRequest,
  recordTaskOn,
  releaseTasks,
  retryTasksOn,
  type Run,
  runById,
  selectTasks,
  siblingsOf,
  type Task,
  tasksOf,
  type TaskSpec,
  totalUsage,
  upstreamOf,
  type Usage,
} from "../../runs/engine/mod.ts";

/** A crew's claims are the only ones with a lease. */
const LEASED = "run = ? AND status = 'running' AND lease_until IS NOT NULL";

/** A run that a crew has worked on. */
export interface CrewRecord {
  run: string;
  base: string;
  startedAt: number;
  endedAt?: number;
  reason?: string;
}

/** Every crew, the latest to start first. */
export function listCrews({ store }: EngineContext): CrewRecord[] {
  return records<CrewRecord>(store, "SELECT * FROM crews ORDER BY started_at DESC");
}

/**
 * Moves a run into this worktree, where its work is merged. `startTree` is given when its branch
 * is new. It refuses a run on which an agent of a chat is working.
 */
export function adoptRun(
  { store, root }: EngineContext,
  { run, base, startTree }: { run: string; base: string; startTree?: string },
): void {
  store.write(() => {
    const taken = selectTasks(store, "WHERE run = ? AND status = 'running'", run);
    if (taken.length > 0) {
      const ids = quoteList(taken.map(({ id }) => id));
      const fault = `an agent is working on ${ids}. Let it finish, or record it as failed`;
      throw new Refusal("conflict", `Cannot start a crew on run "${run}": ${fault}`);
    }
    store.run(
      "UPDATE runs SET worktree = ?, start_tree = coalesce(?, start_tree) WHERE id = ?",
      ...[root, startTree ?? null, run],
    );
    store.run("UPDATE run_details SET crew_worktree = ? WHERE run = ?", root, run);
    store.run("INSERT OR REPLACE INTO crews VALUES (?, ?, ?, NULL, NULL)", run, base, Date.now());
  });
}

/** Moves a run that has work left into this worktree, into which its branch was merged. */
export function handBack({ store, root }: EngineContext, run: string): void {
  store.run(
    "UPDATE runs SET worktree = ? WHERE id = ? AND coalesce(outcome, 'failed') = 'failed'",
    ...[root, run],
  );
}

/** Puts back the tasks that a crew still holds, at no cost in retries, and notes its end. */
export async function endCrew(
  context: EngineContext,
  { run, reason, usage = {} }: { run: string; reason?: string; usage?: Record<string, Usage> },
): Promise<void> {
  const { store } = context;
  const tree = await snapshotTree(context);
  store.write(() => {
    const held = selectTasks(store, `WHERE ${LEASED}`, run);
    releaseTasks(context, runById(store, run), held, tree);
    for (const { id } of held.filter(({ id }) => Object.hasOwn(usage, id))) {
      store.run(
        `UPDATE attempts SET usage = ?
         WHERE seq = (SELECT max(seq) FROM attempts WHERE run = ? AND task = ?)`,
        ...[JSON.stringify(usage[id]), run, id],
      );
    }
    store.run(
      "UPDATE crews SET ended_at = ?, reason = ? WHERE run = ?",
      ...[Date.now(), reason ?? null, run],
    );
  });
}

/** Forgets that a crew worked on a run. The run stays. */
export function forgetCrew({ store }: EngineContext, run: string): void {
  store.run("DELETE FROM crews WHERE run = ?", run);
}

/** Extends a crew's claims. */
export function renewLeases({ store }: EngineContext, run: string, leaseMs: number): void {
  store.run(`UPDATE tasks SET lease_until = ? WHERE ${LEASED}`, Date.now() + leaseMs, run);
}

/** The tasks that can be claimed now, most urgent first. */
export function claimable({ store }: EngineContext, run: string, limit: number): Task[] {
  return runById(store, run).awaiting ? [] : readyTasks(store, run, { dispatched: true, limit });
}

/** What a run's finished attempts reported spending. */
export function spentOn({ store }: EngineContext, run: string): Usage {
  return totalUsage(attemptsOf(store, run));
}

/** What a task may change, and what it answers to. */
export type Bounds = ReturnType<typeof boundsOf>;

/** The bounds of a task: where it may write, who works beside it, and what it must pass. */
export function boundsOf({ store }: EngineContext, run: string, taskId: string) {
  const { task } = findTask(store, taskId, run);
  const tasks = tasksOf(store, run);
  const unchecked = tasks.every(({ checks }) => checks.length === 0);
  return {
    /** Whether `paths` are the task's own, and not its run's. */
    owned: task.owns.length > 0,
    paths: task.owns.length > 0 ? task.owns : currentScope(store, run)?.paths ?? [],
    siblings: siblingsOf(task, tasks).filter(({ status }) => status !== "completed")
      .map(({ id, owns }) => ({ id, owns })),
    /** For a writer. A plan that names no check at all answers to every one. */
    checks: unchecked ? Object.keys(pinnedChecks(store, run)) : task.checks,
  };
}

/** The tasks that completed before this one could start. */
export function upstreamTasks({ store }: EngineContext, run: string, taskId: string): Task[] {
  return upstreamOf(findTask(store, taskId, run).task, tasksOf(store, run));
}

/** How an attempt failed, and what follows. */
export interface FailRequest extends Omit<RecordRequest, "status"> {
  retry: boolean;
  /** For a review that found defects: the work that must land before it is tried again. */
  repair?: Omit<TaskSpec, "id">;
}

/** Fails a task and, if it is to be retried and may be, requeues it. Returns whether it was. */
export async function failTask(
  context: EngineContext,
  { retry, repair, ...request }: FailRequest,
): Promise<boolean> {
  const { store } = context;
  const tree = await snapshotTree(context);
  return store.write(() => {
    const { run, task } = findTask(store, request.taskId, request.run);
    const again = retry && task.attempts <= run.maxRetries;
    if (again && repair) insertBefore(store, run, task, repair);
    recordTaskOn(context, { ...request, status: "failed" }, tree);
    const requeue = { run: run.id, taskId: task.id, deadPids: [], abandonedAfterMs: 0 };
    if (again) retryTasksOn(context, requeue, tree);
    return again;
  });
}

function insertBefore(store: Store, run: Run, task: Task, spec: Omit<TaskSpec, "id">): void {
  const id = `${task.id}-fix-${
    attemptsOf(store, run.id).filter((a) => a.task === task.id).length + 1
  }`;
  insertTasks(store, run, [{ ...spec, id, wave: task.wave }]);
  store.run("INSERT INTO task_edges VALUES (?, ?, ?)", run.id, id, task.id);
  store.run(
    `UPDATE tasks SET waiting = waiting + 1, spec = json_insert(spec, '$.dependsOn[#]', ?)
     WHERE id = ? AND run = ?`,
    ...[id, task.id, run.id],
  );
}
