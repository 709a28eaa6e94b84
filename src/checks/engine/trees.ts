import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import { Refusal } from "../../core/errors.ts";
import { sha256 } from "../../lib/hash.ts";
import { LOOSE_TREES, tidy } from "./retention.ts";
import { hasPart, readPart, writePart } from "./stored_parts.ts";

/** How many parts a tree has. Approvals travel by trees' hashes, which depend on it. */
export const PARTS = 64;

/** A file's path and the hash of its bytes and mode. */
export type Entry = [path: string, hash: string];

/** The files of a tree that share a bucket. Listing them may cost more than knowing their hash. */
export interface Part {
  hash: string;
  entries(): Entry[];
}

/** What a stored tree lists. It is stored as its difference from the last of its kind. */
export type TreeKind = "files" | "inputs" | "wrote" | "restored";

/** How a file differs between two trees. A side that lacks it has no hash. */
export interface Change {
  path: string;
  before?: string;
  after?: string;
}

/** The part that a path belongs to. */
export function bucketOf(path: string): number {
  let sum = 0;
  for (let at = 0; at < path.length; at++) sum = (sum * 31 + path.charCodeAt(at)) % 1_000_003;
  return sum % PARTS;
}

/** The part that holds these entries of one bucket. */
export function partOf(entries: Entry[]): Part {
  const sorted = entries.toSorted(([a], [b]) => a < b ? -1 : 1);
  return {
    hash: entries.length > 0 ? sha256(JSON.stringify(sorted)) : EMPTY,
    entries: () => sorted,
  };
}

/** The hash of "[]". Working it out here would load Node's crypto into every hook, for 9 ms. */
const EMPTY = "4f53cda18c2baa0c0354bb5f9a3ecbe5ed12ab4d8e11ba873c2f11161202b945";

/** The parts of the tree that holds these entries. */
export function splitIntoParts(entries: Iterable<Entry>): Part[] {
  const buckets = Array.from({ length: PARTS }, (): Entry[] => []);
  for (const entry of entries) buckets[bucketOf(entry[0])]!.push(entry);
  return buckets.map(partOf);
}

/** A tree's hash, which depends on nothing but its files' names, bytes and modes. */
export function hashOfParts(hashes: string[]): string {
  return sha256(JSON.stringify(hashes));
}

/** Stores a tree and returns its hash. Names are stored redacted, but hashed as they are. */
export async function saveTree(
  { store, host }: EngineContext,
  kind: TreeKind,
  parts: Part[],
): Promise<string> {
  const hashes = parts.map(({ hash }) => hash);
  const hash = hashOfParts(hashes);
  // One that is about to be dropped as old is stored again, since the caller means to use it.
  const recent =
    "SELECT 1 FROM trees WHERE hash = ? AND rowid > (SELECT max(rowid) FROM trees) - ?";
  if (store.get(recent, hash, LOOSE_TREES / 3)) return hash;

  const redacted = new Map<string, Entry[]>([[EMPTY, []]]);
  const lacking = () => parts.filter(({ hash }) => !redacted.has(hash) && !hasPart(store, hash));
  const save = () => {
    // Another process may have dropped a part while the host was asked.
    if (lacking().length > 0) return false;
    const last = store.get<{ parts: string }>(
      "SELECT parts FROM trees WHERE kind = ? ORDER BY rowid DESC LIMIT 1",
      kind,
    );
    const bases: string[] = JSON.parse(last?.parts ?? "[]");
    for (const [at, part] of hashes.entries()) {
      if (!hasPart(store, part)) writePart(store, part, redacted.get(part)!, bases[at]);
    }
    const { id } = store.run(
      "INSERT OR REPLACE INTO trees (hash, parts, kind) VALUES (?, ?, ?)",
      ...[hash, JSON.stringify(hashes), kind],
    );
    if (id % (LOOSE_TREES / 3) === 0) tidy(store);
    return true;
  };
  do {
    const lists = lacking().map((part) => [part.hash, part.entries()] as const);
    const names = await host.redact(lists.flatMap(([, list]) => list.map(([path]) => path)));
    let next = 0;
    for (const [part, list] of lists) {
      redacted.set(part, list.map(([, hash]) => [names[next++]!, hash]));
    }
  } while (!store.derive(save));
  return hash;
}

/** How two stored trees differ. */
export function changesBetween(store: Store, from: string, to: string): Change[] {
  if (from === to) return [];
  return store.read(() => {
    const [before, after] = [partHashes(store, from), partHashes(store, to)];
    return before.flatMap((part, at) => {
      if (part === after[at]) return [];
      const [old, now] = [readPart(store, part), readPart(store, after[at]!)];
      const all = [...new Set([...old.keys(), ...now.keys()])]
        .map((path) => ({ path, before: old.get(path), after: now.get(path) }));
      const changes = all.filter(({ before, after }) => before !== after);
      // Then the difference lies in what was redacted from a name.
      return changes.length > 0 ? changes : all.filter(({ path }) => path.includes("[redacted"));
    });
  });
}

/** The files added, changed or removed between two stored trees, sorted. */
export function changedPaths(store: Store, from: string, to: string): string[] {
  return [...new Set(changesBetween(store, from, to).map(({ path }) => path))].sort();
}

/** All that a stored tree lists. No tree lists nothing. */
export function entriesOfTree(store: Store, tree: string | undefined): Map<string, string> {
  if (!tree) return new Map();
  return store.read(() =>
    new Map([...new Set(partHashes(store, tree))].flatMap((part) => [...readPart(store, part)]))
  );
}

/** Whether a tree is still stored. */
export function isStored(store: Store, tree: string): boolean {
  return store.get("SELECT 1 FROM trees WHERE hash = ?", tree) !== undefined;
}

/** Refuses a tree that was dropped between its snapshot and its use. */
export function requireStored(store: Store, tree: string): void {
  partHashes(store, tree);
}

/** The hashes of a stored tree's parts. */
export function partHashes(store: Store, tree: string): string[] {
  const row = store.get<{ parts: string }>("SELECT parts FROM trees WHERE hash = ?", tree);
  if (!row) throw new Refusal("conflict", "Old state was pruned during this call: repeat it");
  return JSON.parse(row.parts);
}
