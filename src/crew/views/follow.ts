import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { Project } from "../../core/project/project.ts";
import { liveScreen } from "../../lib/terminal/screen.ts";
import { drawRun } from "../../pages/mod.ts";
import { type LogLine, logReader } from "../log.ts";
import { crewPathsOf } from "../paths.ts";
import { isSupervised } from "../supervision/control.ts";
import { logPainter } from "./screens.ts";

const FRAME_MS = 250;
const KEPT_LINES = 200;

/** What to follow, and for how long. */
export interface Following {
  run: string;
  task?: string;
  signal: AbortSignal;
  /** By default it lasts while the crew has a supervisor. */
  lasts?(): boolean;
}

/** A function that prints log lines, in colour where that is a terminal. */
export function logPrinter(stream: "stdout" | "stderr"): (line: LogLine) => void {
  const paint = logPainter();
  const plain = !Deno[stream].isTerminal();
  const print = stream === "stdout" ? console.log : console.error;
  return (line) => print("%s", plain ? stripVTControlCharacters(paint(line)) : paint(line));
}

/** Hands over each new batch of a crew's log, from its beginning until the crew ends. */
export async function followLog(
  project: Project,
  { run, task, signal, lasts }: Following,
  take: (lines: LogLine[]) => void | Promise<void>,
): Promise<void> {
  const crewPaths = crewPathsOf(project, run);
  const read = logReader(crewPaths);
  while (true) {
    const goesOn = !signal.aborted && (lasts?.() ?? isSupervised(crewPaths));
    await take(read().filter((line) => task === undefined || line.task === task));
    if (!goesOn) return;
    await sleep(FRAME_MS);
  }
}

/** Follows a crew until it ends: on a live screen for a person, else as lines on stderr. */
export function watchCrew(project: Project, following: Following, interactive: boolean) {
  if (interactive) return showLive(project, following);
  const print = logPrinter("stderr");
  return followLog(project, following, (lines) => lines.forEach(print));
}

/** Fills the terminal with the run's outline above the end of the log. */
async function showLive(project: Project, following: Following): Promise<void> {
  const paint = logPainter();
  let recent: LogLine[] = [];
  using screen = liveScreen();
  await followLog(project, following, async (added) => {
    recent = [...recent, ...added].slice(-KEPT_LINES);
    const view = await project.engine.runs.viewRun({ run: following.run, withFiles: false });
    const { columns, rows } = Deno.consoleSize();
    const outline = drawRun(view, { columns, rows: Math.ceil(rows * 0.65), now: Date.now() });
    const room = rows - outline.split("\n").length - 1;
    const log = room > 0
      ? ["", ...recent.slice(-room).map((line) => paint(line, columns - 1))]
      : [];
    screen.draw([outline, ...log].join("\n"));
  });
}
