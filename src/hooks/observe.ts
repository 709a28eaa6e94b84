import { join } from "node:path";
import type { Location } from "../core/project/location.ts";
import type { EventName } from "../harnesses/mod.ts";
import { keyOf } from "../journal/engine/mod.ts";
import { append, hasJournal, loadScan, marksOf } from "../journal/mod.ts";
import { projectPath } from "../lib/files.ts";
import { readCommand } from "./commands.ts";
import { editedPaths } from "./edits.ts";
import type { HookEvent } from "./event.ts";
import { toolUseOf } from "./tool_use.ts";

type Observer = (location: Location, event: HookEvent, by: string) => Promise<void>;

const OBSERVERS: Partial<Record<EventName, Observer>> = {
  "pre-edit": edit("opens"),
  "post-edit": edit("closes"),
  "pre-shell": shell("opens"),
  "post-shell": shell("closes"),
  "post-read": (location, _, by) => look(location, by),

  async "post-tool"(location, event, by) {
    const use = toolUseOf(event);
    if (!use || use.kind === "saw") return;
    const entry = { by, of: keyOf(use.run) };
    if (use.kind === "works" && event.toolInput.action !== "resume") {
      return await append(location, { ...entry, kind: "works" });
    }
    // Between these two, the run may be in a harness that has no hooks.
    const kind = use.kind === "left" ? "leaves" : "resumes";
    await (await loadScan()).appendWithScan(location, { ...entry, kind });
  },

  async stop(location, { subagent, busy }, by) {
    if (subagent !== undefined || busy || !hasJournal(location)) return;
    await (await loadScan()).appendWithScan(location, { by, kind: "rests" });
  },
};

/** Writes an event into the worktree's journal, from which the engine tells whose edit is whose. */
export async function observe(name: EventName, event: HookEvent, location: Location) {
  await OBSERVERS[name]?.(location, event, keyOf(event.conversation));
}

function edit(kind: "opens" | "closes"): Observer {
  return async (location, event, by) => {
    const paths = editedPaths(event).flatMap((path) => projectPath(location.root, path) || []);
    if (paths.length === 0) return;
    const [of, seen] = [keyOf(event.call ?? paths.join()), await marksOf(location.root, paths)];
    await append(location, { by, kind, of, named: paths.map(keyOf), seen });
  };
}

function shell(kind: "opens" | "closes"): Observer {
  return async (location, event, by) => {
    const { onlyReads, runsTests, written } = readCommand(event.command);
    if (onlyReads) return kind === "closes" ? await look(location, by) : undefined;
    if (kind === "closes" && event.goesOn) return;
    const { appendWithScan } = await loadScan();
    const entry = { by, kind, of: keyOf(event.call ?? event.command) };
    if (kind === "opens") {
      return await appendWithScan(location, { ...entry, anywhere: runsTests ? "test" : "write" });
    }
    // The command may have changed folder, so any ending of a path counts.
    const isNamed = (path: string) => {
      const whole = join(location.root, path).replaceAll("\\", "/");
      return written.some((word) => whole === word || whole.endsWith(`/${word}`));
    };
    await appendWithScan(location, entry, isNamed);
  };
}

/** Shows that this conversation's hooks see its tools, though nothing was written. */
async function look(location: Location, by: string): Promise<void> {
  if (hasJournal(location)) await append(location, { by, kind: "looks" });
}
