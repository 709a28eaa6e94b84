import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { findMemory } from "../records.ts";
import { trackRecordOf, type Use } from "./track_record.ts";

type TaskKey = Pick<Use, "run" | "task">;

/** Notes, inside the caller's write, that these memories went into a task's brief. */
export function noteOffered({ store }: EngineContext, { run, task }: TaskKey, ids: string[]): void {
  for (const id of ids) {
    const memory = findMemory(store, id);
    // A task that succeeds after being warned off some advice is no credit to that advice.
    if (!memory || trackRecordOf(store, memory).class === "anti-pattern") continue;
    saveUse(store, memory.seq, { run, task, outcome: null, at: Date.now() });
  }
}

/**
 * Credits or blames, inside the caller's write, the memories that went into a task. A later outcome
 * replaces an earlier one. A success that was only reported counts for nothing.
 */
export function noteTaskOutcome(
  { store }: EngineContext,
  { run, task }: TaskKey,
  outcome: NonNullable<Use["outcome"]>,
): void {
  store.run(
    "UPDATE memory_uses SET outcome = ?, at = ? WHERE run = ? AND task = ?",
    outcome,
    Date.now(),
    run,
    task,
  );
}

/** Adds to a memory's record, unless the task is already in it. */
export function saveUse(store: Store, seq: number, { run, task, outcome, at }: Use): void {
  store.run(
    "INSERT OR IGNORE INTO memory_uses VALUES (?, ?, ?, ?, ?)",
    seq,
    run,
    task,
    outcome,
    at,
  );
}
