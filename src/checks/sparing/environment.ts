import { delimiter } from "node:path";
import { ifReadable } from "../../lib/files.ts";
import { sha256 } from "../../lib/hash.ts";

/** These tell one shell, window or conversation from the next, and nothing about the machine. */
const OF_THE_SESSION =
  /^(?:_|(?:OLD)?PWD|SHLVL|WINDOWID|TMUX(?:_PANE)?|SSH_(?:CLIENT|CONNECTION|TTY)|\w*SESSION_ID)$/;

/** A digest of what a check would inherit: the variables, and the programs on the `PATH`. */
export function environmentDigest(): string {
  const variables = Object.entries(Deno.env.toObject())
    .filter(([name]) => !OF_THE_SESSION.test(name)).sort(([a], [b]) => a < b ? -1 : 1);
  // Installing or upgrading a program replaces its entry, which changes its folder's time.
  const programs = (Deno.env.get("PATH") ?? "").split(delimiter)
    .map((folder) => ifReadable(() => Deno.statSync(folder))?.mtime);
  return sha256(JSON.stringify([variables, programs]));
}
