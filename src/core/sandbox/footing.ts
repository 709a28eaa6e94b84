import { ASSET_ROOT, executablePath } from "../../../embedded.ts";
import { ifPresent, statIfPresent } from "../../lib/files.ts";
import { Refusal } from "../errors.ts";

const STARTED_IN = ifPresent(() => Deno.cwd());

/**
 * Mends what can vanish under a server between two calls: the folder it started in, when a fresh
 * clone takes its place, and the unpacked program, when the user's cache is cleared.
 */
export function regainFooting(): void {
  const isBack = STARTED_IN && ifPresent(() => Deno.cwd()) !== STARTED_IN &&
    statIfPresent(STARTED_IN);
  if (isBack) Deno.chdir(STARTED_IN);
  if (statIfPresent(ASSET_ROOT)) return;
  // Any start unpacks it. This must come before the next `import()`, whose failure would last.
  const start = new Deno.Command(executablePath(), {
    args: ["--version"],
    cwd: "/",
    stdin: "null",
  });
  ifPresent(() => start.outputSync());
  if (statIfPresent(ASSET_ROOT)) return;
  throw new Refusal(
    "unavailable",
    `Cannot go on: "${ASSET_ROOT}" was deleted, and this version of GraphyLoop is no longer installed. Restart the MCP server`,
  );
}
