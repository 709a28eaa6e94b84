import { join } from "node:path";
import * as z from "zod";
import { type Operation, operation } from "../../core/operation.ts";
import { removeIfPresent } from "../../lib/files.ts";
import { alignColumns } from "../../lib/terminal/layout.ts";
import { clip, count, oneLine } from "../../lib/text/phrases.ts";
import { DAY_MS } from "../../lib/time.ts";
import { reportsFolder } from "../../pages/mod.ts";
import { halfDoneLines, halfDoneOf } from "../half_done.ts";
import { approvalReply, shortList } from "../replies.ts";
import { retryRun } from "../retry_run.ts";
import { name, RUN_HELP, text } from "../task_input.ts";

function labelled(lists: Record<string, string[] | undefined>): string[] {
  return Object.entries(lists).filter(([, ids]) => ids?.length)
    .map(([label, ids]) => `${label}: ${shortList(ids, 20)!.join(", ")}`);
}

const list = operation({
  command: "run list",
  summary: "List runs, newest first",
  input: z.object({ limit: z.int().min(1).max(10_000).default(20) }),
  help: { limit: "How many" },
  effect: "read",
  run: async ({ limit }, { project }) => ({ runs: await project.engine.runs.listRuns(limit) }),
  text: ({ runs }) =>
    alignColumns(
      runs.map((
        { id, state, tally, goal },
      ) => [id, state, `${tally.completed}/${tally.total}`, clip(oneLine(goal), 50)]),
    ).join("\n") || "No runs yet",
});

/** `run retry`. */
export const retryCommand = operation({
  command: "run retry",
  summary: "Requeue failed and abandoned tasks",
  details: "Completed tasks stay completed. A claimed task is abandoned once the server that " +
    "claimed it has exited, or after runs.abandonedAfterMinutes.",
  input: z.object({ run: name.optional(), taskId: name.optional(), force: z.boolean().optional() }),
  positionals: ["run"],
  help: {
    run: "By default the newest unfinished run",
    taskId: "Only this task",
    force: "Retry past runs.maxRetries",
  },
  effect: "write",
  async run(request, { project }) {
    const { run, retried, exhausted, unblocked } = await retryRun(project, request);
    const short = (ids: string[]) => shortList(ids) ?? [];
    return {
      run,
      retried: short(retried),
      exhausted: short(exhausted),
      unblocked: short(unblocked),
    };
  },
  failed: ({ retried, exhausted }) => retried.length === 0 && exhausted.length > 0,
  text: ({ run, retried, exhausted }) =>
    labelled({ Requeued: retried, "Out of retries (--force overrides)": exhausted }).join("\n") ||
    `Run ${run} has nothing to retry`,
});

/** `run resume`. */
export const resumeCommand = operation({
  command: "run resume",
  summary: "Pick up an unfinished run, or one of its tasks",
  details:
    "For a run, this requeues what failed or was abandoned and says what is half done and what can start. " +
    "For a task, it gives the goal, the tasks before it and its notes.",
  input: z.object({ run: name.optional(), taskId: name.optional(), topic: name.optional() }),
  positionals: ["run"],
  help: {
    run: "By default the newest unfinished run",
    taskId: "Resume this task",
    topic: "Include this side thread's notes",
  },
  effect: "write",
  async run({ run: id, taskId, topic }, { project }) {
    const { runs } = project.engine;
    if (taskId) {
      const task = await runs.resumeTask({ run: id, taskId, topic });
      return { ...task, halfDone: await halfDoneOf(project, task.run) };
    }
    const { run, retried, exhausted } = await retryRun(project, { run: id });
    const { approval, waves: _, ...status } = await runs.runStatus(run);
    return {
      ...status,
      retried: shortList(retried),
      exhausted: shortList(exhausted),
      halfDone: await halfDoneOf(project, run),
      notes: await runs.runNotes(run),
      assignments: (await runs.assignmentsOf(run)).filter(({ ready }) => ready),
      approval: approvalReply(approval),
    };
  },
  text(result) {
    const halfDone = result.halfDone && halfDoneLines(result.halfDone).join("\n");
    if ("brief" in result) {
      const before = result.ancestors.map(({ id }) => id);
      return [result.brief, halfDone, ...labelled({ After: before, "Side topics": result.topics })]
        .filter(Boolean).join("\n\n");
    }
    const { run, goal, state, tally, retried, exhausted, dispatchNow, running, notes } = result;
    return [
      `Run ${run}: ${state}, ${tally.completed}/${tally.total} done. ${goal}`,
      ...labelled({
        Requeued: retried,
        "Out of retries": exhausted,
        Running: running,
        Ready: dispatchNow,
      }),
      halfDone,
      ...notes.map(({ text, answer }) => `Note: ${text}${answer ? ` → ${answer}` : ""}`),
      result.approval?.summary,
      state === "open" &&
      `Continue with "/graph --resume" in your harness, or: graphyloop crew --run ${run}`,
    ].filter(Boolean).join("\n");
  },
});

/** `run note`. */
export const noteCommand = operation({
  command: "run note",
  summary: "Attach a remark, or a question and its answer, to a task or run",
  input: z.object({
    text: text.trim().min(1),
    answer: text.optional(),
    taskId: name.optional(),
    topic: name.optional(),
    run: name.optional(),
  }),
  positionals: ["text"],
  help: {
    answer: "The answer; repeat the question's text to add it later",
    taskId: "Without it, the note is on the whole run",
    topic: "Put it in a side thread, which briefs leave out",
    run: RUN_HELP,
  },
  effect: "write",
  run: (request, { project }) => project.engine.runs.addNote(request),
  text: ({ run, taskId }) => `Noted on ${taskId ? `task ${taskId} of ` : ""}run ${run}`,
});

/** `run handoff`. */
export const handoffCommand = operation({
  command: "run handoff",
  summary: "Free a run's claimed tasks so that another harness can continue it",
  input: z.object({ run: name.optional(), text: text.optional() }),
  positionals: ["run"],
  help: { run: RUN_HELP, text: "What whoever continues should know" },
  effect: "write",
  run: (request, { project }) => project.engine.runs.handOff(request),
  text: ({ released, prompt }) =>
    [...labelled({ Released: released }), "Paste this into the other harness:", prompt].join("\n"),
});

/** `run cancel`. */
export const cancelCommand = operation({
  command: "run cancel",
  summary: "Give a run up, or drop a task that was never started",
  details: "A cancelled run ends as failed and cannot be retried. No file is touched.",
  input: z.object({ run: name.optional(), taskId: name.optional() }),
  positionals: ["run"],
  help: { run: RUN_HELP, taskId: "Drop only this task" },
  effect: "destroy",
  async run(request, { project }) {
    const done = await project.engine.runs.cancel(request);
    return { ...done, cancelled: shortList(done.cancelled) ?? [], taskId: request.taskId };
  },
  text: ({ run, taskId }) =>
    taskId ? `Dropped task ${taskId} of run ${run}` : `Cancelled run ${run}`,
});

/** `run commit`. */
export const commitCommand = operation({
  command: "run commit",
  summary: "Commit a finished run's files, and no others",
  details:
    "Its files are those that its agent changed or, without hooks, that its tasks own or its scope names. " +
    "It asks before committing one that may also hold your edits, or is outside the scope.",
  input: z.object({
    run: name.optional(),
    message: text.optional(),
    files: z.array(text).min(1).optional(),
    yes: z.boolean().optional(),
    force: z.boolean().optional(),
  }),
  positionals: ["run"],
  help: {
    run: "By default the newest run",
    message: "By default the run's goal",
    files:
      "Commit exactly these of the files that changed since it began, by path from the project's root",
    yes: "Commit the files that it would ask about",
    force: "Commit its files whole without asking, even though git ignores new source",
  },
  effect: "destroy",
  run: async (request, call) => (await import("../commit/commit_run.ts")).commitRun(call, request),
  text: ({ run, outcome, commit, files, leftOut, usersEdits, hiddenSource }) =>
    [
      `Committed ${count(files.length, "file")} of ${outcome} run ${run} as ${commit}`,
      ...labelled({
        "Left out (--files commits them)": leftOut,
        "Your own edits stay uncommitted in": usersEdits,
      }),
      ...hiddenSource ? [hiddenSource] : [],
    ].join("\n"),
});

const prune = operation({
  command: "run prune",
  summary: "Delete old runs with their evidence and cached results",
  details: "Open runs are deleted only by name. Memories and episodes stay.",
  input: z.object({
    runs: z.array(name).default([]),
    days: z.number().min(0).default(30),
    dryRun: z.boolean().default(false),
  }),
  positionals: ["runs"],
  help: {
    runs: "Delete these, whatever their age",
    days: "Delete runs that ended this long ago",
    dryRun: "Only list them",
  },
  effect: "destroy",
  async run({ runs, days, dryRun }, { project }) {
    const before = Math.floor(Date.now() - days * DAY_MS);
    const pruned = await project.engine.runs.pruneRuns({ runs, before, dryRun });
    for (const run of dryRun ? [] : pruned) {
      removeIfPresent(join(reportsFolder(project), `${run}.html`));
      await (await import("../../crew/mod.ts")).removeCrewFiles(project, run);
    }
    return { pruned, dryRun };
  },
  text: ({ pruned, dryRun }) =>
    labelled({ [dryRun ? "Would delete" : "Deleted"]: pruned })[0] ?? "No run is that old",
});

/** Managing runs. `run_control` reaches the same operations. */
export const operations: Operation[] = [
  list,
  retryCommand,
  resumeCommand,
  noteCommand,
  handoffCommand,
  cancelCommand,
  commitCommand,
  prune,
];
