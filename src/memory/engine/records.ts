import { Refusal } from "../../core/errors.ts";
import type { Store } from "../../core/engine/store.ts";
import { ANALYSER_VERSION } from "../../lib/text/analyser.ts";
import { clip } from "../../lib/text/phrases.ts";
import type { Citation } from "./citations/citation.ts";
import { shortHash } from "./short_hash.ts";
import { readMark, writeMark } from "./marks.ts";
import type { Memory, MemoryType } from "./model.ts";
import { addToIndex, clearIndex, removeFromIndex } from "./search/term_index.ts";

/** A memory to add. What is left out is that of one written here and now. */
export type NewMemory = Pick<Memory, "type" | "content"> & Partial<Omit<Memory, "seq">>;

/** The memory at a position that the index or another table gave, unless it was just deleted. */
export function memoryAt(store: Store, seq: number): Memory | undefined {
  return store.get<Memory>("SELECT * FROM memories WHERE seq = ?", seq);
}

/** The memory with an id, if there is one. */
export function findMemory(store: Store, id: string): Memory | undefined {
  return store.get<Memory>("SELECT * FROM memories WHERE id = ?", id);
}

/** The memory with an id, or a refusal of `action`. */
export function requireMemory(store: Store, id: string, action: string): Memory {
  const memory = findMemory(store, id);
  if (memory) return memory;
  throw new Refusal(
    "not-found",
    `Cannot ${action} "${clip(id, 60)}": no memory has that id. Use the id that a search shows`,
  );
}

/** The memory of this type that says exactly this, preferring one in use. */
export function findDuplicate(store: Store, type: MemoryType, content: string): Memory | undefined {
  return store.get<Memory>(
    "SELECT * FROM memories WHERE digest = ? AND type = ? ORDER BY retired IS NOT NULL, seq",
    shortHash(content),
    type,
  );
}

/** What a memory cites. */
export function citationsOf(store: Store, seq: number): Citation[] {
  return store.all<{ citation: string }>(
    "SELECT citation FROM memory_citations WHERE memory = ? ORDER BY position",
    seq,
  ).map(({ citation }) => JSON.parse(citation));
}

/** Adds a memory, inside the caller's write. */
export function insertMemory(store: Store, given: NewMemory, citations: Citation[] = []): Memory {
  ensureIndex(store);
  if (!readMark(store, "analyser")) writeMark(store, "analyser", String(ANALYSER_VERSION));
  const { id = newId(), type, content, metadata = null, agent = null, author = null } = given;
  const { origin = "local", trust = "trusted", shared = 0, retired = null } = given;
  const created = given.created_at ?? Date.now();
  const memory = store.get<Memory>(
    `INSERT INTO memories (id, type, content, digest, metadata, agent, author, origin, trust,
       shared, created_at, updated_at, retired)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *`,
    ...[id, type, content, shortHash(content), metadata, agent, author, origin, trust],
    ...[shared, created, given.updated_at ?? created, retired],
  )!;
  insertCitations(store, memory.seq, citations);
  addToIndex(store, memory, searchLabels(citations));
  return memory;
}

/** Changes a memory, and its citations if they are given, inside the caller's write. */
export function updateMemory(
  store: Store,
  { seq }: Pick<Memory, "seq">,
  changes: Partial<Omit<Memory, "seq" | "id">>,
  citations?: Citation[],
): Memory {
  ensureIndex(store);
  const memory = { ...memoryAt(store, seq)!, updated_at: Date.now(), ...changes };
  const { type, content, metadata, agent, author, origin, trust, shared } = memory;
  store.run(
    `UPDATE memories SET type = ?, content = ?, digest = ?, metadata = ?, agent = ?, author = ?,
       origin = ?, trust = ?, shared = ?, updated_at = ?, retired = ? WHERE seq = ?`,
    ...[type, content, shortHash(content), metadata, agent, author],
    ...[origin, trust, shared, memory.updated_at, memory.retired, seq],
  );
  if (citations) {
    store.run("DELETE FROM memory_citations WHERE memory = ?", seq);
    insertCitations(store, seq, citations);
  }
  removeFromIndex(store, seq);
  addToIndex(store, memory, searchLabels(citations ?? citationsOf(store, seq)));
  return memory;
}

/** Deletes a memory with its citations and its record, inside the caller's write. */
export function deleteMemory(store: Store, { seq }: Pick<Memory, "seq">): void {
  removeFromIndex(store, seq);
  store.run("DELETE FROM memories WHERE seq = ?", seq);
}

/** Rebuilds the index if another version of the analyser made it. */
export function ensureIndex(store: Store): void {
  const version = readMark(store, "analyser");
  if (version !== undefined && version !== String(ANALYSER_VERSION)) rebuildDerived(store);
}

/** Works out afresh all that comes from the text of memories: terms, totals and hashes. */
export function rebuildDerived(store: Store): void {
  if (readMark(store, "analyser") === undefined) return;
  store.derive(() => {
    clearIndex(store);
    for (const memory of store.all<Memory & { digest: string }>("SELECT * FROM memories")) {
      const digest = shortHash(memory.content);
      if (digest !== memory.digest) {
        store.run("UPDATE memories SET digest = ? WHERE seq = ?", digest, memory.seq);
      }
      addToIndex(store, memory, searchLabels(citationsOf(store, memory.seq)));
    }
    writeMark(store, "analyser", String(ANALYSER_VERSION));
  });
}

function insertCitations(store: Store, seq: number, citations: Citation[]): void {
  for (const [position, citation] of citations.entries()) {
    const values = [seq, position, citation.path, JSON.stringify(citation)];
    store.run("INSERT INTO memory_citations VALUES (?, ?, ?, ?)", ...values);
  }
}

function searchLabels(citations: Citation[]): string[] {
  return [...new Set(citations.flatMap(({ path, name }) => name ? [path, name] : [path]))];
}

function newId(): string {
  return `mem-${crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36).padStart(13, "0")}`;
}
