import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import { type Operation, operation } from "../core/operation.ts";
import { LAUNCHES } from "../harnesses/mod.ts";
import { quoteList } from "../lib/text/phrases.ts";
import { name, retryRun, text } from "../runs/mod.ts";
import { type CrewStatus, crewStatus, findCrew, knownCrews } from "./crew_status.ts";
import type { LogLine } from "./log.ts";
import { refuseWorkers } from "./starting/readiness.ts";
import { startCrew } from "./starting/start.ts";
import { followLog, logPrinter, watchCrew } from "./views/follow.ts";
import { drawPlan, drawStatus, drawTask, logPainter, statusText } from "./views/screens.ts";
import { writeSummary } from "./views/summary.ts";
import { applyBranch, resetCrew, stopCrew } from "./wind_down.ts";
import { withHarnesses } from "./workers/staffing.ts";

const flag = z.boolean().default(false);
const CLIENTS = Object.keys(LAUNCHES).join(", ").replace(/, (?=\w+$)/, " or ");
const harness = z.array(name).default([]);
const target = { run: name.optional(), task: name.optional() };
const TARGET_HELP = {
  run: "A run, or a task of the latest crew. By default the latest crew",
  task: "Only this task",
};

const targeted = { input: z.object(target), positionals: ["run" as const], help: TARGET_HELP };
const hasFailed = ({ state }: CrewStatus) => state === "failed" || state === "stopped";

/** `crew`. */
export const crewCommand: Operation = operation({
  command: "crew",
  summary: "Have headless workers take a goal or a run to a verified branch",
  details:
    'The goal may follow a number of workers, or roles such as "2:explore+1:code-reviewer". ' +
    "Workers edit in git worktrees of their own, and a task lands on the branch graphyloop/RUN only " +
    "if it keeps to its files and passes its checks. It exits with 0 only if every task succeeded.",
  input: z.object({
    goal: z.array(text).default([]),
    run: name.optional(),
    ...{ harness, dryRun: flag, serial: flag, watch: flag, detach: flag },
  }),
  positionals: ["goal"],
  help: {
    goal: "What to do, after an optional number of workers or list of roles",
    run: "Execute or resume this run",
    harness: `${CLIENTS}; ROLE=CLIENT for one role`,
    dryRun: "Show the tasks, and start no worker. Splitting a goal still calls a model",
    serial: "One task at a time",
    watch: "Show the live tree and the workers' logs",
    detach: "Return at once, and let the crew work on",
  },
  effect: "destroy",
  network: true,
  interruptible: true,
  run(request, call) {
    const commands = operations.flatMap(({ command }) => command!.split(" ").slice(1));
    return startCrew(request, call, commands);
  },
  text: (started) => "plan" in started ? drawPlan(started.plan) : drawStatus(started),
  reply: (started) =>
    "plan" in started ? started : {
      run: started.run,
      state: started.state,
      reason: started.reason,
      warnings: started.warnings.length > 0 ? started.warnings : undefined,
      next: statusText(started),
    },
  failed: (started) => !("plan" in started) && hasFailed(started),
});

const status = operation({
  command: "crew status",
  summary: "Show a crew's tasks, spending and branch",
  ...targeted,
  effect: "write",
  async run(request, { project }) {
    const { run, task } = await findCrew(project, request);
    const otherCrews = (await knownCrews(project))
      .filter((crew) => crew.run !== run && crew.endedAt === undefined).map((crew) => crew.run);
    return { ...await crewStatus(project, run, { task }), task, otherCrews };
  },
  text: ({ task, otherCrews, ...status }) =>
    task !== undefined
      ? [drawTask(status.view, task), ...status.unmerged.map((place) => `Kept: ${place}`)].join(
        "\n",
      )
      : drawStatus(status) +
        (otherCrews.length > 0 ? `\nAlso at work: ${quoteList(otherCrews)}` : ""),
});

const watch = operation({
  command: "crew watch",
  summary: "Follow a crew's tree and logs until it ends. Ctrl-C leaves it working",
  ...targeted,
  effect: "write",
  interruptible: true,
  async run(request, { project, signal, interactive }) {
    const { run, task } = await findCrew(project, request);
    await watchCrew(project, { run, task, signal }, interactive);
    // It may have ended by being killed.
    await knownCrews(project);
    return await crewStatus(project, run);
  },
  text: drawStatus,
  failed: hasFailed,
});

const logs = operation({
  command: "crew logs",
  summary: "Print what a crew's workers said and did",
  input: z.object({ ...target, tail: z.int().min(1).optional(), follow: flag }),
  positionals: ["run"],
  help: {
    ...TARGET_HELP,
    tail: "Only the last so many lines",
    follow: "Go on until the crew ends",
  },
  effect: "write",
  interruptible: true,
  async run({ tail = Infinity, follow, ...request }, { project, signal }) {
    const { run, task } = await findCrew(project, request);
    const print = logPrinter("stdout");
    let lines: LogLine[] | undefined;
    const lasts = follow ? undefined : () => false;
    await followLog(project, { run, task, signal, lasts }, (added) => {
      const shown = lines ? added : added.slice(-tail);
      lines = follow ? [] : shown;
      if (follow) shown.forEach(print);
    });
    return { run, lines: lines! };
  },
  text({ lines }) {
    const paint = logPainter();
    return lines.map((line) => paint(line)).join("\n");
  },
});

const collect = operation({
  command: "crew collect",
  summary: "Summarise a crew's results, and with --apply merge its branch into yours",
  input: z.object({ ...target, apply: flag, force: flag, noAi: flag, harness }),
  positionals: ["run"],
  help: {
    ...TARGET_HELP,
    apply: "Merge the crew's branch into the one you are on",
    force: "Apply what landed, though the crew did not succeed",
    noAi: "Call no model: list the results without an overview",
    harness: "The client that writes the overview",
  },
  effect: "destroy",
  network: true,
  interruptible: true,
  async run({ apply, force, noAi, harness, ...request }, { project, signal, progress }) {
    refuseWorkers(project);
    const { run, task } = await findCrew(project, request);
    if (apply && task !== undefined) {
      throw new Refusal(
        "usage",
        `Cannot apply task "${task}" alone: a crew's branch is merged whole`,
      );
    }
    const settings = noAi ? undefined : withHarnesses(project.config.crew, harness);
    let status = await crewStatus(project, run, { task });
    const merge = apply ? await applyBranch(project, status, force) : undefined;
    if (merge) status = { ...status, applied: true };
    progress("Writing the summary");
    return {
      ...status,
      ...merge,
      ...await writeSummary(project, status, { task, settings, signal }),
    };
  },
  text: ({ summary, file, warning, isAsChecked, ...status }) =>
    [
      summary,
      warning,
      `Saved as ${file}`,
      (status.branch || status.state !== "succeeded") && statusText(status),
      isAsChecked === false &&
      'Your own commits were not part of its checks: run "graphyloop verify"',
    ].filter(Boolean).join("\n"),
});

/** `crew stop`. */
export const crewStopCommand = operation({
  command: "crew stop",
  summary: "Stop every crew of the project, one crew or one worker. Their work is kept",
  ...targeted,
  help: { ...TARGET_HELP, run: "A run, or a task of the latest crew. By default every crew" },
  effect: "destroy",
  async run(request, { project }) {
    refuseWorkers(project);
    const targets: { run: string; task?: string }[] = (request.run ?? request.task) === undefined
      ? (await knownCrews(project)).filter(({ endedAt }) => endedAt === undefined)
      : [await findCrew(project, request)];
    const stopped = await Promise.all(
      targets.map(async ({ run, task }) =>
        await stopCrew(project, run, task) ? [{ run, task }] : []
      ),
    );
    return { stopped: stopped.flat() };
  },
  text: ({ stopped }) =>
    stopped.map(({ run, task }) => `Stopped ${task ?? run}. Carry on: graphyloop crew --run ${run}`)
      .join("\n") || "Nothing was at work",
});

const reset = operation({
  command: "crew reset",
  summary: "Remove an ended crew's logs and merged branch, or give one task another attempt",
  details: "Unmerged work is never removed, and a new crew needs no reset.",
  ...targeted,
  help: { ...TARGET_HELP, task: "Requeue this failed task, even past its retries" },
  effect: "destroy",
  async run(request, { project }) {
    refuseWorkers(project);
    const { run, task } = await findCrew(project, request);
    if (task === undefined) return { run, kept: await resetCrew(project, run) };
    await retryRun(project, { run, taskId: task, force: true });
    return { run, task, kept: [] };
  },
  text: ({ run, task, kept }) =>
    task !== undefined ? `Requeued ${task}. Carry on: graphyloop crew --run ${run}` : [
      `Reset the crew of ${run}`,
      ...kept.length > 0
        ? ['These hold unmerged work and stay; "git branch -D" deletes a branch:']
        : [],
      ...kept.map((place) => `  ${place}`),
    ].join("\n"),
});

/** Crews of headless workers. */
export const operations: Operation[] = [
  crewCommand,
  status,
  watch,
  logs,
  collect,
  crewStopCommand,
  reset,
];
