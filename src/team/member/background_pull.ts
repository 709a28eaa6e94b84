import { join } from "node:path";
import { executablePath } from "../../../embedded.ts";
import { stateFile } from "../../core/engine/state_files.ts";
import type { Location } from "../../core/project/location.ts";
import { statIfPresent } from "../../lib/files.ts";
import { within } from "../../lib/async.ts";
import { MINUTE_MS } from "../../lib/time.ts";
import { serversFile } from "./folder.ts";

const INTERVAL_MS = 5 * MINUTE_MS;
/** Enough for a server that answers. One that does not holds up one call in each interval. */
const PATIENCE_MS = 1_500;

/**
 * Runs `team pull` now and then, in a clone that the user has linked to a team. It is a process of
 * its own, since this one has given up the network.
 */
export async function keepUpWithTeam(location: Location): Promise<void> {
  if (!statIfPresent(serversFile()) || Deno.env.get("GRAPHYLOOP_WORKER")) return;
  const stamp = join(location.stateDir, "pulled");
  const isRecent = Math.abs(Date.now() - Number(statIfPresent(stamp)?.mtime)) < INTERVAL_MS;
  if (isRecent || !statIfPresent(stateFile(location))) return;
  const { isWanted } = await import("./pull_wanted.ts");
  if (!isWanted(location)) return;
  Deno.writeTextFileSync(stamp, `${Date.now()}\n`);
  const child = new Deno.Command(executablePath(), {
    args: ["team", "pull", "--project", location.root],
    cwd: location.root,
    ...{ stdin: "null", stdout: "null", stderr: "null", detached: true },
  }).spawn();
  await within(PATIENCE_MS, child.status);
  child.unref();
}
