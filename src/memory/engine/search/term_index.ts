import type { Store } from "../../../core/engine/store.ts";
import { terms } from "../../../lib/text/analyser.ts";
import { readMark, writeMark } from "../marks.ts";
import { type Memory, MEMORY_TYPES, type MemoryType } from "../model.ts";

// FTS5 keeps the posting lists but does not rank: its bm25() looks up the length of every match,
// which costs ten times as much as listing them. A posting is therefore one number that holds all
// that ranking and filtering need: the memory, its type, whether it is trusted, and its length.
const LENGTHS = 128;
const CLASSES = 32;
const LENGTH_STEP = 1.1;

/** What a posting says about its memory. */
export const posting = {
  seq: (value: number): number => Math.floor(value / (LENGTHS * CLASSES)),
  type: (value: number): MemoryType => MEMORY_TYPES[classOf(value) >> 1]!,
  untrusted: (value: number): boolean => (classOf(value) & 1) === 1,
  /** Its number of terms, to within a tenth. */
  length: (value: number): number => STEPPED_LENGTHS[value % LENGTHS]!,
};

const STEPPED_LENGTHS = Array.from({ length: LENGTHS }, (_, step) => LENGTH_STEP ** step);

function classOf(value: number): number {
  return Math.floor(value / LENGTHS) % CLASSES;
}

function postingFor({ seq, type, trust }: Memory, length: number): number {
  const memoryClass = MEMORY_TYPES.indexOf(type) * 2 + Number(trust === "untrusted");
  const step = Math.min(LENGTHS - 1, Math.round(Math.log(length || 1) / Math.log(LENGTH_STEP)));
  return (seq * CLASSES + memoryClass) * LENGTHS + step;
}

/** The postings of the memories that hold a term: at all, more than once, or as a word's start. */
export function postingsOf(store: Store, term: string, how: "once" | "again" | "prefix"): number[] {
  const match = { once: `"${term}"`, again: `"_${term}"`, prefix: `"${term}"*` }[how];
  return JSON.parse(
    store.get<{ list: string }>(
      "SELECT json_group_array(rowid) AS list FROM memory_index WHERE memory_index MATCH ?",
      match,
    )!.list,
  );
}

/** What the index holds of one memory. */
export interface Indexed {
  seq: number;
  /** Its terms in order, with a space before and after each, so that a search needs no split. */
  terms: string;
  size: number;
  updatedAt: number;
}

/** What the index holds of some memories. */
export function indexedAt(store: Store, seqs: number[]): Indexed[] {
  return store.all<Indexed>(
    `SELECT seq, terms, size, updated_at AS updatedAt FROM json_each(?)
     CROSS JOIN memory_terms ON memory = value CROSS JOIN memories ON seq = memory`,
    JSON.stringify(seqs),
  );
}

/** How often a term, or several joined by spaces, occurs in a memory. */
export function frequencyIn({ terms }: Indexed, term: string): number {
  const spaced = ` ${term} `;
  let frequency = 0;
  for (let at = terms.indexOf(spaced); at >= 0; at = terms.indexOf(spaced, at + 1)) frequency++;
  return frequency;
}

/** How many memories are in use, and how many terms they hold. */
export function totals(store: Store, type?: MemoryType): { memories: number; terms: number } {
  return store.get(
    `SELECT coalesce(sum(memories), 0) AS memories, coalesce(sum(terms), 0) AS terms
     FROM memory_totals WHERE type = coalesce(?, type)`,
    type ?? null,
  )!;
}

/** Makes a memory findable by its content, its metadata and `labels`, unless it is retired. */
export function addToIndex(store: Store, memory: Memory, labels: string[]): void {
  if (memory.retired !== null) return;
  const metadata = memory.metadata === null ? [] : leaves(JSON.parse(memory.metadata));
  const found = terms([memory.content, ...metadata, ...labels].join("\n"));
  const value = postingFor(memory, found.length);
  const spaced = ` ${found.join(" ")} `;
  store.run(
    "INSERT INTO memory_terms VALUES (?, ?, ?, ?)",
    memory.seq,
    value,
    found.length,
    spaced,
  );
  store.run("INSERT INTO memory_index (rowid, tokens) VALUES (?, ?)", BigInt(value), tokens(found));
  adjustTotals(store, memory.type, 1, found.length);
}

/** Takes a memory out of the index, if it is there. */
export function removeFromIndex(store: Store, seq: number): void {
  startEdition(store);
  const indexed = store.get<{ posting: number; terms: string }>(
    "DELETE FROM memory_terms WHERE memory = ? RETURNING posting, terms",
    seq,
  );
  if (!indexed) return;
  const found = indexed.terms.split(" ").filter(Boolean);
  store.run(
    "INSERT INTO memory_index (memory_index, rowid, tokens) VALUES ('delete', ?, ?)",
    BigInt(indexed.posting),
    tokens(found),
  );
  adjustTotals(store, posting.type(indexed.posting), -1, -found.length);
}

/** Empties the index. */
export function clearIndex(store: Store): void {
  startEdition(store);
  store.run("INSERT INTO memory_index (memory_index) VALUES ('delete-all')");
  store.run("DELETE FROM memory_terms");
  store.run("DELETE FROM memory_totals");
}

/** Stays the same for as long as the index only gains new memories. */
export function indexEdition(store: Store): string | undefined {
  return readMark(store, "edition");
}

function startEdition(store: Store): void {
  writeMark(store, "edition", String(Math.random()));
}

function adjustTotals(store: Store, type: MemoryType, memories: number, length: number): void {
  store.run(
    `INSERT INTO memory_totals VALUES (?, ?, ?) ON CONFLICT DO UPDATE
     SET memories = memories + excluded.memories, terms = terms + excluded.terms`,
    type,
    memories,
    length,
  );
}

/** Each term, and `_term` for one that is repeated. */
function tokens(found: string[]): string {
  const seen = new Set<string>();
  for (const term of found) seen.add(seen.has(term) ? `_${term}` : term);
  return [...seen].join(" ");
}

function leaves(value: unknown): string[] {
  if (value === null) return [];
  return typeof value === "object" ? Object.values(value).flatMap(leaves) : [String(value)];
}
