import dagre from "@dagrejs/dagre";
import type { TaskRow } from "../task_rows.ts";

/** Up to here a task gets a card and edges are routed around cards; that takes quadratic time. */
const MOST_CARDS = 24;
const MOST_ROUTED_EDGES = 80;
const CARD = { width: 188, height: 54 };
const TILE = { width: 22, height: 22 };
const TILE_STEP = 26;
const PAGE_WIDTH = 1100;
const MARGIN = 6;

/** A place in the drawing. */
export interface Point {
  x: number;
  y: number;
}

/** Where a graph's parts go. */
export interface GraphLayout {
  /** Whether tasks are tiles without text, for there are many. */
  dense: boolean;
  width: number;
  height: number;
  node: { width: number; height: number };
  /** Each task's top left corner. */
  corners: Map<string, Point>;
  /** The points that an edge passes between its ends. */
  bends(from: string, to: string): Point[];
}

/** Lays tasks out from left to right, each after those that it depends on. */
export function layOut(tasks: TaskRow[]): GraphLayout {
  const edges = tasks.reduce((sum, { dependsOn }) => sum + dependsOn.length, 0);
  const isSmall = tasks.length <= MOST_CARDS && edges <= MOST_ROUTED_EDGES;
  return isSmall && (edges > 0 || tasks.length < 5) ? cards(tasks) : levels(tasks, !isSmall);
}

function cards(tasks: TaskRow[]): GraphLayout {
  // Numbered, because dagre keeps nodes in plain objects, where "constructor" is taken.
  const keys = new Map(tasks.map(({ id }, at) => [id, `n${at}`]));
  const graph = new dagre.graphlib.Graph();
  const gaps = Math.max(1, ...tasks.map(({ depth }) => depth));
  const ranksep = Math.min(
    90,
    Math.max(32, Math.floor((PAGE_WIDTH - CARD.width) / gaps - CARD.width)),
  );
  graph.setGraph({ rankdir: "LR", nodesep: 14, ranksep, marginx: MARGIN, marginy: MARGIN });
  for (const key of keys.values()) graph.setNode(key, { ...CARD });
  for (const { id, dependsOn } of tasks) {
    for (const from of dependsOn) graph.setEdge(keys.get(from)!, keys.get(id)!, {});
  }
  dagre.layout(graph);
  const corner = ({ x, y }: Point) => ({ x: x - CARD.width / 2, y: y - CARD.height / 2 });
  return {
    dense: false,
    width: graph.graph().width,
    height: graph.graph().height,
    node: CARD,
    corners: new Map([...keys].map(([id, key]) => [id, corner(graph.node(key))])),
    // Dagre's points alternate between gaps and ranks; only those beside other cards matter.
    bends: (from, to) =>
      (graph.edge(keys.get(from)!, keys.get(to)!).points as Point[])
        .slice(1, -1).filter((_, at) => at % 2 === 1),
  };
}

/** Each level of dependency is a block of nodes, and blocks wrap as words do. */
function levels(tasks: TaskRow[], dense: boolean): GraphLayout {
  const node = dense ? TILE : CARD;
  const step = dense ? { x: TILE_STEP, y: TILE_STEP } : { x: CARD.width + 14, y: CARD.height + 14 };
  const blocks = [...Map.groupBy(tasks, ({ depth }) => depth)].sort(([a], [b]) => a - b)
    .map(([, block]) => block);
  const across = Math.floor(PAGE_WIDTH / step.x);
  const largest = Math.max(...blocks.map((block) => block.length));
  const widthAt = (rows: number) =>
    blocks.reduce((sum, block) => sum + Math.ceil(block.length / rows) + 1, -1);
  let rows = Math.ceil(largest / across);
  while (rows < Math.min(largest, 24) && widthAt(rows) > across) rows++;
  const gap = Math.max(
    step.x,
    Math.min(90, (across - widthAt(rows)) * step.x / blocks.length + step.x),
  );

  const corners = new Map<string, Point>();
  let [x, top, width, height] = [0, 0, 0, 0];
  for (const block of blocks) {
    const columns = Math.ceil(block.length / rows);
    if (x > 0 && x + columns * step.x > PAGE_WIDTH) [x, top] = [0, height + step.y / 2];
    const used = Math.ceil(block.length / columns);
    const indent = (rows - used) * step.y / 2;
    block.forEach(({ id }, at) =>
      corners.set(id, {
        x: MARGIN + x + Math.floor(at / used) * step.x,
        y: MARGIN + top + indent + at % used * step.y,
      })
    );
    [width, height] = [Math.max(width, x + columns * step.x), top + rows * step.y];
    x += columns * step.x + gap;
  }
  const size = { width: width + 2 * MARGIN, height: height + 2 * MARGIN };
  return { dense, ...size, node, corners, bends: () => [] };
}
