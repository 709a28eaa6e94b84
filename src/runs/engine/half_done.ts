import { checkStatusOf, selectEvidence, snapshotTree, succeeded } from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import { coveredBy } from "../../lib/globs.ts";
import { authorsOf } from "./authors.ts";
import { runById, tasksOf } from "./rows.ts";

/**
 * What an unfinished run has changed in this worktree, and how its last check went. Files that only
 * completed tasks own are done, and the user's are not the run's.
 */
export async function halfDone(context: EngineContext, id: string) {
  const { store, root } = context;
  const run = runById(store, id);
  if (run.worktree !== root || run.outcome === "verified") return undefined;
  const tree = await snapshotTree(context);
  const { open = [], done = [] } = Object.groupBy(
    tasksOf(store, id),
    ({ status }) => status === "completed" ? "done" : "open",
  );
  const owners = open.map(({ id, owns }) => ({ id, owns: coveredBy(owns) }));
  const isDone = coveredBy(done.flatMap(({ owns }) => owns));
  const files = Object.entries(authorsOf(context, run, tree).authors)
    .map(([path, author]) => ({ path, author, task: owners.find(({ owns }) => owns(path))?.id }))
    .filter(({ path, author, task }) => author !== "user" && (task || !isDone(path)))
    .sort((a, b) => a.path < b.path ? -1 : 1);
  const [last] = selectEvidence(store, "WHERE run = ? ORDER BY id DESC LIMIT 1", id);
  const lastCheck = last && {
    name: last.name,
    passed: succeeded(last),
    endedAt: last.endedAt,
    /** Why it does not hold for the files as they are, if it does not. */
    reason: checkStatusOf(context, last.name, last.definition, tree).reason,
  };
  return { startTree: run.startTree, files, lastCheck };
}
