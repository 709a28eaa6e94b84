import type { Location } from "../project/location.ts";
import { Sandbox } from "./sandbox.ts";

/** Each worker holds some megabytes, and a long-lived server may be shown many worktrees. */
const MAX_SANDBOXES = 24;

const sandboxes = new Map<string, Sandbox>();

/** The sandbox of a project. A process keeps one for each, so that calls find it warm. */
export function sandboxOf(location: Location): Sandbox {
  const known = sandboxes.get(location.root);
  if (known?.location.stateDir === location.stateDir) return known;
  known?.stop("the project's state moved");
  for (const [root, other] of sandboxes) {
    if (sandboxes.size < MAX_SANDBOXES) break;
    if (!other.idle) continue;
    other.stop();
    sandboxes.delete(root);
  }
  const sandbox = new Sandbox(location);
  sandboxes.set(location.root, sandbox);
  return sandbox;
}
