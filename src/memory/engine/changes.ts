import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import type { Memory } from "./model.ts";
import { deleteMemory, rebuildDerived, requireMemory, updateMemory } from "./records.ts";
import { dropStaleVectors } from "./search/stale_vectors.ts";
import { totals } from "./search/term_index.ts";
import { settleStanding, settleUse } from "./standing.ts";

/** Deletes a memory so that no file holds its text any longer. */
export function forget(
  context: EngineContext,
  id: string,
): { removed: string; totalMemories: number } {
  const { store } = context;
  changeEach(store, [id], "forget", (memory) => {
    deleteMemory(store, memory);
    settleStanding(store, id);
  });
  store.get("PRAGMA wal_checkpoint(TRUNCATE)");
  dropStaleVectors(context);
  return { removed: id, totalMemories: totals(store).memories };
}

/** Marks memories for the team, or takes the mark off. */
export function share(
  { store }: EngineContext,
  ids: string[],
  { shared, author }: { shared: boolean; author?: string },
): void {
  changeEach(store, ids, "share", (memory) => {
    updateMemory(store, memory, {
      shared: shared ? 1 : 0,
      author: memory.author ?? author ?? null,
    });
  });
}

/** Puts retired memories back in use. */
export function restore({ store }: EngineContext, ids: string[]): void {
  changeEach(store, ids, "restore", (memory) => {
    settleUse(store, updateMemory(store, memory, { retired: null }));
  });
}

/** Rebuilds all that is derived from the text of memories, leaving no old term behind. */
export function reindex(context: EngineContext): void {
  rebuildDerived(context.store);
  dropStaleVectors(context);
}

/** How many memories are in use. */
export function count({ store }: EngineContext): number {
  return totals(store).memories;
}

/** Changes all of some memories, or refuses `action` and changes none. */
export function changeEach<Result>(
  store: Store,
  ids: string[],
  action: string,
  change: (memory: Memory) => Result,
): Result[] {
  const find = () => [...new Set(ids)].map((id) => requireMemory(store, id, action));
  // Refuse before the first write creates the database.
  find();
  return store.write(() => find().map(change));
}
