import { join } from "node:path";
import type { Location } from "../core/project/location.ts";
import type { EventName } from "../harnesses/mod.ts";
import { keyOf } from "../journal/engine/mod.ts";
import { append, hasJournal, loadScan, marksOf } from "../journal/mod.ts";
import { projectPath } from "../lib/files.ts";
import { readCommand } from "./events/commands.ts";
import { editedPaths } from "./events/edits.ts";
import type { HookEvent } from "./events/event.ts";
import { toolUseOf } from "./events/tool_use.ts";
import { readTalk } from "./work/talk.ts";
import { forgetTold } from "./work/touched.ts";

type Observer = (location: Location, event: HookEvent, by: string) => Promise<void>;

const loadListener = () => import("./work/listen.ts");

const OBSERVERS: Partial<Record<EventName, Observer>> = {
  start: (location, event) => Promise.resolve(forgetTold(location, event)),

  async prompt(location, event) {
    if (event.subagent === undefined) await (await loadListener()).notePrompt(location, event);
  },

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

  async stop(location, { conversation, subagent, busy }, by) {
    if (subagent !== undefined || busy || !hasJournal(location)) return;
    await (await loadScan()).appendWithScan(location, { by, kind: "rests" });
    if (readTalk(location, conversation).length === 0) return;
    await (await import("./work/record_turn.ts")).recordTurn(location, conversation);
  },
};

/** Writes an event into the worktree's journal, which tells who wrote what, and why. */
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
    const { onlyReads, runsTests, bringsFiles, written } = readCommand(event.command);
    if (onlyReads) return kind === "closes" ? await look(location, by) : undefined;
    const [{ appendWithScan }, listener] = await Promise.all([loadScan(), loadListener()]);
    const entry = { by, kind, of: keyOf(event.call ?? event.command) };
    if (kind === "opens") {
      const anywhere = runsTests || bringsFiles ? "perhaps" : "surely";
      await appendWithScan(location, { ...entry, anywhere });
      return await listener.noteRetry(location, event);
    }
    // The command may have changed folder, so any ending of a path counts.
    const isNamed = (path: string) => {
      const whole = join(location.root, path).replaceAll("\\", "/");
      return written.some((word) => whole === word || whole.endsWith(`/${word}`));
    };
    if (!event.goesOn) await appendWithScan(location, entry, isNamed);
    await listener.noteCommand(location, event);
  };
}

/** Shows that this conversation's hooks see its tools, though nothing was written. */
async function look(location: Location, by: string): Promise<void> {
  if (hasJournal(location)) await append(location, { by, kind: "looks" });
}
