import { cyan, dim, green, magenta, red, yellow } from "../../lib/terminal/colours.ts";
import { fit, pad, widthOf } from "../../lib/terminal/layout.ts";
import { oneLine } from "../../lib/text/phrases.ts";
import type { RunView } from "../../runs/engine/mod.ts";
import { GLYPHS, type TaskRow, type TaskState } from "../task_rows.ts";
import { effort } from "../words.ts";

const LONGEST_ID = 28;
const SHORTEST_DESCRIPTION = 10;
/** Descriptions get this much before other columns get any, and are never padded further. */
const USUAL_DESCRIPTION = 40;
const LONGEST_DESCRIPTION = 100;
const LONGEST_UPSTREAM = 26;
const GAP = 2;

/** Colours text for a terminal. */
export type Paint = (text: string) => string;

/** The colour of each state of a task or a run. */
// deno-fmt-ignore
export const PAINTS: Record<TaskState | RunView["state"], Paint> = {
  verified: green, cached: green, reported: yellow, unverified: yellow, running: cyan, open: cyan,
  ready: String, waiting: dim, blocked: dim, gated: magenta, "awaiting approval": magenta,
  failed: red,
};

/**
 * Lays tasks out in columns, at indents of up to `deepest`. As room runs out the agent goes, then
 * the dependencies, then the description. With unlimited room, a long text pushes the rest along.
 */
export function taskLine(tasks: TaskRow[], columns: number, deepest: number) {
  const upstream = ({ dependsOn }: TaskRow) =>
    dependsOn.length > 0 ? `← ${dependsOn.join(", ")}` : "";
  const headline = ({ description }: TaskRow) =>
    fit(description.trim().split("\n", 1)[0]!, LONGEST_DESCRIPTION);
  const widest = (textOf: (task: TaskRow) => string, limit: number) =>
    Math.min(limit, tasks.reduce((most, t) => Math.max(most, widthOf(oneLine(textOf(t)))), 0));
  let room = columns - deepest;
  const take = (cells: number) => {
    if (cells === 0 || cells + GAP > room) return 0;
    room -= cells + GAP;
    return cells;
  };
  const effortCells = take(widest(effort, room - 12));
  const idCells = take(widest(({ id }) => id, Math.min(LONGEST_ID, room - GAP)));
  const wanted = widest(headline, Infinity);
  const usual = Math.min(wanted, USUAL_DESCRIPTION, Math.max(SHORTEST_DESCRIPTION, room - GAP));
  let textCells = take(usual);
  const upstreamCells = take(widest(upstream, LONGEST_UPSTREAM));
  const agentCells = take(widest(({ agent }) => agent, LONGEST_ID));
  if (textCells > 0 && columns < Infinity) textCells = Math.min(wanted, textCells + room);

  const column = (text: string, cells: number) =>
    pad(fit(text, columns < Infinity ? cells : Infinity), cells);
  return (task: TaskRow, indent: number): string => {
    const join = (cells: (string | false)[]) => cells.filter(Boolean).join(" ".repeat(GAP));
    const main = join([
      column(task.id, idCells + deepest - indent),
      textCells > 0 && column(headline(task), textCells),
    ]);
    const aside = join([
      effortCells > 0 && fit(effort(task), effortCells).padStart(effortCells),
      agentCells > 0 && column(task.agent, agentCells),
      upstreamCells > 0 && column(upstream(task), upstreamCells),
    ]).trimEnd();
    const sign = PAINTS[task.state](GLYPHS[task.state]);
    return `${sign} ${aside ? join([main, dim(aside)]) : main.trimEnd()}`;
  };
}
