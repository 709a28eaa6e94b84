import { FINDING_KINDS, FINDING_TITLES, type FindingKind } from "../../checks/engine/mod.ts";
import { bold, dim, green, magenta, red, yellow } from "../../lib/terminal/colours.ts";
import { fit, widthOf } from "../../lib/terminal/layout.ts";
import { count, listed, oneLine } from "../../lib/text/phrases.ts";
import { type Note, type RunView, totalUsage } from "../../runs/engine/mod.ts";
import { type Section, taskSectionsOf, threadsOf } from "../sections.ts";
import {
  checkState,
  countStates,
  GLYPHS,
  isFinished,
  type TaskRow,
  taskRowsOf,
  type TaskState,
} from "../task_rows.ts";
import { duration, spending } from "../words.ts";
import { type Paint, PAINTS, taskLine } from "./task_line.ts";

const NARROWEST = 24;

/** What to keep when not every task fits, the most urgent first. */
const URGENCY: TaskState[] = ["failed", "running", "ready", "gated", "blocked", "waiting"];

/** How to draw a run. */
export interface DrawOptions {
  /** No line is wider. With `Infinity`, only long descriptions are cut. */
  columns: number;
  now: number;
  /** The most lines. Notes give way first, then finished tasks, then waiting ones. */
  rows?: number;
}

/** A line of the tree, drawn once its indent is known, and the lines below it. */
interface Branch {
  draw(indent: number): string;
  below?: Branch[];
}

/** Draws a run for a terminal: its progress, its tasks as a tree, and what it waits for. */
export function drawRun(view: RunView, options: DrawOptions): string {
  const { now, rows = Infinity } = options;
  const columns = Math.max(NARROWEST, options.columns);
  const tasks = taskRowsOf(view, now);
  const [top, bottom] = [header(view, tasks, columns, now), footer(view, columns)];
  const room = rows - top.length - bottom.length;
  let lines = body(tasks, tasks, view.notes, columns);
  if (lines.length > room) {
    const urgency = ({ state }: TaskRow) => URGENCY.indexOf(state) >>> 0;
    const urgent = tasks.toSorted((a, b) => urgency(a) - urgency(b));
    for (let most = Math.min(room, tasks.length); most >= 0 && lines.length > room; most--) {
      const left = [[tasks.length - most, "more task"], [view.notes.length, "note"]] as const;
      const hidden = left.filter(([n]) => n > 0).map(([n, noun]) => count(n, noun)).join(", ");
      lines = [
        ...body(tasks, urgent.slice(0, most), [], columns),
        dim(fit(`… ${hidden}`, columns)),
      ];
    }
  }
  return [...top, ...lines.length > room ? [] : lines, ...bottom].slice(0, rows).join("\n");
}

function header(view: RunView, tasks: TaskRow[], columns: number, now: number): string[] {
  const { run, state, tally } = view;
  const counts = countStates(tasks);
  const progress = `${tally.completed}/${tally.total} done in ${
    duration((run.endedAt ?? now) - run.createdAt)
  }`;
  const cells = Math.min(32, columns - progress.length - 1);
  let [bar, drawn, counted] = ["", 0, 0];
  for (const [state, amount] of cells >= 5 ? counts : []) {
    const end = Math.round((counted += amount) / tasks.length * cells);
    const begun = state === "running" || state === "failed" ? "╍" : "─";
    bar += PAINTS[state]((URGENCY.includes(state) ? begun : "━").repeat(end - drawn));
    drawn = end;
  }
  const legend = counts.map(([state, amount]) => `${GLYPHS[state]} ${amount} ${state}`);
  const label = run.cancelled ? "cancelled" : state;
  return [
    `${bold(fit(run.id, columns - label.length - 2))}  ${PAINTS[state](label)}`,
    fit(run.goal, columns),
    ...tasks.length === 0 ? [dim("No tasks yet")] : [
      bar ? `${bar} ${progress}` : fit(progress, columns),
      ...flow(legend, "  ", columns).map(dim),
    ],
  ];
}

function body(all: TaskRow[], chosen: TaskRow[], notes: Note[], columns: number): string[] {
  const shown = new Set(chosen);
  const sections = taskSectionsOf(all);
  const notesOf = Map.groupBy(notes, ({ task }) => task);
  const deepest = sections.some((section) => section.sections.length > 0) ? 6 : 3;
  const drawTask = taskLine(chosen, columns, deepest);
  const text = (line: string, paint: Paint = dim): Branch => ({
    draw: (indent) => paint(fit(line, columns - indent)),
  });
  const remark = ({ text: words, answer }: Note): Branch =>
    answer === undefined ? text(words) : { ...text(`Q: ${words}`), below: [text(`A: ${answer}`)] };
  const remarks = (task?: string): Branch[] =>
    threadsOf(notesOf.get(task) ?? []).flatMap(({ topic, notes }) =>
      topic ? { ...text(`Side topic: ${topic}`), below: notes.map(remark) } : notes.map(remark)
    );
  const leaf = (task: TaskRow): Branch => ({
    draw: (indent) => drawTask(task, indent),
    below: [
      ...task.state === "failed" && task.error ? [text(task.error, red)] : [],
      ...task.state === "gated" ? [text(`Needs approval: ${task.gate}`, magenta)] : [],
      ...remarks(task.id),
    ],
  });
  const isShown = (section: Section) => section.all.some((task) => shown.has(task));
  const branch = ({ title, all, tasks, sections }: Section): Branch => {
    const done = `${all.filter(isFinished).length}/${all.length}`;
    return {
      draw: (indent) => `${bold(fit(title, columns - indent - done.length - 1))} ${dim(done)}`,
      below: [
        ...tasks.filter((task) => shown.has(task)).map(leaf),
        ...sections.filter(isShown).map(branch),
      ],
    };
  };
  const roots = [
    ...sections.filter(isShown).map(branch),
    ...notesOf.has(undefined) ? [{ ...text("Notes", bold), below: remarks() }] : [],
  ];
  return roots.length === 0 ? [] : ["", ...roots.flatMap((root) => [root.draw(0), ...grow(root)])];
}

function grow({ below = [] }: Branch, prefix = ""): string[] {
  return below.flatMap((branch, at) => {
    const [joint, stem] = at === below.length - 1 ? ["└─ ", "   "] : ["├─ ", "│  "];
    return [dim(prefix + joint) + branch.draw(prefix.length + 3), ...grow(branch, prefix + stem)];
  });
}

const FINDING_PAINTS: Partial<Record<FindingKind, Paint>> = {
  broken: red,
  weakened: red,
  failToPass: green,
};

/** What "verified" leaves open for a run. */
function whatIsUnshown({ files, tests }: RunView): string {
  if (files.length === 0) return "It changed nothing";
  return tests.failToPass.length + tests.changedExpectations.length > 0
    ? ""
    : "No test was seen to show the change";
}

function footer(view: RunView, columns: number): string[] {
  const { checks, files, outsideScope, pending, state } = view;
  const spent = spending(totalUsage(view.attempts));
  const wrapped = (text: string, paint: Paint) =>
    flow(oneLine(text).split(" "), " ", columns).map(paint);
  const outside = outsideScope.slice(0, 5).join(", ") + (outsideScope.length > 5 ? ", …" : "");
  const lines = [
    ...checks.flatMap((check) => {
      const state = checkState(check);
      const line = `${GLYPHS[state]} Check ${check.name} ${check.reason ?? "passes"}`;
      return wrapped(line, PAINTS[state]);
    }),
    ...FINDING_KINDS.filter((kind) => view.tests[kind].length > 0).flatMap((kind) => {
      const names = listed(view.tests[kind].map(({ name }) => name), 3);
      return wrapped(`${FINDING_TITLES[kind]}: ${names}`, FINDING_PAINTS[kind] ?? yellow);
    }),
    ...state === "verified" ? wrapped(whatIsUnshown(view), dim).filter(Boolean) : [],
    ...files.length > 0 ? [dim(fit(`${count(files.length, "file")} changed`, columns))] : [],
    ...outside ? wrapped(`Outside the scope: ${outside}`, red) : [],
    ...spent ? wrapped(spent, dim) : [],
    ...pending && state !== "verified"
      ? wrapped(
        `Needs approval: ${pending.reason}. Reply "approve", or run: graphyloop scope approve`,
        magenta,
      )
      : [],
  ];
  return lines.length > 0 ? ["", ...lines] : [];
}

/** Joins items into as few lines of at most `cells` as will hold them, cutting any that is wider. */
function flow(items: string[], separator: string, cells: number): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const longer = lines.at(-1) + separator + item;
    if (lines.length > 0 && widthOf(longer) <= cells) lines[lines.length - 1] = longer;
    else lines.push(fit(item, cells));
  }
  return lines;
}
