import { join } from "node:path";
import { entriesIfPresent, statIfPresent } from "../../lib/files.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import { crewGit } from "./git.ts";

const SUBMODULE_MODE = "160000 ";

/**
 * The submodules of a worktree that hold work which would be deleted with it, since a commit
 * records only where each of them points. `staged` are the paths that the worker changed.
 */
export async function editedSubmodules(worktree: string, staged: string[]): Promise<string[]> {
  if (!statIfPresent(join(worktree, ".gitmodules"))) return [];
  const paths = nulSeparated(await crewGit(worktree, ["ls-files", "-z", "--stage"]))
    .filter((entry) => entry.startsWith(SUBMODULE_MODE))
    .map((entry) => entry.slice(entry.indexOf("\t") + 1));
  const edited = await Promise.all(
    paths.map((path) => holdsWork(join(worktree, path), staged.includes(path))),
  );
  return paths.filter((_, at) => edited[at]);
}

async function holdsWork(folder: string, moved: boolean): Promise<boolean> {
  const names = entriesIfPresent(folder).map(({ name }) => name);
  // Git does not look into the folder of a submodule that was never filled.
  if (!names.includes(".git")) return names.length > 0;
  if (await crewGit(folder, ["status", "--porcelain", "--untracked-files=normal"])) return true;
  return moved && await crewGit(folder, ["rev-list", "-1", "HEAD", "--not", "--remotes"]) !== "";
}
