import { hashCacheFolder, tidy } from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import { Refusal } from "../../core/errors.ts";
import { removeIfPresent } from "../../lib/files.ts";
import { runById, selectRuns } from "./rows.ts";

/** Deletes the runs named, or else those that ended before a time. Their episodes stay. */
export function pruneRuns(
  { store, stateDir }: EngineContext,
  { runs, before, dryRun }: { runs: string[]; before: number; dryRun: boolean },
): string[] {
  const chosen = () =>
    runs.length > 0
      ? runs.map((id) => runById(store, id).id)
      : selectRuns(store, "WHERE ended_at <= ?", before).map(({ id }) => id);
  if (dryRun) return chosen();
  return store.write(() => {
    const ids = chosen();
    for (const id of ids) {
      if (store.get("SELECT 1 FROM tasks WHERE run = ? AND lease_until > ?", id, Date.now())) {
        throw new Refusal("conflict", `Cannot prune run "${id}": a crew is working on it`);
      }
      store.run("DELETE FROM runs WHERE id = ?", id);
    }
    if (runs.length === 0) {
      store.run("DELETE FROM evidence WHERE run IS NULL AND ended_at <= ?", before);
      removeIfPresent(hashCacheFolder(stateDir), { recursive: true });
    }
    tidy(store, 0);
    return ids;
  });
}
