import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import type { RunView } from "../../runs/engine/mod.ts";
import { GLYPHS, taskRowsOf } from "../task_rows.ts";
import { oneLine } from "../words.ts";
import { drawRun } from "./run_outline.ts";

const PAUSE_MS = 500;

const ENTER_SCREEN = "\x1b[?1049h\x1b[?25l";
const LEAVE_SCREEN = "\x1b[?25h\x1b[?1049l";

/** Follows a run until it ends or `signal` fires, showing each look at it. Returns the last. */
export async function followRun(
  look: (run?: string) => Promise<RunView>,
  display: Display,
  signal: AbortSignal,
): Promise<RunView> {
  let view = await look();
  if (view.run.outcome) return view;
  using screen = display();
  for (screen.show(view); !view.run.outcome && !signal.aborted; screen.show(view)) {
    await sleep(PAUSE_MS);
    view = await look(view.run.id);
  }
  return view;
}

/** Opens somewhere to show a run as it changes. */
export type Display = () => Disposable & { show(view: RunView): void };

/** Redraws the tree in place, on the terminal's second screen so that no scrollback is lost. */
export const fullScreen: Display = () => {
  process.stdout.write(ENTER_SCREEN);
  return {
    show(view) {
      const tree = drawRun(view, { ...Deno.consoleSize(), now: Date.now() });
      // Each line is cleared before it is drawn: clearing after would erase a full line's last cell.
      process.stdout.write(`\x1b[H\x1b[2K${tree.replaceAll("\n", "\n\x1b[2K")}`);
      if (tree.split("\n").length < Deno.consoleSize().rows) process.stdout.write("\n\x1b[J");
    },
    [Symbol.dispose]: () => void process.stdout.write(LEAVE_SCREEN),
  };
};

/** Prints a line for each change, as suits a pipe or a log. */
export const changeLog: Display = () => {
  const printed = new Map<string, string>();
  const print = (key: string, line: string) => {
    if (printed.get(key) !== line) console.log("%s", line);
    printed.set(key, line);
  };
  return {
    show(view) {
      for (const { id, state } of taskRowsOf(view, Date.now())) {
        if (state !== "waiting") print(id, `${GLYPHS[state]} ${oneLine(id)} ${state}`);
      }
      print("", `Run ${view.run.id}: ${view.state}`);
    },
    [Symbol.dispose]() {},
  };
};

/** Shows nothing, for when only the final JSON may be printed. */
export const silence: Display = () => ({ show() {}, [Symbol.dispose]() {} });
