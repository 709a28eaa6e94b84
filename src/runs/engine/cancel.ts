import { snapshotTree } from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import { Refusal } from "../../core/errors.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import { updateAwaiting } from "./approval/pending.ts";
import { addNote } from "./briefs/notes.ts";
import { finishRun } from "./finish.ts";
import type { Run, Task } from "./model.ts";
import { findRun, findTask, tasksOf } from "./rows.ts";
import { advance, reopen } from "./tasks/scheduler.ts";

/** Gives up a whole run, which ends as failed, or drops one task that has done no work. */
export async function cancel(context: EngineContext, request: { run?: string; taskId?: string }) {
  const { store } = context;
  const tree = await snapshotTree(context);
  return store.write(() => {
    if (!request.taskId) return cancelRun(context, findRun(context, request.run), tree);
    const { run, task } = findTask(store, request.taskId, request.run, context.root);
    dropTask(store, task);
    addNote(context, { run: run.id, text: `Task "${task.id}" was dropped` });
    reopen(store, run);
    const { ending } = advance(context, updateAwaiting(store, run.id), tree);
    return { run: run.id, cancelled: [task.id], outcome: ending?.outcome };
  });
}

function cancelRun(context: EngineContext, run: Run, tree: string) {
  const { store } = context;
  const refuse = (fault: string) =>
    new Refusal("conflict", `Cannot cancel run "${run.id}": ${fault}`);
  if (run.outcome && run.outcome !== "failed") throw refuse("it has finished");
  const unfinished = tasksOf(store, run.id).filter(({ status }) => status !== "completed");
  if (unfinished.some(({ leaseUntil = 0 }) => leaseUntil > Date.now())) {
    throw refuse("stop its crew first");
  }
  store.run("UPDATE runs SET cancelled = 1 WHERE id = ?", run.id);
  store.run(
    `UPDATE tasks SET status = 'failed', dispatched = 0, error = 'the run was cancelled', ended_at = ?
     WHERE run = ? AND status = 'running'`,
    ...[Date.now(), run.id],
  );
  const { outcome } = finishRun(context, { ...run, cancelled: true }, tree);
  return { run: run.id, cancelled: unfinished.map(({ id }) => id), outcome };
}

function dropTask(store: Store, task: Task): void {
  const refuse = (fault: string) =>
    new Refusal("conflict", `Cannot drop task "${task.id}": ${fault}`);
  // Otherwise dropping a task would be a way round its failing check.
  const declined = task.gate !== undefined && task.status === "failed" &&
    task.startedAt === undefined;
  if (task.attempts > 0 && !declined) throw refuse("it was started. Finish it, or cancel the run");
  if (task.status === "completed") throw refuse("it is completed");
  const dependants = tasksOf(store, task.run).filter(({ dependsOn }) =>
    dependsOn.includes(task.id)
  );
  if (dependants.length > 0) {
    throw refuse(`drop ${quoteList(dependants.map(({ id }) => id))} first`);
  }
  store.run("DELETE FROM tasks WHERE id = ? AND run = ?", task.id, task.run);
  store.run("DELETE FROM task_edges WHERE task = ? AND run = ?", task.id, task.run);
  store.run("DELETE FROM attempts WHERE task = ? AND run = ?", task.id, task.run);
}
