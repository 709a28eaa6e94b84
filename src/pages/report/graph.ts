import { fit } from "../../lib/terminal/layout.ts";
import { countStates, GLYPHS, type TaskRow } from "../task_rows.ts";
import { effort } from "../words.ts";
import { type GraphLayout, layOut, type Point } from "./graph_layout.ts";
import { glyph, type Html, markup, panel, type ReportData, taskLinks } from "./parts.ts";

/** Past this, edges would only be a haze, so just those of the critical path are drawn. */
const MOST_EDGES = 3_000;

/** The task graph, with its critical path picked out. */
export function graphPanel(data: ReportData): Html {
  const { tasks, anchors, critical } = data;
  const layout = layOut(tasks);
  const next = new Map(critical.tasks.slice(1).map(({ id }, at) => [critical.tasks[at]!.id, id]));
  const all = tasks.flatMap(({ id, dependsOn }) => dependsOn.map((from) => ({ from, to: id })));
  const isCritical = ({ from, to }: typeof all[number]) => next.get(from) === to;
  const edge = (link: typeof all[number]) =>
    markup`<path class="edge${isCritical(link) && " critical"}" d="${route(layout, link)}"
      data-from="${anchors.get(link.from)}" data-to="${anchors.get(link.to)}"/>`;
  const chain = critical.tasks.length > 1 ? critical.tasks.map(({ id }) => id) : [];
  const onChain = new Set(chain);
  const node = (task: TaskRow) => {
    const { x, y } = layout.corners.get(task.id)!;
    const { width, height } = layout.node;
    return markup`<a class="node ${task.state}${onChain.has(task.id) && " critical"}"
      href="#${anchors.get(task.id)}" transform="translate(${x} ${y})">
      <title>${task.id} (${task.state}): ${fit(task.description, 200)}</title>
      <rect width="${width}" height="${height}" rx="${layout.dense ? 5 : 9}"/>
      ${
      layout.dense
        ? markup`<text class="sign" x="11" y="15">${GLYPHS[task.state]}</text>`
        : card(task)
    }
    </a>`;
  };
  const legend = countStates(tasks)
    .map(([state, amount]) => markup`<span>${glyph(state)} ${amount} ${state}</span>`);
  const { width, height, dense } = layout;
  return panel(
    "graph",
    "Graph",
    legend,
    markup`<div class="scroll" id="board"><svg class="${dense ? "dense" : "cards"}" width="${width}"
      viewBox="0 0 ${width} ${height}" style="min-width:${Math.round(width * 0.75)}px">
      ${all.length <= MOST_EDGES && all.filter((link) => !isCritical(link)).map(edge)}
      ${all.filter(isCritical).map(edge)}${tasks.map(node)}
    </svg></div>
    ${
      chain.length > 0 &&
      markup`<p id="critical"><b>Critical path</b> ${taskLinks(data, chain, 24)}</p>`
    }
    <div id="inspector" hidden></div>`,
  );
}

function card(task: TaskRow): Html {
  const { id, description, state } = task;
  const time = effort(task);
  return markup`<text class="sign" x="17" y="23">${GLYPHS[state]}</text>
    <text class="name" x="29" y="23">${fit(id, 19 - Math.ceil(time.length * 0.85))}</text>
    <text class="time" x="178" y="23">${time}</text>
    <text class="about" x="12" y="42">${fit(description, 27)}</text>`;
}

function route(
  { corners, node, bends }: GraphLayout,
  { from, to }: { from: string; to: string },
): string {
  const side = (id: string, x: number): Point => ({
    x: corners.get(id)!.x + x,
    y: corners.get(id)!.y + node.height / 2,
  });
  let at = side(from, node.width);
  let path = `M${at.x} ${at.y}`;
  const curveTo = ({ x, y }: Point) => {
    const middle = Math.round((at.x + x) / 2);
    path += `C${middle} ${at.y} ${middle} ${y} ${x} ${y}`;
    at = { x, y };
  };
  for (const { x, y } of bends(from, to)) {
    curveTo({ x: x - node.width / 2, y });
    curveTo({ x: x + node.width / 2, y });
  }
  curveTo(side(to, 0));
  return path;
}
