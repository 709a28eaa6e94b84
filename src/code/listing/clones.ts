import { join } from "node:path";
import { isPassing } from "../../core/project/inputs/names.ts";
import { ifReadable, statIfPresent } from "../../lib/files.ts";
import { git, NO_FETCHING, tryGit } from "../../lib/git.ts";
import type { DependOn } from "../../lib/kept_result.ts";
import { nulEnded, nulSeparated } from "../../lib/text/nul_separated.ts";
import { isNeverListed } from "../engine/index/skips.ts";

/** The repositories inside folders that git ignores. */
export interface Clones {
  /** The user's own, as in a workspace that ignores the clones which hold its code. */
  followed: string[];
  /** Those where tools keep what they fetch. */
  ignored: string[];
}

/** Enough for `repos/HOST/OWNER/NAME`. */
const DEEPEST = 3;
/** Of each ignored folder. One with more holds data or a build's output. */
const MOST_ENTRIES = 300;
const FETCHED = /^(\..*|vendor|_?deps|third[-_]?party|bower_components|Pods|Carthage)$/i;
const BUILT = /^(target|dist|build|out|site-packages)$/;

/** The folders that git ignores, less installed packages and builds' output. */
export async function ignoredFolders(root: string): Promise<string[]> {
  const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  return nulSeparated(await git(root, list)).filter((path) => path.endsWith("/"))
    .map((path) => path.slice(0, -1)).filter(mayHoldClones);
}

/** The files that submodules track. A walk would pass over those that they also ignore. */
export async function trackedInSubmodules(root: string, top: string): Promise<string[]> {
  if (!statIfPresent(join(top, ".gitmodules"))) return [];
  const list = async (...flags: string[]) => {
    const { stdout } = await tryGit(root, ["ls-files", "-z", ...flags], { env: NO_FETCHING });
    return new Set(nulSeparated(stdout));
  };
  const [own, all] = await Promise.all([list(), list("--recurse-submodules")]);
  return [...all.difference(own)];
}

/** Looks for clones in some folders. It runs no git there. */
export function clonesIn(root: string, folders: string[], dependOn?: DependOn): Clones {
  const found = new Set<string>();
  for (const top of folders) {
    const queue = [{ path: top, depth: 0 }];
    let seen = 0;
    for (const { path, depth } of queue) {
      dependOn?.(join(root, path));
      // A worktree has a file by that name, and only repeats the project.
      if (ifReadable(() => Deno.lstatSync(join(root, path, ".git")))?.isDirectory) found.add(path);
      else if (depth < DEEPEST && seen < MOST_ENTRIES) {
        const read = () => Iterator.from(Deno.readDirSync(join(root, path))).take(MOST_ENTRIES);
        for (const { name, isDirectory } of ifReadable(() => read().toArray()) ?? []) {
          seen++;
          const inner = `${path}/${name}`;
          if (isDirectory && mayHoldClones(inner)) queue.push({ path: inner, depth: depth + 1 });
        }
      }
    }
  }
  const { followed = [], ignored = [] } = Object.groupBy(
    [...found].sort(),
    (path) =>
      path.split("/").some((name) => FETCHED.test(name) || isPassing(name))
        ? "ignored"
        : "followed",
  );
  return { followed, ignored };
}

/** Git's list with the clones that are followed, and the others, as the engine is told them. */
export function withClones(paths: string, { followed, ignored }: Clones) {
  // As bytes, it crosses whole. The engine then leaves out the files whose names hold a secret.
  const listing = new TextEncoder().encode(paths + nulEnded(followed.map((path) => `${path}/`)));
  return { listing, ignoredClones: ignored };
}

function mayHoldClones(path: string): boolean {
  return !isNeverListed(path) && !BUILT.test(path.slice(path.lastIndexOf("/") + 1));
}
