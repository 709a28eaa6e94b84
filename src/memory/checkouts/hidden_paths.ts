import { join, posix } from "node:path";
import { statIfPresent } from "../../lib/files.ts";
import { git } from "../../lib/git.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";

const SUBMODULE_MODE = "160000";

/**
 * A test for the absent paths that git may have and not check out: those outside a sparse checkout
 * or in an empty submodule. A file that was moved there is told by its name.
 */
export async function hiddenPaths(root: string): Promise<(path: string) => boolean> {
  const isThere = (path: string) => statIfPresent(join(root, path)) !== undefined;
  const [hidden, names, submodules] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const entry of nulSeparated(await git(root, ["ls-files", "-z", "-t", "--stage"]))) {
    const [tag, mode] = entry.split(" ", 2);
    const path = entry.slice(entry.indexOf("\t") + 1);
    if (mode === SUBMODULE_MODE && !isThere(`${path}/.git`)) submodules.add(path);
    if (tag !== "S" || isThere(path)) continue;
    names.add(posix.basename(path));
    for (const part of withFolders(path)) hidden.add(part);
  }
  return (path) =>
    !isThere(path) && (hidden.has(path) || names.has(posix.basename(path)) ||
      withFolders(path).some((part) => submodules.has(part)));
}

function withFolders(path: string): string[] {
  return path.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));
}
