import type { Store } from "../../../core/engine/store.ts";
import { coveredBy } from "../../../lib/globs.ts";
import type { Task, TaskStatus } from "../model.ts";
import { selectTasks, tasksOf } from "../rows.ts";
import { OwnedPaths } from "./ownership.ts";
import { siblingsOf } from "./task_graph.ts";

/** The earliest wave that is not complete. Later ones wait for it. */
export function currentWave(store: Store, run: string): number | undefined {
  return store.get<{ wave: number | null }>(
    "SELECT min(wave) AS wave FROM tasks INDEXED BY unfinished_tasks WHERE run = ? AND status <> 'completed'",
    run,
  )!.wave ?? undefined;
}

const READY = "run = ? AND status = 'pending' AND dispatched = ? AND waiting = 0 AND wave = ?";

/** Pending tasks with nothing left upstream, most urgent first: those handed out, or the rest. */
export function readyTasks(
  store: Store,
  run: string,
  { dispatched, limit = -1 }: { dispatched: boolean; limit?: number },
): Task[] {
  const wave = currentWave(store, run) ?? 0;
  const clause = `INDEXED BY tasks_by_status WHERE ${READY} ORDER BY rank, position LIMIT ?`;
  return selectTasks(store, clause, run, Number(dispatched), wave, limit);
}

/** How many tasks were handed out and can be claimed now. */
export function countDispatched(store: Store, run: string): number {
  const sql = `SELECT count(*) AS n FROM tasks INDEXED BY tasks_by_status WHERE ${READY}`;
  return store.get<{ n: number }>(sql, run, 1, currentWave(store, run) ?? 0)!.n;
}

/** Whether a run has a task in this state. */
export function hasTask(store: Store, run: string, status: TaskStatus): boolean {
  return store.get("SELECT 1 FROM tasks WHERE run = ? AND status = ?", run, status) !== undefined;
}

/** Whether every other task of its run is completed. */
export function isLastTask(store: Store, { run, id }: Pick<Task, "run" | "id">): boolean {
  return !store.get(
    "SELECT 1 FROM tasks INDEXED BY unfinished_tasks WHERE run = ? AND status <> 'completed' AND id <> ?",
    run,
    id,
  );
}

/** The unfinished tasks that this one must wait for, by dependency or by wave. At most ten. */
export function unfinishedUpstream(store: Store, task: Task): string[] {
  const ids = (sql: string, value: string | number) =>
    store.all<{ id: string }>(`${sql} AND status <> 'completed' LIMIT 10`, task.run, value)
      .map(({ id }) => id);
  if (task.waiting === 0) {
    return ids(
      "SELECT id FROM tasks INDEXED BY unfinished_tasks WHERE run = ? AND wave < ?",
      task.wave,
    );
  }
  return ids(
    "SELECT tasks.id FROM json_each(?2) CROSS JOIN tasks ON tasks.id = value WHERE run = ?1",
    JSON.stringify(task.dependsOn),
  );
}

/** The paths held by a run's running tasks and, unless `onlyRunning`, by those handed out. */
export function heldPaths(store: Store, run: string, { onlyRunning = false } = {}): OwnedPaths {
  const held = new OwnedPaths();
  const holders = store.all<{ id: string; owns: string }>(
    `SELECT id, spec ->> '$.owns' AS owns FROM tasks INDEXED BY tasks_by_status
     WHERE run = ? AND status IN ('running', ?) AND dispatched = 1`,
    run,
    onlyRunning ? "running" : "pending",
  );
  for (const { id, owns } of holders) held.add(id, JSON.parse(owns));
  return held;
}

/** A test for the changes that do not void a task's evidence: those of its parallel siblings. */
export function siblingPaths(store: Store, task: Task): (path: string) => boolean {
  let theirs: ((path: string) => boolean) | undefined;
  const ours = coveredBy(task.owns);
  return (path) => {
    theirs ??= coveredBy(siblingsOf(task, tasksOf(store, task.run)).flatMap(({ owns }) => owns));
    return !ours(path) && theirs(path);
  };
}
