import { raw } from "hono/html";
import { newSha256 } from "../../lib/hash.ts";
import { fit } from "../../lib/terminal/layout.ts";
import { count } from "../../lib/text/phrases.ts";
import { type RunView, totalUsage } from "../../runs/engine/mod.ts";
import { countStates, type TaskRow, type TaskState } from "../task_rows.ts";
import { template } from "../template.ts";
import { duration } from "../words.ts";
import { graphPanel } from "./graph.ts";
import {
  capped,
  type Content,
  type Html,
  markup,
  moment,
  panel,
  type ReportData,
  reportDataOf,
  taskLinks,
} from "./parts.ts";
import { checksPanel, filesPanel, scopePanel } from "./proof.ts";
import { noteThreads, taskListPanel } from "./task_list.ts";
import { timelinePanel } from "./timeline.ts";

/** Marks a page as ours to replace. */
export const PAGE_SIGNATURE = '<meta name="generator" content="GraphyLoop report">';

// deno-fmt-ignore
const STATE_LOOKS: Record<RunView["state"], TaskState> = {
  verified: "verified", unverified: "reported", failed: "failed", open: "running",
  "awaiting approval": "gated",
};

/** How an open page learns that it was rewritten: `script` is a file beside it, naming a stamp. */
export interface Liveness {
  script: string;
  stamp: string;
}

/** A run as one HTML page that loads nothing from anywhere else. */
export function reportPage(view: RunView, now: number, live?: Liveness): string {
  const data = reportDataOf(view, now);
  const { run, state } = view;
  const script = template("report/report.js");
  const label = run.cancelled ? "cancelled" : state;
  const notes = view.notes.filter(({ task }) => !task);
  const graphs = data.tasks.length > 0 &&
    [graphPanel(data), timelinePanel(data), taskListPanel(data)];
  return markup`<!doctype html><html lang="en">
    ${head(`${fit(run.goal, 80)} (${label})`, script)}
    <body data-script="${live?.script}" data-stamp="${live?.stamp}"><main>
    <header id="top">
      <p class="quiet"><b>GraphyLoop</b> run <code>${run.id}</code>
        · ${run.lane} lane · started ${moment(run.createdAt)}</p>
      <div><h1>${run.goal}</h1>
        <span id="state" class="pill ${STATE_LOOKS[state]}">${label}</span></div>
    </header>
    ${alerts(data)}
    <div id="figures">${figures(data)}</div>${graphs}
    <div id="pairs">${scopePanel(data)}${checksPanel(data)}${filesPanel(data)}
      ${notes.length > 0 && panel("notes", "Notes", false, noteThreads(notes))}</div>
    <footer>Written ${moment(now)}.${live && " It reloads when the run changes."}</footer>
    </main><script type="module">${raw(script)}</script></body></html>`.toString();
}

/** Its policy lets no script run but ours, should escaping ever fail. */
function head(title: string, script: string): Html {
  const hash = newSha256().update(script).digest("base64");
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; ` +
    `script-src 'sha256-${hash}' 'strict-dynamic'`;
  return markup`<head><meta charset="utf-8">${raw(PAGE_SIGNATURE)}
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="${policy}"><link rel="icon" href="data:,">
    <title>${title}</title><style>${
    raw(template("base.css") + template("report/report.css"))
  }</style></head>`;
}

/** What needs a person: an approval, failed tasks, or an ending without proof. */
function alerts(data: ReportData): Content {
  const { view: { run, state, pending, checks }, tasks } = data;
  const alert = (look: TaskState, title: string, body: Content) =>
    markup`<section class="alert ${look}"><h2>${title}</h2>${body}</section>`;
  const failed = tasks.filter(({ state }) => state === "failed");
  const failure = ({ id, error }: TaskRow) =>
    markup`<p>${taskLinks(data, [id])}${fit(error ?? "", 300)}</p>`;
  const lacking = checks.filter(({ passed }) => !passed)
    .map(({ name, reason }) => markup`<p>Check <b>${name}</b> ${reason}.</p>`);
  return [
    pending && state !== "verified" && alert("gated", "Waiting for your approval", [
      markup`<pre>${pending.summary}</pre><p>Reply <code>approve</code> in the conversation, or run `,
      markup`<code>graphyloop scope approve ${run.id}</code></p>`,
    ]),
    failed.length > 0 &&
    alert("failed", `${count(failed.length, "task")} failed`, capped(failed, 8, failure)),
    state === "unverified" && alert(
      "reported",
      "Finished, but not proven",
      checks.length > 0 ? lacking : markup`<p>The run has no checks.</p>`,
    ),
  ];
}

function figures({ view, tasks, critical, now }: ReportData): Content {
  const { run, tally, checks, files, outsideScope } = view;
  const figure = (label: string, value: Content, remark: Content) =>
    markup`<div><h2>${label}</h2><strong>${value}</strong><small>${remark}</small></div>`;
  const meter = countStates(tasks).map(([state, amount]) =>
    markup`<i class="${state}" style="flex:${amount}" title="${amount} ${state}"></i>`
  );
  const retries = tasks.reduce((sum, task) => sum + task.retries, 0);
  const passing = checks.filter(({ passed }) => passed).length;
  const { inputTokens, outputTokens, costUsd } = totalUsage(view.attempts);
  const compact = new Intl.NumberFormat("en-US", { notation: "compact" }).format;
  const reporting = view.attempts.filter(({ usage }) => usage).length;
  return [
    figure(
      "Tasks",
      `${tally.completed} of ${tally.total}`,
      markup`<span class="meter">${meter}</span>`,
    ),
    figure(
      "Elapsed",
      duration((run.endedAt ?? now) - run.createdAt),
      `${count(retries, "retry", "retries")}, ${count(tally.cached, "cache hit")}`,
    ),
    critical.durationMs > 0 &&
    figure("Critical path", duration(critical.durationMs), count(critical.tasks.length, "task")),
    figure(
      "Checks",
      checks.length > 0 ? `${passing} of ${checks.length}` : "None",
      checks.length > 0 && "passing",
    ),
    figure(
      "Files changed",
      files.length,
      outsideScope.length > 0
        ? markup`<b class="failed">${outsideScope.length} outside the scope</b>`
        : files.length > 0 && view.scopes.length > 0 && "all within the scope",
    ),
    (inputTokens ?? outputTokens) !== undefined && figure(
      "Tokens",
      compact((inputTokens ?? 0) + (outputTokens ?? 0)),
      `${costUsd === undefined ? "" : `$${costUsd.toFixed(2)}, `}reported by ${
        count(reporting, "attempt")
      }`,
    ),
  ];
}
