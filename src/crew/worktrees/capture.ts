import { join } from "node:path";
import { Refusal } from "../../core/errors.ts";
import {
  entriesIfPresent,
  readTextIfPresent,
  removeIfPresent,
  statIfPresent,
} from "../../lib/files.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import type { CrewPaths } from "../paths.ts";
import { crewGit } from "./git.ts";
import { setAside } from "./set_aside.ts";
import type { Unmerged } from "./unmerged.ts";
import type { CrewContext } from "./worktree.ts";

const NESTED_REPOSITORY = ":000000 160000";

/** Whose edits a worktree may hold. While this note exists, the worktree is never deleted. */
export interface Occupancy {
  task: string;
  /** The commit that the worker started from. */
  base: string;
}

/** All that a worker changed, as one commit on the one it started from. */
export interface Work {
  commit: string;
  branch: string;
  /** From the top of the worktree. */
  files: string[];
}

const noteFile = ({ worktrees }: CrewPaths, name: string) => join(worktrees, `${name}.json`);

/** Notes that a worker is about to edit a worktree. */
export function occupy(crewPaths: CrewPaths, name: string, occupancy: Occupancy): void {
  Deno.writeTextFileSync(noteFile(crewPaths, name), JSON.stringify(occupancy));
}

/** Whose uncaptured edits a worktree may hold. */
export function occupancyOf(crewPaths: CrewPaths, name: string): Occupancy | undefined {
  const note = readTextIfPresent(noteFile(crewPaths, name));
  return note ? JSON.parse(note) : undefined;
}

/** Notes that a worktree holds nothing that would be missed. */
export function vacate(crewPaths: CrewPaths, name: string): void {
  removeIfPresent(noteFile(crewPaths, name));
}

/**
 * Commits a worktree's files as they are, whatever the worker committed or left untracked, and
 * keeps the commit on a branch. If nothing changed there is no commit. `fault` says what was
 * set aside instead, and why.
 */
export async function captureWork(
  crewContext: CrewContext,
  unmerged: Unmerged,
  name: string,
  message: string,
): Promise<{ work?: Work; fault?: string }> {
  const { crewPaths, worktreeSetup, identity } = crewContext;
  const { task, base } = occupancyOf(crewPaths, name)!;
  const path = join(crewPaths.worktrees, name);
  const since = Number(Deno.statSync(noteFile(crewPaths, name)).mtime);
  const fault = await setAside(crewContext, path, { task, base, since });
  await crewGit(path, ["add", "--all"]);
  if (worktreeSetup.included.length > 0) {
    // They are often secrets, and this worktree's ignore rules may not be the user's.
    const paths = worktreeSetup.included.map((file) => `${file}\0`).join("");
    await crewGit(path, ["update-index", "--force-remove", "-z", "--stdin"], paths);
  }
  const [tree, raw] = await Promise.all([
    crewGit(path, ["write-tree"]),
    crewGit(path, ["diff-index", "--cached", "-z", base]).then(nulSeparated),
  ]);
  const files = raw.filter((_, at) => at % 2 === 1);
  const nested = files.filter((_, at) => raw[at * 2]!.startsWith(NESTED_REPOSITORY));
  if (nested.length > 0) {
    throw new Refusal("conflict", `${quoteList(nested)} is a git repository of its own`);
  }
  const submodules = await editedSubmodules(path, files);
  if (submodules.length > 0) {
    const fault = `a crew cannot land changes inside submodule ${quoteList(submodules)}`;
    throw new Refusal("conflict", fault);
  }
  let work: Work | undefined;
  if (files.length > 0) {
    const commit = await crewGit(path, [...identity, "commit-tree", "-p", base, tree], message);
    work = { commit, files, branch: await unmerged.keep(task, commit) };
  }
  vacate(crewPaths, name);
  return { work, fault };
}

const SUBMODULE_MODE = "160000 ";

/**
 * The submodules of a worktree that hold work which would be deleted with it, since a commit
 * records only where each of them points. `staged` are the paths that the worker changed.
 */
async function editedSubmodules(worktree: string, staged: string[]): Promise<string[]> {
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
