import { delimiter, join } from "node:path";
import { homedir } from "node:os";
import { ifReadable } from "../../lib/files.ts";
import { sha256 } from "../../lib/hash.ts";

/** These tell one shell, window or conversation from the next, and nothing about the machine. */
const OF_THE_SESSION =
  /^(?:_|(?:OLD)?PWD|SHLVL|WINDOWID|TMUX(?:_PANE)?|SSH_(?:CLIENT|CONNECTION|TTY)|\w*SESSION_ID)$/;

/** A digest of what a check would inherit: the variables, the programs on the `PATH` and their packages. */
export function environmentDigest(): string {
  const variables = Object.entries(Deno.env.toObject())
    .filter(([name]) => !OF_THE_SESSION.test(name)).sort(([a], [b]) => a < b ? -1 : 1);
  // Installing or upgrading a program replaces its entry, which changes its folder's time.
  const folders = (Deno.env.get("PATH") ?? "").split(delimiter);
  const prefixes = [...folders.map((folder) => join(folder, "..")), join(homedir(), ".local")];
  const programs = [...folders, ...[...new Set(prefixes)].flatMap(packageFoldersIn)]
    .map((folder) => ifReadable(() => Deno.statSync(folder))?.mtime);
  return sha256(JSON.stringify([variables, programs]));
}

/** Where Python's packages are installed outside the project, as with conda or `pip --user`. */
function packageFoldersIn(prefix: string): string[] {
  const lib = join(prefix, "lib");
  const pythons = (ifReadable(() => [...Deno.readDirSync(lib)]) ?? [])
    .map(({ name }) => name).filter((name) => name.startsWith("python")).sort();
  return ["", ...pythons]
    .flatMap((python) => ["site", "dist"].map((kind) => join(lib, python, `${kind}-packages`)));
}
