import { fit } from "../lib/terminal/layout.ts";
import type { RunView } from "../runs/engine/mod.ts";
import { type Section, taskSectionsOf } from "./sections.ts";
import { countStates, GLYPHS, taskRowsOf, type TaskState } from "./task_rows.ts";

// Only outlines are coloured, so that the diagram suits light and dark pages alike.
// deno-fmt-ignore
const STROKES: Record<TaskState, string> = {
  verified: "#1a9c5b", cached: "#1a9c5b", reported: "#c98a04", running: "#2f81f7",
  ready: "#8b949e", waiting: "#8b949e", blocked: "#8b949e", gated: "#a371f7", failed: "#e5484d",
};

/** A run as a Mermaid flowchart. Nodes are numbered, so no task's name is read as syntax. */
export function drawMermaid(view: RunView, now: number): string {
  const tasks = taskRowsOf(view, now);
  const nodes = new Map(tasks.map(({ id }, at) => [id, `t${at}`]));
  let drawn = 0;
  const subgraph = ({ title, tasks, sections }: Section): string[] => [
    `subgraph s${drawn++}["${label(title)}"]`,
    ...[
      ...tasks.map(({ id, state, description }) =>
        `${nodes.get(id)}["${GLYPHS[state]} ${label(id)}<br>${label(description)}"]:::${state}`
      ),
      ...sections.flatMap(subgraph),
    ].map((line) => `  ${line}`),
    "end",
  ];
  const lines = [
    ...taskSectionsOf(tasks).flatMap(subgraph),
    ...tasks.flatMap(({ id, dependsOn }) =>
      dependsOn.map((upstream) => `${nodes.get(upstream)} --> ${nodes.get(id)}`)
    ),
    ...countStates(tasks).map(([state]) =>
      `classDef ${state} stroke:${STROKES[state]},stroke-width:2px`
    ),
  ];
  return ["flowchart LR", ...lines.map((line) => `  ${line}`)].join("\n");
}

function label(text: string): string {
  return fit(text, 60).replace(/[^\p{L}\p{M}\p{N} ,./…-]/gu, (sign) => `#${sign.codePointAt(0)};`);
}
