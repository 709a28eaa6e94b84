import type { Location } from "../core/project/location.ts";
import { peek } from "../core/project/peek.ts";
import type { EventName } from "../harnesses/mod.ts";
import { pathAndFolders, projectPath } from "../lib/files.ts";
import { coveredBy } from "../lib/globs.ts";
import { editedPaths } from "./events/edits.ts";
import type { HookEvent } from "./events/event.ts";
import { intentOf } from "./events/intent.ts";
import { toolUseOf } from "./events/tool_use.ts";
import { newlyTouched } from "./work/touched.ts";

const LIMITS_OF_RUN = `SELECT
    awaiting IS NOT NULL OR worktree <> ?2 OR EXISTS (
      SELECT 1 FROM tasks WHERE run = runs.id AND spec ->> 'gate' IS NOT NULL) AS hasOthers,
    (SELECT body -> 'paths' FROM scopes WHERE run = runs.id ORDER BY version DESC) AS paths
  FROM conversations JOIN runs ON runs.id = conversations.run
  WHERE conversations.id = ?1 AND outcome IS NULL`;
const HEEDS_PROMPTS = `SELECT 1 FROM conversations
  WHERE id = ? AND (unbriefed OR loop IS NOT NULL OR viewed IS NOT NULL)
  UNION SELECT 1 FROM waiting_tests WHERE NOT passed_over`;
const IS_TIED = "SELECT 1 FROM conversations WHERE id = ? AND run = ? AND viewed IS NULL";
const IS_LOOPING = "SELECT 1 FROM conversations WHERE id = ? AND loop IS NOT NULL";
const IS_CITED =
  "SELECT 1 FROM memory_citations WHERE path IN (SELECT value FROM json_each(?)) LIMIT 1";

/** Whether the engine may have anything to do about an event, in a project that has state. */
export function concernsState(name: EventName, event: HookEvent, location: Location): boolean {
  const { conversation } = event;
  const mayHave = (sql: string, value: string) => peek(location, sql, value)?.length !== 0;
  switch (name) {
    case "start":
      return true;
    case "prompt":
      return intentOf(event.prompt).kind !== "other" || mayHave(HEEDS_PROMPTS, conversation);
    case "pre-edit":
      return !isSurelyAllowed(event, location);
    case "pre-shell":
      return false;
    case "post-tool": {
      const use = toolUseOf(event);
      if (use?.kind !== "works") return use !== undefined;
      return !peek(location, IS_TIED, conversation, use.run)?.length;
    }
    case "stop":
      return mayHave(IS_LOOPING, conversation);
    default: {
      const paths = newlyTouched(name, event, location).flatMap(pathAndFolders);
      return paths.length > 0 && mayHave(IS_CITED, JSON.stringify(paths));
    }
  }
}

/** Whether an edit is under no run, or inside the scope of one that has no other limit. */
function isSurelyAllowed(event: HookEvent, location: Location): boolean {
  const { root } = location;
  type Limits = { hasOthers: number; paths: string | null };
  return peek<Limits>(location, LIMITS_OF_RUN, event.conversation, root)?.every((limits) => {
    const allowed: string[] = JSON.parse(limits.paths ?? "[]");
    const files = editedPaths(event).flatMap((path) => projectPath(root, path) ?? []);
    return !limits.hasOthers && (allowed.length === 0 || files.every(coveredBy(allowed)));
  }) ?? false;
}
