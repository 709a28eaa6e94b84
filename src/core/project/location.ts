import { dirname, join, resolve } from "node:path";
import { Refusal } from "../errors.ts";
import { ifPresent, projectPath, readTextIfPresent, statIfPresent } from "../../lib/files.ts";
import { homeFolders, whyNotARoot } from "./root_guard.ts";

/** Where a project and its state are. Paths are real and absolute. */
export interface Location {
  /** The top of this worktree, or of the folder that `init` set up. */
  root: string;
  /** Shared by all worktrees. It does not exist until something is stored. */
  stateDir: string;
  /** Absent outside git. `dir` is this worktree's own git folder. */
  git?: { top: string; dir: string; commonDir: string };
}

/**
 * Finds the project: the one `requested`, else `GRAPHYLOOP_PROJECT_ROOT`, else the nearest at or
 * above `cwd`. It reads a few files and starts no process, so every call and hook can afford it.
 */
export function locateProject(requested?: string, cwd: string = workingFolder()): Location {
  const fromEnvironment = Deno.env.get("GRAPHYLOOP_PROJECT_ROOT");
  // A plugin's server starts in the plugin's own folder, where all projects' state would pool.
  if (
    !requested && !fromEnvironment && Deno.env.get("GRAPHYLOOP_PLUGIN_ROOT") &&
    cwd === workingFolder()
  ) {
    throw new Refusal("denied", 'Cannot tell which project you are in: pass its path as "project"');
  }
  const usual = () =>
    fromEnvironment ? realFolder(resolve(cwd, fromEnvironment)) : nearestRoot(realFolder(cwd));
  const root = requested === undefined ? usual() : realFolder(resolve(cwd, requested));
  if (requested !== undefined && !isMarked(root) && !whyNotARoot(root, false) && root !== usual()) {
    throw new Refusal(
      "denied",
      `Cannot use "${root}" as the project: pass a git root, or run "graphyloop init" there first`,
    );
  }
  return locationAt(root);
}

/** The location of exactly this real folder, if it may be a project. */
export function locationAt(root: string): Location {
  const reason = whyNotARoot(root, isMarked(root));
  if (reason) {
    throw new Refusal(
      "denied",
      `Cannot use "${root}" as the project: ${reason}. Start in a repository, or pass its path as "project"`,
    );
  }
  const git = findGit(root);
  if (!git) return { root, stateDir: stateDirOutsideGit(root) };
  const shared = join(git.commonDir, "graphyloop");
  // A package set up on its own inside a repository has its own paths, hence its own state.
  const below = encodeURIComponent(projectPath(git.top, root)!);
  return { root, stateDir: below ? join(shared, "packages", below) : shared, git };
}

/** Where state is kept while a folder is not in a repository. */
export function stateDirOutsideGit(root: string): string {
  return join(root, ".graphyloop", "state");
}

function workingFolder(): string {
  const folder = ifPresent(() => Deno.cwd());
  if (folder !== undefined) return folder;
  throw new Refusal(
    "not-found",
    "Cannot find the project: the folder that GraphyLoop started in was deleted. Put it back, or start again in another",
  );
}

function realFolder(path: string): string {
  const real = ifPresent(() => Deno.realPathSync(path));
  if (real !== undefined && Deno.statSync(real).isDirectory) return real;
  throw new Refusal("not-found", `Cannot use "${path}" as the project: there is no such folder`);
}

function isMarked(folder: string): boolean {
  return gitDirOf(folder) !== undefined ||
    statIfPresent(join(folder, ".graphyloop"))?.isDirectory === true;
}

function nearestRoot(start: string): string {
  for (const folder of upwards(start)) {
    if (isMarked(folder) && !whyNotARoot(folder, true)) return folder;
  }
  return start;
}

let homes: string[] | undefined;

function* upwards(start: string): Generator<string> {
  homes ??= homeFolders();
  for (let folder = start; !homes.includes(folder); folder = dirname(folder)) {
    yield folder;
    if (dirname(folder) === folder) return;
  }
}

function findGit(root: string): Location["git"] {
  for (const top of upwards(root)) {
    const dir = gitDirOf(top);
    if (dir === undefined) continue;
    const common = readTextIfPresent(join(dir, "commondir"))?.trim();
    return { top, dir, commonDir: common ? Deno.realPathSync(resolve(dir, common)) : dir };
  }
  return undefined;
}

function gitDirOf(folder: string): string | undefined {
  const entry = join(folder, ".git");
  const info = statIfPresent(entry);
  if (!info) return undefined;
  const named = info.isDirectory ? entry : /^gitdir: (.+)/.exec(Deno.readTextFileSync(entry))?.[1];
  const dir = named && resolve(folder, named.trim());
  return dir && statIfPresent(join(dir, "HEAD")) ? Deno.realPathSync(dir) : undefined;
}
