import type { Store } from "../../core/engine/store.ts";

/** About what a row and its place in the index take, besides its entries. */
const ROW_BYTES = 250;

/** In a difference, `null` takes a file away. */
type StoredEntry = [path: string, hash: string | null];

/** Whether a part of a tree is stored. */
export function hasPart(store: Store, part: string): boolean {
  return store.get("SELECT 1 FROM tree_parts WHERE hash = ?", part) !== undefined;
}

/** The hashes of a stored part's files, by their redacted paths. */
export function readPart(store: Store, part: string): Map<string, string> {
  return replay(chainOf(store, part));
}

/**
 * Stores a part as its difference from `base`. Once the differences outweigh the whole, it is stored
 * whole again, which bounds both what is kept and what a read replays.
 */
export function writePart(store: Store, part: string, entries: StoredEntry[], base?: string): void {
  const whole = JSON.stringify(entries);
  const chain = base ? chainOf(store, base) : [];
  const [old, now] = [replay(chain), byPath(entries)];
  const difference = JSON.stringify([
    ...now.entries().filter(([path, hash]) => old.get(path) !== hash),
    ...old.keys().filter((path) => !now.has(path)).map((path) => [path, null]),
  ]);
  const bytes = [...chain.slice(1), difference].reduce(
    (sum, row) => sum + row.length + ROW_BYTES,
    0,
  );
  store.run(
    "INSERT INTO tree_parts (hash, entries, base) VALUES (?, ?, ?)",
    part,
    ...base && bytes < whole.length ? [difference, base] : [whole, null],
  );
}

/** The whole part that this one rests on, and then each difference up to its own. */
function chainOf(store: Store, part: string): string[] {
  return store.all<{ entries: string }>(
    `WITH RECURSIVE chain (depth, entries, base) AS (
       SELECT 0, entries, base FROM tree_parts WHERE hash = ?
       UNION ALL SELECT depth + 1, below.entries, below.base
         FROM chain JOIN tree_parts AS below ON below.hash = chain.base)
     SELECT entries FROM chain ORDER BY depth DESC`,
    part,
  ).map(({ entries }) => entries);
}

function replay(chain: string[]): Map<string, string> {
  const files = new Map<string, string>();
  for (const row of chain) {
    for (const [path, hash] of byPath(JSON.parse(row))) {
      if (hash === null) files.delete(path);
      else files.set(path, hash);
    }
  }
  return files;
}

/** Two names may be one once redacted, and a change to either file must still show. */
function byPath(entries: StoredEntry[]): Map<string, string | null> {
  const files = new Map<string, string | null>();
  for (const [path, hash] of entries) {
    files.set(path, files.has(path) ? `${files.get(path)} ${hash}` : hash);
  }
  return files;
}
