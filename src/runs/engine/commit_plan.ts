import { join } from "node:path";
import { changedPaths } from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import { Refusal } from "../../core/errors.ts";
import { statIfPresent } from "../../lib/files.ts";
import { coveredBy } from "../../lib/globs.ts";
import { currentScope, filesChanged } from "./approval/scope.ts";
import { findRun, selectRuns, tasksOf } from "./rows.ts";

/** When a run began. */
export function startOf(context: EngineContext, id: string): number {
  return findRun(context, id).createdAt;
}

/** Sorts what changed during a finished run into what is the run's to commit and what is not. */
export function planCommit(context: EngineContext, id: string | undefined, tree: string) {
  const { store, root } = context;
  const [latest] = selectRuns(store, "WHERE worktree = ? ORDER BY seq DESC LIMIT 1", root);
  const run = findRun(context, id ?? latest?.id);
  const refuse = (fault: string) =>
    new Refusal("conflict", `Cannot commit run "${run.id}": ${fault}`);
  if (!run.endTree) throw refuse("it has not finished");
  if (run.outcome === "failed") throw refuse("it failed. Retry its tasks first");
  if (run.worktree !== root) throw refuse(`its files are in "${run.worktree}"`);

  const claimed = [
    ...tasksOf(store, run.id).flatMap(({ owns }) => owns),
    ...currentScope(store, run.id)?.paths ?? [],
  ];
  const isOurs = coveredBy(claimed.length > 0 ? claimed : ["**"]);
  const changed = filesChanged(store, run, run.endTree);
  const files = changed.filter(isOurs);
  const { dirty } = store.get<{ dirty: string }>(
    "SELECT mixed_files AS dirty FROM run_details WHERE run = ?",
    run.id,
  )!;
  const later = changedPaths(store, run.endTree, tree);
  const others = new Set([...JSON.parse(dirty), ...later]);
  // Git ignored these while the run wrote them, and has been told otherwise since.
  const revealed = later.filter((file) => {
    const written = Number(statIfPresent(join(root, file))?.mtime);
    return isOurs(file) && !files.includes(file) && written >= run.createdAt &&
      written <= run.endedAt!;
  });
  return {
    run: run.id,
    goal: run.goal,
    outcome: run.outcome!,
    files: [...files, ...revealed],
    /** Files of the run that also hold edits from before or after it. */
    mixed: files.filter((file) => others.has(file)),
    leftOut: changed.filter((file) => !isOurs(file)),
  };
}
