import { sep } from "node:path";
import type { Location } from "../../core/project/location.ts";
import { secretFileKind } from "../../lib/env_files.ts";
import { ifReadable } from "../../lib/files.ts";
import { isUnchanged, stampOf } from "../../lib/stamp.ts";
import { keep, readKept } from "../kept.ts";
import { worktreeTops } from "./worktrees.ts";

/** How many folders, from the top down, every call looks at. In most projects that is all. */
const NEAR_FOLDERS = 48;
/** A folder with more entries than this is data, and is slow to list again. */
const CROWDED = 2000;
/** Some twenty times what a look at a folder takes, so a busy server spends 5% of its time on it. */
const REST_MS_A_FOLDER = 0.1;
/** A rest that is shorter than this is over before another process has started. */
const SHORTEST_SHARED_REST_MS = 50;
/** Where the last search is kept in the state folder, so that the next process can go on from it. */
const [SUMMARY_FILE, FOLDERS_FILE] = ["secret-files.json", "secret-folders.json"];

const NOBODYS_FOLDER =
  /^(?:\.git|\.hg|\.svn|\.graphyloop|node_modules|site-packages|__pycache__|\.tox|\.mypy_cache|\.pnpm-store)$/;

/**
 * When the farther folders of a large repository are searched: `now`, or if that is `due` again,
 * which at 5,000 folders is after half a second.
 */
export type SearchTime = "now" | "due";

/** What matters of a folder's entries, by name. Its stamp changes when one comes or goes. */
type Folder = [stamp: number, folders: string[], files: string[], entries: number];
type Folders = Map<string, Folder>;

interface Search {
  near: Folders;
  /** Absent until a search has needed it. */
  all?: Folders;
  /** What the last search of every folder found, and when it is to be repeated. */
  last?: { files: string[]; at: number; restMs: number };
}

const searches = new Map<string, Search>();

/**
 * The absolute paths of the env and credentials files, at any depth of any worktree. Ignore rules
 * count for nothing, since these files are meant to be ignored. Only changed folders are listed.
 */
export function findSecretFiles(location: Location, time: SearchTime = "now"): string[] {
  const { stateDir } = location;
  const search = searches.get(stateDir) ?? readSummary(stateDir);
  searches.set(stateDir, search);
  const tops = worktreeTops(location);
  const near = walk(tops, search.near, NEAR_FOLDERS);
  search.near = near.folders;
  if (near.isComplete) return near.files;

  const age = Date.now() - (search.last?.at ?? 0);
  if (!search.last || time === "now" || age < 0 || age > search.last.restMs) {
    const earlier = search.all ?? foldersOf(readKept(stateDir, FOLDERS_FILE));
    const all = walk(tops, earlier, Infinity);
    const isNews = !search.last || all.hasChanged;
    search.all = all.folders;
    search.last = { files: all.files, at: Date.now(), restMs: all.folders.size * REST_MS_A_FOLDER };
    if (all.hasChanged) keep(stateDir, FOLDERS_FILE, [...all.folders]);
    if (isNews || search.last.restMs >= SHORTEST_SHARED_REST_MS) {
      keep(stateDir, SUMMARY_FILE, { near: [...search.near], last: search.last });
    }
  }
  return [...new Set([...near.files, ...search.last.files])];
}

/** Goes through up to `limit` folders, level by level. */
function walk(tops: string[], earlier: Folders, limit: number) {
  const folders: Folders = new Map();
  const files: string[] = [];
  const queue = new Set(tops);
  let [isComplete, hasChanged] = [true, false];
  for (const path of queue) {
    if (folders.size >= limit) return { folders, files, hasChanged, isComplete: false };
    const info = ifReadable(() => Deno.statSync(path));
    if (!info) continue;
    const stamp = stampOf(info);
    let folder = earlier.get(path);
    const isLeftOver = (one?: Folder) =>
      limit < Infinity && one !== undefined && one[3] > CROWDED && !tops.includes(path);
    if (!folder || !isUnchanged(stamp, folder[0]) && !isLeftOver(folder)) {
      folder = list(path, stamp);
      hasChanged = true;
    }
    if (isLeftOver(folder)) isComplete = false;
    folders.set(path, folder);
    for (const name of folder[1]) if (queue.size <= 2 * limit) queue.add(path + sep + name);
    for (const name of folder[2]) files.push(path + sep + name);
    if (queue.size > 2 * limit) isComplete = false;
  }
  return { folders, files, hasChanged, isComplete };
}

/** What we may not read, the project's checks, which run as the same user, cannot print either. */
function list(path: string, stamp: number): Folder {
  const entries = ifReadable(() => [...Deno.readDirSync(path)]) ?? [];
  // Only the nearest folders count: the repository may itself be kept below one named `.envs`.
  const place = path.split(sep).slice(-2).join("/");
  const folders = entries.filter(({ name, isDirectory }) =>
    isDirectory && !NOBODYS_FOLDER.test(name)
  );
  const files = entries.filter(({ name, isDirectory }) =>
    !isDirectory && (secretFileKind(`${place}/${name}`) ?? "key") !== "key"
  );
  const names = (some: Deno.DirEntry[]) => some.map(({ name }) => name).sort();
  return [stamp, names(folders), names(files), entries.length];
}

function readSummary(stateDir: string): Search {
  const { near, last } = Object(readKept(stateDir, SUMMARY_FILE));
  return { near: foldersOf(near), last: Array.isArray(last?.files) ? last : undefined };
}

function foldersOf(kept: unknown): Folders {
  return new Map(Array.isArray(kept) ? kept : []);
}
