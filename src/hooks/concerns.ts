import type { Location } from "../core/project/location.ts";
import type { EventName } from "../harnesses/mod.ts";
import type { HookEvent } from "./event.ts";
import { toolUseOf } from "./tool_use.ts";

const HAS_OPEN_RUN = `SELECT 1 FROM conversations JOIN runs ON runs.id = run
  WHERE conversations.id = ? AND outcome IS NULL`;
const IS_LOOPING = "SELECT 1 FROM conversations WHERE id = ? AND loop IS NOT NULL";

/** Whether the engine may have anything to do about an event, in a project that has state. */
export async function concernsState(
  name: EventName,
  event: HookEvent,
  location: Location,
): Promise<boolean> {
  const peek = async (sql: string) =>
    (await import("./peek.ts")).mayHaveRow(location, sql, event.conversation);
  if (name === "pre-edit") return await peek(HAS_OPEN_RUN);
  if (name === "stop") return await peek(IS_LOOPING);
  if (name === "post-tool") return toolUseOf(event) !== undefined;
  return name === "start" || name === "prompt";
}
