import { requireStored } from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import type { Lane, Run, RunSetup } from "./model.ts";
import { runById } from "./rows.ts";

/** Starts an empty run, inside the caller's write. Without a `setup` it has no starting tree. */
export function createRun(
  { store, root }: EngineContext,
  { goal, lane = "standard", setup }: { goal: string; lane?: Lane; setup?: RunSetup },
): Run {
  if (setup) requireStored(store, setup.tree);
  let id: string;
  do id = `${slugOf(goal)}-${crypto.randomUUID().slice(0, 4)}`; while (
    store.get("SELECT 1 FROM runs WHERE id = ?", id)
  );
  const { alwaysApprove = false, maxRetries = 2, tree = null, checks = {}, dirty = [] } = setup ??
    {};
  store.run(
    `INSERT INTO runs (id, goal, lane, worktree, always_approve, max_retries, start_tree, created_at,
       touched_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?8, ?8)`,
    ...[id, goal, lane, root, Number(alwaysApprove), maxRetries, tree, Date.now()],
  );
  store.run(
    "INSERT INTO run_details (run, checks, mixed_files) VALUES (?, ?, ?)",
    ...[id, JSON.stringify(checks), JSON.stringify(dirty)],
  );
  return runById(store, id);
}

/** Sets a run's lane, except that a heavy run stays heavy: no argument lifts its need of a person. */
export function raiseLane(store: Store, run: string, lane?: Lane): void {
  if (lane) store.run("UPDATE runs SET lane = ? WHERE id = ? AND lane <> 'heavy'", lane, run);
}

/** A few words of a goal, safe in a branch or file name. */
export function slugOf(goal: string): string {
  const words = goal.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z0-9]+/g);
  return words?.slice(0, 3).map((word) => word.slice(0, 12)).join("-") ?? "run";
}
