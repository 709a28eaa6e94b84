import { isAsInTree } from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import { coveredBy } from "../../lib/globs.ts";
import { currentScope } from "./approval/scope.ts";
import { authorsOf } from "./authors.ts";
import { selectRuns } from "./rows.ts";

const NEWEST_RUNS = 100;

/** What a run's scope asks of some code. It is `stale` if that code has changed since it was met. */
export interface Requirement {
  content: string;
  stale: boolean;
}

/**
 * The requirements on some files: those of open runs whose scope names them, and of the verified
 * runs that changed them, newest first. A scope that awaits approval is not yet anyone's wish.
 */
export function requirementsOn(context: EngineContext, paths: string[], limit: number) {
  const { store, root } = context;
  const runs = selectRuns(
    store,
    `WHERE (outcome = 'verified' OR outcome IS NULL AND awaiting IS NULL AND worktree = ?)
       AND id IN (SELECT run FROM scopes) ORDER BY outcome IS NULL DESC, seq DESC LIMIT ?`,
    ...[root, NEWEST_RUNS],
  );
  return runs.values().flatMap((run): Requirement[] => {
    const scope = currentScope(store, run.id)!;
    const named = scope.paths.length > 0 || !run.endTree
      ? paths.filter(coveredBy(scope.paths))
      : paths;
    const { authors } = named.length > 0 && run.endTree ? authorsOf(context, run, run.endTree) : {};
    const own = named.filter((path) =>
      !authors || Object.hasOwn(authors, path) && authors[path] !== "user"
    );
    if (own.length === 0) return [];
    const state = run.endTree ? "verified" : "open";
    return [{
      content: `${scope.behavior}: ${scope.acceptance.join("; ")} (${state} run "${run.id}")`,
      stale: own.some((path) => run.endTree && !isAsInTree(context, run.endTree, path)),
    }];
  }).take(limit).toArray();
}
