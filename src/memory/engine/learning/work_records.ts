import type { Store } from "../../../core/engine/store.ts";
import type { Memory } from "../model.ts";

/** The records that a conversation's work has left, oldest first. `work` is JSON. */
export function recordsOf(store: Store, conversation: string): (Memory & { work: string })[] {
  return store.all(
    `SELECT memories.*, work FROM memory_work JOIN memories ON seq = memory
     WHERE conversation = ? ORDER BY seq`,
    conversation,
  );
}
