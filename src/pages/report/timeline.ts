import { succeeded } from "../../checks/engine/mod.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../lib/time.ts";
import type { TaskState } from "../task_rows.ts";
import { duration } from "../words.ts";
import { type Content, glyph, type Html, markup, panel, type ReportData } from "./parts.ts";

/** With more, tasks that did not overlap share a row. */
const MOST_NAMED_ROWS = 30;

const ROUND = [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 45];
const STEPS_MS = [100, 1_000, MINUTE_MS, HOUR_MS]
  .flatMap((unit) => ROUND.filter((n) => unit > 100 || n < 10).map((n) => n * unit));

interface Span {
  start: number;
  end: number;
  look: TaskState;
  title: string;
  anchor: string;
  critical?: boolean;
}

/** When each try at a task and each check ran. It is left out until something has. */
export function timelinePanel(data: ReportData): Content {
  const { view, tasks, anchors, critical, now } = data;
  const attempts = Map.groupBy(view.attempts, ({ task }) => task);
  const onChain = new Set(critical.tasks.length > 1 ? critical.tasks : []);
  const timed = tasks.map((task) => {
    const current = { status: "running" as const, startedAt: task.startedAt, endedAt: now };
    const tries = [...attempts.get(task.id) ?? [], ...task.status === "running" ? [current] : []];
    const spans = tries.map(({ status, startedAt, endedAt }): Span => ({
      start: startedAt ?? endedAt,
      end: endedAt,
      look: status === "completed" || status === "running"
        ? task.state
        : status === "released"
        ? "waiting"
        : "failed",
      title: `${task.id}: ${status}`,
      anchor: anchors.get(task.id)!,
      critical: onChain.has(task),
    }));
    return { task, spans };
  }).filter(({ spans }) => spans.length > 0);
  const checks = view.evidence.map((evidence): Span => ({
    start: evidence.endedAt - evidence.durationMs,
    end: evidence.endedAt,
    look: succeeded(evidence) ? "verified" : "failed",
    title: `check ${evidence.name}: ${succeeded(evidence) ? "passed" : "failed"}`,
    anchor: "checks",
  }));
  const work = timed.flatMap(({ spans }) => spans);
  if (work.length + checks.length === 0) return undefined;

  const start = [...work, ...checks].reduce((first, span) => Math.min(first, span.start), now);
  const taken = [...work, ...checks].reduce((most, span) => Math.max(most, span.end - start), 1);
  // Four equal steps of a round length, so that the axis reads well.
  const step = STEPS_MS.find((ms) => ms * 4 >= taken) ?? Math.ceil(taken / 4 / DAY_MS) * DAY_MS;
  const length = step * 4;
  const share = (ms: number) => `${(ms / length * 100).toFixed(2)}%`;
  const bar = (span: Span) =>
    markup`<a class="bar ${span.look}${span.critical && " critical"}" href="#${span.anchor}"
      title="${span.title}, ${duration(span.end - span.start)}" tabindex="-1"
      style="left:${share(span.start - start)};width:${share(span.end - span.start)}"></a>`;
  const row = (label: Content, tracks: Span[][]): Html =>
    markup`<div class="label">${label}</div><div class="lanes${tracks.length > 12 && " thin"}">
      ${tracks.map((spans) => markup`<div>${spans.map(bar)}</div>`)}</div>`;
  const tracks = packed(work);
  const rows = timed.length <= MOST_NAMED_ROWS
    ? timed.map(({ task, spans }) => row([glyph(task.state), " ", task.id], [spans]))
    : row(`${timed.length} tasks`, tracks);
  const ticks = [0, 1, 2, 3, 4].map((n) => markup`<span>${n && duration(step * n)}</span>`);
  return panel(
    "timeline",
    "Timeline",
    tracks.length > 1 && `up to ${tracks.length} at once`,
    markup`<div class="gantt">${rows}${checks.length > 0 && row("checks", packed(checks))}
      <div></div><div class="axis">${ticks}</div></div>`,
  );
}

/** Spans in as few tracks as keep them apart. */
function packed(spans: Span[]): Span[][] {
  const tracks: Span[][] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const free = tracks.find((track) => track.at(-1)!.end <= span.start);
    if (free) free.push(span);
    else tracks.push([span]);
  }
  return tracks;
}
