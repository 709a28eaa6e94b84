import { checkStatusOf, snapshotTree } from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import {
  authorsAfter,
  checksOfRun,
  pinnedChecks,
  type Run,
  type Task,
  tasksOf,
} from "../../runs/engine/mod.ts";

/** The hash of a run's files as they are now, and what is left to do on them. */
export async function standingOf(context: EngineContext, run: Run) {
  const tree = await snapshotTree(context);
  return { tree, left: workLeft(context, run, tree) };
}

/**
 * The next step towards a run that is verified on these bytes. There is none once it is, nor once
 * its tasks are done and it has no check that could verify it.
 */
function workLeft(context: EngineContext, run: Run, tree: string): string | undefined {
  const tasks = tasksOf(context.store, run.id);
  if (tasks.length === 0) return "it has no tasks. Add them with task_distribute";
  const named = (test: (task: Task) => boolean) =>
    quoteList(tasks.filter(test).map(({ id }) => id), 5);
  const open = named(({ status, dispatched }) =>
    status === "running" || (status === "pending" && dispatched)
  );
  if (open) return `finish ${open}, each with verify(taskId, result)`;
  if (!run.outcome) return "swarm_state says what its tasks wait for";

  // What the user goes on to do is no work left to the agent.
  const isUsersAlone = run.outcome === "verified" && run.endTree !== tree &&
    Object.values(authorsAfter(context, run, tree)).every((author) => author === "user");
  if (isUsersAlone) return undefined;
  const pinned = pinnedChecks(context.store, run.id);
  const checkStatuses = checksOfRun(context.store, run.id, tasks)
    .map((name) => checkStatusOf(context, name, pinned[name], tree));
  const lacking = checkStatuses.find(({ passed }) => !passed);
  if (!lacking && (run.outcome === "verified" || checkStatuses.length === 0)) return undefined;
  const cause = lacking ? `check "${lacking.name}" ${lacking.reason}. Fix any failure, then ` : "";
  return `${cause}call verify with this run`;
}
