import { loadConfig } from "../../core/config.ts";
import type { Location } from "../../core/project/location.ts";
import { peek } from "../../core/project/peek.ts";
import { copyIfReadOnly } from "../../core/project/read_only_state.ts";

/** Whether a project is linked to a team, can take in its changes, and is set to. */
export function isWanted(location: Location): boolean {
  return Boolean(peek(location, "SELECT 1 FROM shared_link")?.length) &&
    !copyIfReadOnly(location) &&
    loadConfig(location.root).team.autoPull;
}
