import { Refusal } from "../../core/errors.ts";
import type { Store } from "../../core/engine/store.ts";
import { sha256 } from "../../lib/hash.ts";

const PARTS = 64;

/** A file's path and the hash of its bytes and mode. */
export type Entry = [path: string, hash: string];

/** Stores a listing of files and returns the tree's hash, which depends on nothing else. */
export function saveTree(store: Store, entries: Entry[]): string {
  const buckets = Array.from({ length: PARTS }, (): Entry[] => []);
  for (const entry of entries) buckets[bucketOf(entry[0])]!.push(entry);
  const parts = buckets.map((bucket) => {
    const text = JSON.stringify(bucket.sort(([a], [b]) => a < b ? -1 : 1));
    return { text, hash: sha256(text) };
  });
  const listing = JSON.stringify(parts.map(({ hash }) => hash));
  const hash = sha256(listing);
  if (store.get("SELECT 1 FROM trees WHERE hash = ?", hash)) return hash;
  store.write(() => {
    for (const part of parts) {
      store.run("INSERT OR IGNORE INTO tree_parts VALUES (?, ?)", part.hash, part.text);
    }
    store.run("INSERT OR IGNORE INTO trees VALUES (?, ?)", hash, listing);
  });
  return hash;
}

/** The files added, changed or removed between two stored trees, sorted. */
export function changedPaths(store: Store, from: string, to: string): string[] {
  if (from === to) return [];
  const [before, after] = [partsOf(store, from), partsOf(store, to)];
  return before.flatMap((part, at) => {
    if (part === after[at]) return [];
    const [old, now] = [entriesOf(store, part), entriesOf(store, after[at]!)];
    return [...new Set([...old.keys(), ...now.keys()])].filter((p) => old.get(p) !== now.get(p));
  }).sort();
}

/** Deletes the trees that nothing refers to. */
export function pruneTrees(store: Store): void {
  store.run(`DELETE FROM trees WHERE hash NOT IN (SELECT tree FROM (
    SELECT start_tree AS tree FROM runs UNION SELECT end_tree FROM runs UNION SELECT tree FROM tasks
    UNION SELECT tree FROM evidence UNION SELECT tree_after FROM evidence) WHERE tree IS NOT NULL)`);
  store.run("DELETE FROM tree_parts WHERE hash NOT IN (SELECT value FROM trees, json_each(parts))");
}

/** Refuses a tree that a prune removed between its snapshot and its use. */
export function requireStored(store: Store, tree: string): void {
  partsOf(store, tree);
}

function partsOf(store: Store, tree: string): string[] {
  const row = store.get<{ parts: string }>("SELECT parts FROM trees WHERE hash = ?", tree);
  if (!row) throw new Refusal("conflict", "Runs were pruned during this call: repeat it");
  return JSON.parse(row.parts);
}

function entriesOf(store: Store, part: string): Map<string, string> {
  const row = store.get<{ entries: string }>("SELECT entries FROM tree_parts WHERE hash = ?", part);
  return new Map(JSON.parse(row!.entries));
}

function bucketOf(path: string): number {
  let sum = 0;
  for (let at = 0; at < path.length; at++) sum = (sum * 31 + path.charCodeAt(at)) % 1_000_003;
  return sum % PARTS;
}
