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

/** Adds a task's current try to its history. */
export function closeAttempt(
  store: Store,
  { run, id, startedAt }: Task,
  { status, error, lesson, deviation, usage }: Omit<Attempt, "task" | "startedAt" | "endedAt">,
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
