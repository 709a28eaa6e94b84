import { join } from "node:path";
import type { EngineContext } from "../../../core/engine/context.ts";
import { statIfPresent } from "../../../lib/files.ts";
import { clip } from "../../../lib/text/phrases.ts";
import type { Place } from "../../../memory/engine/mod.ts";
import type { Impact } from "../impact/impact.ts";
import type { Subject } from "./gather.ts";

const NOTE_CHARACTERS = 300;

/** What is known of some code and, after that, of the subject of a question, a line each. */
export async function notesOn(context: EngineContext, places: Place[], subject: Subject) {
  const { store } = context;
  // With nothing stored, loading the memory code would be a tenth of a command's time.
  const hasAny = statIfPresent(store.path) &&
    store.get("SELECT 1 FROM memories UNION ALL SELECT 1 FROM scopes");
  return hasAny ? await (await import("./gather.ts")).gather(context, places, subject) : [];
}

/** What is known of an impact's targets, and then of the code that uses them directly. */
export async function notesOnImpact(context: EngineContext, { targets, files }: Impact) {
  const asked = targets.map((label): Place => {
    const [, path, symbol] = /^(.+?\.\w+):(.+)$/s.exec(label) ?? [];
    return path && statIfPresent(join(context.root, path)) ? { path, symbol } : { path: label };
  });
  const users = files.flatMap(({ path, lines = [] }) =>
    lines.map((line): Place => ({ path, lines: [line, line] }))
  );
  const notes = asked.length > 0 ? await notesOn(context, [...asked, ...users], { text: "" }) : [];
  return notes.map((note) => clip(note, NOTE_CHARACTERS));
}
