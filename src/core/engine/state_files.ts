import { join } from "node:path";
import { statIfPresent } from "../../lib/files.ts";

/** The database of runs, memory and evidence. */
export function stateFile({ stateDir }: { stateDir: string }): string {
  return join(stateDir, "state.db");
}

/** Creates the state folder if need be. It ignores itself, for when it is in the user's tree. */
export function ensureStateDir({ stateDir }: { stateDir: string }): void {
  const ignoreFile = join(stateDir, ".gitignore");
  // A full disk or a kill may have left it empty.
  if (statIfPresent(ignoreFile)?.size) return;
  Deno.mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  Deno.writeTextFileSync(ignoreFile, "*\n");
}
