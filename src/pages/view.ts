import type { Project } from "../core/project/project.ts";
import { mapStrings } from "../lib/map_strings.ts";
import type { RunView } from "../runs/engine/mod.ts";

/** A run as it stands. It is redacted before it is drawn, since a secret cut short would escape. */
export async function currentView(
  project: Project,
  run?: string,
  { withFiles = true } = {},
): Promise<RunView> {
  return mapStrings(await project.engine.runs.viewRun({ run, withFiles }), project.redact);
}
