import { snapshotTree } from "../../../checks/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { clip } from "../../../lib/text/phrases.ts";
import { findRun, findTask, selectTasks, tasksOf } from "../rows.ts";
import { releaseTasks } from "../tasks/retry.ts";
import { upstreamOf } from "../tasks/task_graph.ts";
import { briefOf } from "./brief.ts";
import { addNote, notesOf } from "./notes.ts";

const MAX_ANCESTORS = 20;
const MAX_NOTES = 12;

/** Frees a run's claimed tasks for whoever comes next, and leaves them a note. */
export async function handOff(context: EngineContext, request: { run?: string; text?: string }) {
  const { store } = context;
  const tree = await snapshotTree(context);
  return store.write(() => {
    const run = findRun(context, request.run);
    // A crew's workers are still at it, whoever takes over the conversation.
    const claimed = selectTasks(store, "WHERE run = ? AND status = 'running'", run.id)
      .filter(({ leaseUntil = 0 }) => leaseUntil < Date.now());
    releaseTasks(context, run, claimed, tree);
    if (request.text) addNote(context, { run: run.id, text: `Handoff: ${request.text}` });
    return {
      run: run.id,
      released: claimed.map(({ id }) => id),
      prompt:
        `Continue GraphyLoop run "${run.id}": call run_control with action "resume" and that run`,
    };
  });
}

/** The notes on a run as a whole, latest last. */
export function runNotes({ store }: EngineContext, run: string) {
  return notesOf(store, run).filter(({ task, topic }) => !task && !topic).slice(-MAX_NOTES)
    .map(({ text, answer }) => ({ text, answer }));
}

/** What it takes to pick one task up again: the goal, what came before it, and its notes. */
export async function resumeTask(
  context: EngineContext,
  request: { run?: string; taskId: string; topic?: string },
) {
  const { store } = context;
  const { run, task } = findTask(store, request.taskId, request.run, context.root);
  const own = notesOf(store, run.id, task.id).filter((note) => note.task);
  return {
    run: run.id,
    goal: run.goal,
    taskId: task.id,
    status: task.status,
    ancestors: upstreamOf(task, tasksOf(store, run.id)).slice(-MAX_ANCESTORS)
      .map(({ id, status, description }) => ({ id, status, description: clip(description, 100) })),
    topics: [...new Set(own.flatMap(({ topic }) => topic ?? []))],
    brief: await briefOf(context, { ...request, run: run.id }),
  };
}
