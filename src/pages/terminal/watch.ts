import { setTimeout as sleep } from "node:timers/promises";
import { liveScreen } from "../../lib/terminal/screen.ts";
import { oneLine } from "../../lib/text/phrases.ts";
import type { RunView } from "../../runs/engine/mod.ts";
import { GLYPHS, taskRowsOf } from "../task_rows.ts";
import { drawRun } from "./run_outline.ts";

const PAUSE_MS = 500;

/**
 * Follows a run until it ends or `signal` fires, and returns the last look at it. A `screen` is
 * redrawn in place; a `log` gets a line for each change.
 */
export async function followRun(
  look: (run?: string) => Promise<RunView>,
  display: "screen" | "log" | "none",
  signal: AbortSignal,
): Promise<RunView> {
  let view = await look();
  if (view.run.outcome) return view;
  using screen = display === "screen" ? liveScreen() : undefined;
  const printed = new Map<string, string>();
  while (true) {
    screen?.draw(drawRun(view, { ...Deno.consoleSize(), now: Date.now() }));
    if (display === "log") logChanges(view, printed);
    if (view.run.outcome || signal.aborted) return view;
    await sleep(PAUSE_MS);
    view = await look(view.run.id);
  }
}

function logChanges(view: RunView, printed: Map<string, string>): void {
  const print = (key: string, line: string) => {
    if (printed.get(key) !== line) console.log("%s", line);
    printed.set(key, line);
  };
  for (const { id, state } of taskRowsOf(view, Date.now())) {
    if (state !== "waiting") print(id, `${GLYPHS[state]} ${oneLine(id)} ${state}`);
  }
  print("", `Run ${view.run.id}: ${view.state}`);
}
