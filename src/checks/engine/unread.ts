// The changed files that leave a result standing.
import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import { changesBetween } from "./trees.ts";

/** Stands between a path and the hash of one version of it. No path holds it. */
const VERSION = "//";

interface Result {
  id: number;
  tree: string;
  treeAfter: string;
  unread?: string[];
}

/** Notes that a result's check does not read these files. */
export function markUnread({ store }: EngineContext, id: number, paths: string[]): void {
  store.run(
    `UPDATE evidence SET unread = (SELECT json_group_array(value) FROM (
       SELECT value FROM json_each(unread) UNION SELECT value FROM json_each(?))) WHERE id = ?`,
    JSON.stringify(paths),
    id,
  );
}

/** Excuses a result from files that its check does read, for as long as they stay as in `tree`. */
export function excuse(context: EngineContext, result: Result, paths: string[], tree: string) {
  const versions = versionsIn(context.store, result, tree);
  markUnread(context, result.id, paths.map((path) => versions.get(path)!));
}

/** The files whose changes a result overlooks in a tree. If `exact`, none is excused. */
export function overlookedBy(store: Store, result: Result, tree: string, exact = false) {
  const unread = new Set(result.unread);
  if (exact || !unread.values().some((entry) => entry.includes(VERSION))) return unread;
  const excused = versionsIn(store, result, tree).entries().filter(([, one]) => unread.has(one));
  return unread.union(new Set(excused.map(([path]) => path)));
}

function versionsIn(store: Store, result: Result, tree: string): Map<string, string> {
  const changes = [
    ...changesBetween(store, result.tree, result.treeAfter),
    ...changesBetween(store, result.treeAfter, tree),
  ];
  return new Map(changes.map(({ path, after = "" }) => [path, path + VERSION + after]));
}
