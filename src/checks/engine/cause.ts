import type { EngineContext } from "../../core/engine/context.ts";
import { records } from "../../core/engine/records.ts";
import { checkChanges } from "./definition.ts";
import { type Evidence, selectEvidence, succeeded } from "./evidence.ts";
import { inputsChanged } from "./freshness/void_reason.ts";
import { changedPaths, isStored } from "./trees.ts";

/** What became of a check that failed. */
export interface Recovery {
  passed: boolean;
  /** The files whose change made it pass. There are none unless the evidence shows that it did. */
  fixedBy: string[];
}

/**
 * Follows a failure to that check's next pass. An edit is the cause only if the command, its
 * environment and its inputs were the same both times.
 */
export function recoveryFrom(context: EngineContext, failed: Evidence): Recovery {
  const { store } = context;
  const pass = selectEvidence(
    store,
    `WHERE id > ?1 AND name = ?2 AND exit_code = 0
       AND (run = ?3 OR worktree = (SELECT worktree FROM evidence WHERE id = ?1)) ORDER BY id LIMIT 10`,
    ...[failed.id, failed.name, failed.run ?? null],
  ).find(succeeded);
  if (!pass) return { passed: false, fixedBy: [] };
  const [before, after] = records<{ worktree: string; inputs?: string; environment?: string }>(
    store,
    "SELECT worktree, inputs, environment FROM evidence WHERE id IN (?, ?) ORDER BY id",
    ...[failed.id, pass.id],
  );
  const trees = [failed.treeAfter, pass.tree, before!.inputs, after!.inputs];
  const isLikeForLike = trees.every((tree) => tree && isStored(store, tree)) &&
    before!.environment === after!.environment &&
    checkChanges(failed.definition, pass.definition).length === 0 &&
    inputsChanged(store, after!.worktree, failed.id, [before!.inputs!, after!.inputs!]).length ===
      0;
  const fixedBy = isLikeForLike ? changedPaths(store, failed.treeAfter, pass.tree) : [];
  return { passed: true, fixedBy };
}

/** What a failure came to: its first failed test, or else the end of its output. */
export function gistOf({ tests, output }: Evidence): string {
  const [failure] = tests?.counts
    ? [...tests.broken, ...tests.weakened, ...tests.alreadyFailing]
    : [];
  return failure ? `${failure.name}: ${failure.message ?? ""}` : output.trim().slice(-300);
}
