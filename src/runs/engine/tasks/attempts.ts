import { records } from "../../../core/engine/records.ts";
import type { Store } from "../../../core/engine/store.ts";
import type { Deviation, Task, Usage } from "../model.ts";

/** One finished try at a task. A `released` one was handed over and costs no retry. */
export interface Attempt {
  task: string;
  status: "completed" | "failed" | "abandoned" | "released";
  startedAt?: number;
  endedAt: number;
  error?: string;
  lesson?: string;
  deviation?: Deviation;
  usage?: Usage;
}

type Ending = Omit<Attempt, "task" | "startedAt" | "endedAt">;

/** Fails a task, and adds the try to its history. */
export function markFailed(store: Store, task: Task, ending: Ending & { error: string }): void {
  store.run(
    `UPDATE tasks SET status = 'failed', dispatched = 0, gate_open = 0, error = ?, ended_at = ?,
       lease_until = NULL WHERE id = ? AND run = ?`,
    ...[ending.error, Date.now(), task.id, task.run],
  );
  closeAttempt(store, task, ending);
}

/** Adds a task's current try to its history. */
export function closeAttempt(
  store: Store,
  { run, id, startedAt }: Task,
  { status, error, lesson, deviation, usage }: Ending,
): void {
  store.run(
    `INSERT INTO attempts (run, task, status, started_at, ended_at, error, lesson, deviation, usage)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[run, id, status, startedAt ?? null, Date.now(), error ?? null, lesson ?? null],
    ...[deviation ?? null, usage ? JSON.stringify(usage) : null],
  );
}

/** Every finished try in a run, oldest first. */
export function attemptsOf(store: Store, run: string): Attempt[] {
  return records<Omit<Attempt, "usage"> & { usage?: string }>(
    store,
    `SELECT task, status, started_at, ended_at, error, lesson, deviation, usage FROM attempts
     WHERE run = ? ORDER BY seq`,
    run,
  ).map(({ usage, ...attempt }) => usage ? { ...attempt, usage: JSON.parse(usage) } : attempt);
}

/** Adds up usage. A figure that nobody reported stays absent. */
export function sumUsage(parts: (Usage | undefined)[]): Usage {
  const sum: Usage = {};
  for (const key of ["inputTokens", "outputTokens", "costUsd"] as const) {
    const figures = parts.map((part) => part?.[key]).filter((n): n is number => Number.isFinite(n));
    if (figures.length > 0) sum[key] = figures.reduce((a, b) => a + b);
  }
  return sum;
}

/** What some attempts reported spending. */
export function totalUsage(attempts: { usage?: Usage }[]): Usage {
  return sumUsage(attempts.map(({ usage }) => usage));
}
