import { stripVTControlCharacters } from "node:util";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import { type Operation, operation } from "../../core/operation.ts";
import { terminalSize } from "../../lib/terminal/layout.ts";
import { clip } from "../../lib/text/phrases.ts";
import {
  currentView,
  drawMermaid,
  drawRun,
  exportReport,
  followRun,
  writeReport,
} from "../../pages/mod.ts";
import type { RunView } from "../engine/view.ts";
import { approvalReply } from "../replies.ts";
import { name, RUN_HELP } from "../task_input.ts";

const REPLY_SIZE = { columns: 80, rows: 40 };

function outlineForStdout(view: RunView, { oneScreen = false } = {}): string {
  const { columns = 0, rows = 0 } = terminalSize();
  return drawRun(view, {
    columns: columns || Number(Deno.env.get("COLUMNS")) || Infinity,
    rows: oneScreen && rows > 1 ? rows - 1 : undefined,
    now: Date.now(),
  });
}

/** `run show`. */
export const showCommand = operation({
  command: "run show",
  summary: "Draw a run: its tasks, progress, checks and notes",
  details: "Tasks are outlined by wave, or by epic and feature if they have groups. " +
    "In a pipe, COLUMNS sets the width. --json gives the whole run.",
  input: z.object({ run: name.optional(), mermaid: z.boolean().default(false) }),
  positionals: ["run"],
  help: { run: RUN_HELP, mermaid: "Print a Mermaid flowchart instead" },
  effect: "read",
  async run({ run, mermaid }, { project }) {
    const view = await currentView(project, run);
    return { ...view, mermaid: mermaid ? drawMermaid(view, Date.now()) : undefined };
  },
  text: (view) => view.mermaid ?? outlineForStdout(view),
  reply: (view) => ({
    run: view.run.id,
    state: view.state,
    tree: stripVTControlCharacters(drawRun(view, { ...REPLY_SIZE, now: Date.now() })),
    failed: view.tasks.filter(({ status }) => status === "failed").slice(0, 10)
      .map(({ id, error }) => ({ taskId: id, error: clip(error ?? "", 300) })),
    approval: approvalReply(view.pending),
  }),
});

const watch = operation({
  command: "run watch",
  summary: "Follow a run until it ends",
  details: "A terminal gets the tree, redrawn in place; a pipe gets a line for each change. " +
    "It exits with 1 if the run fails.",
  input: z.object({ run: name.optional() }),
  positionals: ["run"],
  help: { run: RUN_HELP },
  effect: "read",
  interruptible: true,
  async run({ run }, { project, interactive, signal }) {
    const display = interactive ? "screen" : Deno.args.includes("--json") ? "none" : "log";
    // Files are hashed only for the last look, so that watching costs a large project nothing.
    const look = (id = run) => currentView(project, id, { withFiles: false });
    return await currentView(project, (await followRun(look, display, signal)).run.id);
  },
  text: (view) => outlineForStdout(view, { oneScreen: true }),
  failed: ({ state }) => state === "failed",
});

/** `run report`. */
export const reportCommand = operation({
  command: "run report",
  summary: "Write a run as one HTML page that works offline",
  details: "The page in the state folder is kept current while the run goes on. " +
    "A copy made with --output stays as it was written.",
  input: z.object({ run: name.optional(), output: z.string().min(1).optional() }),
  positionals: ["run"],
  help: { run: RUN_HELP, output: "Write a copy to this file instead" },
  effect: "write",
  async run({ run, output }, { project }) {
    const view = await currentView(project, run);
    const page = await (output ? exportReport(view, resolve(output)) : writeReport(project, view));
    return { run: view.run.id, state: view.state, ...page, url: pathToFileURL(page.path).href };
  },
  text: ({ run, state, url, live }) =>
    `Report of run ${run} (${state})${live ? ", kept current as the run changes" : ""}:\n${url}`,
  reply: ({ url: _, ...page }) => page,
});

/** Showing a run. */
export const operations: Operation[] = [showCommand, watch, reportCommand];
