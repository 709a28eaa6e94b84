import type { Location } from "../core/project/location.ts";
import type { EventName } from "../harnesses/mod.ts";
import { pathAndFolders } from "../lib/files.ts";
import type { HookEvent } from "./events/event.ts";
import { intentOf } from "./events/intent.ts";
import { toolUseOf } from "./events/tool_use.ts";
import { newlyTouched } from "./work/touched.ts";

const MAY_REFUSE_EDITS = `SELECT 1 FROM conversations JOIN runs ON runs.id = conversations.run
  WHERE conversations.id = ? AND outcome IS NULL AND (awaiting IS NOT NULL
    OR EXISTS (SELECT 1 FROM scopes WHERE run = runs.id)
    OR EXISTS (SELECT 1 FROM tasks WHERE run = runs.id AND spec ->> 'gate' IS NOT NULL))`;
const HEEDS_PROMPTS = "SELECT 1 FROM conversations WHERE id = ? UNION SELECT 1 FROM waiting_tests";
const IS_LOOPING = "SELECT 1 FROM conversations WHERE id = ? AND loop IS NOT NULL";
const IS_CITED = "SELECT 1 FROM memory_citations WHERE path IN (SELECT value FROM json_each(?))";

/** Whether the engine may have anything to say to an event, in a project that has state. */
export async function concernsState(
  name: EventName,
  event: HookEvent,
  location: Location,
): Promise<boolean> {
  const peek = async (sql: string, value: string) =>
    (await import("../core/project/peek.ts")).mayHaveRow(location, sql, value);
  switch (name) {
    case "start":
      return true;
    case "prompt":
      return intentOf(event.prompt).kind !== "other" ||
        await peek(HEEDS_PROMPTS, event.conversation);
    case "pre-edit":
      return await peek(MAY_REFUSE_EDITS, event.conversation);
    case "pre-shell":
      return false;
    case "post-tool":
      return toolUseOf(event) !== undefined;
    case "stop":
      return await peek(IS_LOOPING, event.conversation);
    default: {
      const paths = newlyTouched(name, event, location).flatMap(pathAndFolders);
      return paths.length > 0 && await peek(IS_CITED, JSON.stringify(paths));
    }
  }
}
