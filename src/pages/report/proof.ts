import { stripVTControlCharacters } from "node:util";
import {
  type Evidence,
  FINDING_KINDS,
  FINDING_TITLES,
  type FindingKind,
  succeeded,
} from "../../checks/engine/mod.ts";
import { abridged, count } from "../../lib/text/phrases.ts";
import { scopeDiff, type Trace } from "../../runs/engine/mod.ts";
import { checkState, type TaskState } from "../task_rows.ts";
import { duration } from "../words.ts";
import {
  capped,
  chips,
  type Content,
  facts,
  glyph,
  markup,
  moment,
  panel,
  type ReportData,
  taskLinks,
} from "./parts.ts";

const MOST_RESULTS = 50;
const MOST_FILES = 1_000;

const TRACE_LOOKS: Record<Trace["state"], TaskState> = {
  verified: "verified",
  reported: "reported",
  open: "ready",
  untraced: "waiting",
};

/** How the run's checks stand on its latest files, and each time that one ran. */
export function checksPanel({ view: { checks, tests, evidence, run } }: ReportData): Content {
  const passes = `passes on the run's ${run.outcome ? "final" : "current"} files`;
  const states = checks.map((check) =>
    markup`<p class="line">${glyph(checkState(check))}
      <span><b>${check.name}</b> ${check.reason ?? passes}</span></p>`
  );
  const lookOf = (kind: FindingKind): TaskState => {
    if (kind === "failToPass") return "verified";
    const holdsBack = kind === "broken" || kind === "weakened";
    return holdsBack && tests[kind].some(({ accepted }) => !accepted) ? "failed" : "reported";
  };
  const findings = FINDING_KINDS.filter((kind) => tests[kind].length > 0).map((kind) =>
    markup`<details class="result" ${kind !== "failToPass" && "open"}><summary>
      ${glyph(lookOf(kind))}<b>${FINDING_TITLES[kind]}</b><span>${
      count(tests[kind].length, "test")
    }</span></summary>
      <pre>${
      abridged(
        tests[kind].map(({ name, message, lines = [], accepted }) =>
          [name + (accepted ? " (accepted)" : ""), ...message ? [message] : [], ...lines].join(
            "\n  ",
          )
        ),
        MOST_RESULTS,
      ).join("\n")
    }</pre></details>`
  );
  const result = (ran: Evidence) =>
    markup`<details class="result" id="evidence-${ran.id}"><summary>
      ${glyph(succeeded(ran) ? "verified" : "failed")}<b>${ran.name}</b>
      <span>${ran.timedOut ? "timed out" : `exit ${ran.exitCode}`}${
      ran.task && `, for ${ran.task}`
    }</span>
      <small>${duration(ran.durationMs)}</small></summary>
      ${
      facts({
        Command: chips([ran.definition.command]),
        ...ran.part && { "Left out": ran.part.leftOut },
        Ended: moment(ran.endedAt),
        Files: markup`tree <code>${ran.tree.slice(0, 12)}</code>`,
      })
    }${
      ran.output.trim() && markup`<pre>${stripVTControlCharacters(ran.output).trim()}</pre>`
    }</details>`;
  return panel(
    "checks",
    "Checks",
    evidence.length > 0 && `${count(evidence.length, "result")}, newest first`,
    [
      states,
      findings,
      checks.length + evidence.length === 0 &&
      markup`<p class="quiet">No check has run for this run.</p>`,
      capped(evidence.toReversed(), MOST_RESULTS, result),
    ],
  );
}

/** The requirements, what answers each of them, their history and who approved. */
export function scopePanel(data: ReportData): Content {
  const { scopes, approvals, trace } = data.view;
  const scope = scopes.at(-1);
  if (!scope && approvals.length === 0) return undefined;
  const criteria = trace.map(({ criterion, state, tasks, files, checks }) =>
    markup`<div class="line">${glyph(TRACE_LOOKS[state])}<div>${criterion} <small>${state}</small>
      <div>${taskLinks(data, tasks, 4)}${chips(files, 4)}${chips(checks, 4)}</div></div></div>`
  );
  const changes = scopes.slice(1).map((version, at) =>
    markup`<details id="scope-${version.version}"><summary>Version ${version.version}</summary><pre>${
      scopeDiff(scopes[at]!, version).join("\n")
    }</pre></details>`
  );
  return panel(
    "scope",
    "Scope",
    scope && `version ${scope.version}, confidence ${scope.confidence}`,
    [
      scope && markup`<p>${scope.behavior}</p>`,
      criteria,
      facts({
        Paths: scope && (scope.paths.length > 0 ? chips(scope.paths, 50) : "anywhere"),
        "Non-goals": scope?.nonGoals.map((nonGoal) => markup`<p>${nonGoal}</p>`),
        Questions: scope?.questions.map(({ question, answer }) =>
          markup`<p>${question} <b>${answer ?? "(open)"}</b></p>`
        ),
        Approved: approvals.map(({ kind, subject, source, approvedAt }) =>
          markup`<p>${kind} (${subject}) by ${source}, ${moment(approvedAt)}</p>`
        ),
        Changes: changes,
      }),
    ],
  );
}

/** The files that changed during the run, those outside its scope first. */
export function filesPanel({ view: { files, outsideScope } }: ReportData): Content {
  const outside = new Set(outsideScope);
  const line = (file: string) =>
    markup`<li>${file}${
      outside.has(file) && markup` <span class="pill failed">outside the scope</span>`
    }</li>`;
  const ordered = [...outsideScope, ...files.filter((file) => !outside.has(file))];
  return panel(
    "files",
    "Files",
    files.length > 0 && `${files.length} changed`,
    files.length === 0
      ? markup`<p class="quiet">No file has changed.</p>`
      : markup`<ul class="scroll" id="paths">${capped(ordered, MOST_FILES, line)}</ul>`,
  );
}
