import { sep } from "node:path";
import type { EngineContext } from "../../../core/engine/context.ts";
import { isUnchanged, stampOf } from "../../../lib/stamp.ts";
import { candidatesBelow, candidatesOf, type ListedFile, pathsIn } from "./candidates.ts";
import type { CodeIndex, IndexedFile } from "./code_index.ts";
import { withSecrets } from "./hidden_names.ts";
import type { IndexRequest } from "./index_request.ts";
import { isTooLarge, type SkipReason } from "./skips.ts";

/** A file that has to be read, because it is new or its stamp differs. */
export interface ChangedFile {
  path: string;
  size: number;
  stamp: number;
}

/** How a worktree differs from its index, as far as can be told without reading a file. */
export interface WorktreeChanges {
  changed: ChangedFile[];
  removed: string[];
  skipped: Required<ListedFile>[];
}

/**
 * Looks at the metadata of every candidate file. If the index `isOfEpoch`, because it was complete
 * at some moment of the request's epoch, the request says which of them need no look.
 */
export async function findChanges(
  { root, host }: EngineContext,
  request: IndexRequest,
  index: CodeIndex | undefined,
  isOfEpoch: boolean,
): Promise<WorktreeChanges> {
  const result: WorktreeChanges = { changed: [], removed: [], skipped: [] };
  const records = index?.records ?? new Map<string, IndexedFile>();
  const [seen, present] = [new Set<string>(), new Set<string>()];
  const folders: string[] = [];
  const look = ({ path, skip }: ListedFile): void => {
    // A submodule's files are both listed and walked.
    if (seen.size === seen.add(path).size) return;
    const info = skip ?? lstat(root + sep + path);
    if (typeof info === "string") return void result.skipped.push({ path, skip: info });
    if (info?.isDirectory) return void folders.push(path);
    // Deno can neither spell nor open a name that is not UTF-8.
    if (!info && path.includes("\ufffd")) result.skipped.push({ path, skip: "misnamed" });
    if (!info) return;
    const reason = skipByMetadata(path, info);
    if (reason) return void result.skipped.push({ path, skip: reason });
    present.add(path);
    const stamp = stampOf(info);
    if (!isUnchanged(stamp, records.get(path)?.stamp)) {
      result.changed.push({ path, size: info.size, stamp });
    }
  };
  const suspects = isOfEpoch && request.suspects && new Set(pathsIn(request.suspects));
  const untouched: string[] = [];
  for (const file of await candidatesOf(root, request)) {
    const { path, skip } = file;
    if (suspects && !skip && !suspects.has(path) && records.has(path)) untouched.push(path);
    else look(file);
  }
  for (const path of folders) {
    const inside = await candidatesBelow(root, path, request.exclude);
    inside.forEach(look);
    // A submodule that is not checked out is an empty folder.
    const isAbsent = inside.length === 0 && !lstat([root, path, ".git"].join(sep));
    if (isAbsent) look({ path: `${path}/`, skip: "absent" });
  }
  for (const path of request.ignoredClones ?? []) look({ path: `${path}/`, skip: "ignored" });
  // A value can become a secret at any time, but not within an epoch.
  const names = [...present].filter((path) => !isOfEpoch || !records.has(path));
  for (const path of await withSecrets(host, names)) {
    present.delete(path);
    result.skipped.push({ path, skip: "secret" });
  }
  result.changed = result.changed.filter(({ path }) => present.has(path));
  const kept = untouched.length + present.values().filter((it) => records.has(it)).toArray().length;
  if (kept !== records.size) {
    for (const path of untouched) present.add(path);
    result.removed = [...records.keys()].filter((path) => !present.has(path));
  }
  return result;
}

function lstat(path: string): Deno.FileInfo | "unreadable" | undefined {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    const { NotFound, NotADirectory } = Deno.errors;
    return error instanceof NotFound || error instanceof NotADirectory ? undefined : "unreadable";
  }
}

function skipByMetadata(path: string, info: Deno.FileInfo): SkipReason | undefined {
  if (!info.isFile) return info.isSymlink ? "link" : "unreadable";
  return isTooLarge(path, info.size) ? "oversized" : undefined;
}
