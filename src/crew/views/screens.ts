import { blue, bold, cyan, dim, green, magenta, red, yellow } from "../../lib/terminal/colours.ts";
import { fit, terminalSize } from "../../lib/terminal/layout.ts";
import { abridged, clip, oneLine } from "../../lib/text/phrases.ts";
import { drawRun, duration, spending } from "../../pages/mod.ts";
import { type RunView, type TaskSpec, totalUsage } from "../../runs/engine/mod.ts";
import type { CrewStatus } from "../crew_status.ts";
import type { LogLine } from "../log.ts";

const COLOURS: ((text: string) => string)[] = [cyan, magenta, yellow, blue, green, red];
const SHOWN_UNMERGED = 10;

/** A function that draws log lines, giving each task a colour in the order in which they appear. */
export function logPainter(): (line: LogLine, columns?: number) => string {
  const tasks: string[] = [];
  return ({ at, task, event, text }, columns = Infinity) => {
    if (task !== undefined && !tasks.includes(task)) tasks.push(task);
    const paint = task === undefined ? dim : COLOURS[tasks.indexOf(task) % COLOURS.length]!;
    const [time, name] = [new Date(at).toTimeString().slice(0, 8), fit(task ?? "crew", 24)];
    const shown = columns < Infinity ? fit(text, columns - time.length - name.length - 3) : text;
    return `${dim(time)} ${paint(`${name}:`)} ${event ? bold(shown) : shown}`;
  };
}

/** A crew's run as an outline, then where its work is and what to do next. */
export function drawStatus(status: CrewStatus): string {
  const { columns = Infinity } = terminalSize();
  return `${drawRun(status.view, { columns, now: Date.now() })}\n\n${statusText(status)}`;
}

/** How a crew stands, where its work is and what to do next. */
export function statusText({ run, state, reason, branch, applied, unmerged, view }: CrewStatus) {
  const { completed, total } = view.tally;
  const { cancelled } = view.run;
  const opening = {
    running: "is at work",
    succeeded: "succeeded",
    failed: "failed",
    stopped: "ended early",
  };
  const force = state === "succeeded" ? "" : " --force";
  const failed = view.tasks.find(({ status }) => status === "failed");
  const next = state === "running"
    ? [`Follow it: graphyloop crew watch ${run}`, `End it:    graphyloop crew stop ${run}`]
    : [
      !cancelled && failed && failed.attempts > 1 &&
      `Allow one more attempt: graphyloop crew reset ${run} --task ${failed.id}`,
      !cancelled && (completed < total || state === "stopped") &&
      `Carry on: graphyloop crew --run ${run}`,
      branch && !applied && `Take it:  graphyloop crew collect ${run} --apply${force}`,
      !branch && completed > 0 && `Read it:  graphyloop crew collect ${run}`,
    ];
  return [
    `The crew ${opening[state]}${reason ? `: ${reason}` : ""}`,
    cancelled && "Its run was cancelled",
    state === "succeeded" && view.state === "unverified" && "No check has verified its work",
    branch && `Its work is on ${branch}${applied ? ", which you have merged" : ""}`,
    state !== "running" && unmerged.length > 0 && "Attempts that did not land are kept:",
    ...state === "running" ? [] : abridged(unmerged, SHOWN_UNMERGED).map((place) => `  ${place}`),
    ...next,
  ].filter(Boolean).join("\n");
}

/** One task with each of its attempts. */
export function drawTask({ tasks, attempts }: RunView, id: string): string {
  const task = tasks.find((task) => task.id === id)!;
  const tries = attempts.filter((attempt) => attempt.task === id);
  const lines = tries.map(({ status, startedAt, endedAt, usage, error }, at) => {
    const cost = [duration(endedAt - (startedAt ?? endedAt)), spending(usage ?? {})];
    const why = error ? `\n  ${clip(oneLine(error), 400)}` : "";
    return [`Attempt ${at + 1}: ${status}`, ...cost].filter(Boolean).join(", ") + why;
  });
  return [
    `${bold(id)}  ${task.status}  ${dim([task.agent, task.agentId].filter(Boolean).join(" on "))}`,
    task.description,
    ...lines,
    tries.length > 1 && spending(totalUsage(tries)),
    task.result,
  ].filter(Boolean).join("\n");
}

/** A plan that has not started. */
export function drawPlan(tasks: (TaskSpec & { harness: string })[]): string {
  return tasks.map(({ id, agent, harness, description, dependsOn, owns, checks }) =>
    [
      `${bold(id)}  ${dim(`${agent} on ${harness}`)}`,
      clip(oneLine(description), 400),
      ...Object.entries({ after: dependsOn, owns, checks }).filter(([, items]) => items.length > 0)
        .map(([label, items]) => dim(`${label}: ${items.join(", ")}`)),
    ].join("\n  ")
  ).join("\n");
}
