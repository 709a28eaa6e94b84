import { Refusal } from "../../core/errors.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import { capture } from "./citations/capture.ts";
import { type Citation, uniqueCitations } from "./citations/citation.ts";
import { type Cited, Judge } from "./citations/judge.ts";
import { statedFacts } from "./citations/stated_facts.ts";
import { LIMITS, type Memory, type MemoryType } from "./model.ts";
import {
  citationsOf,
  findDuplicate,
  findMemory,
  insertMemory,
  requireMemory,
  updateMemory,
} from "./records.ts";
import { totals } from "./search/term_index.ts";
import { settleStanding, settleUse } from "./standing.ts";

/** A memory as its writer gives it. */
export interface MemoryInput {
  content: string;
  /** By default that of the memory it replaces, or else "event". */
  type?: MemoryType;
  agent?: string;
  metadata?: Record<string, unknown>;
  /** What it is about: `path`, `path:10-20` or `path#symbol`. */
  files?: string[];
  /** The id of a memory that this one retires. */
  replaces?: string;
  share?: boolean;
  author?: string;
}

/** What became of a note. */
export type Remembered = Awaited<ReturnType<typeof remember>>;

/** Stores a note, or merges it into the memory that already says the same. */
export async function remember({ root, store }: EngineContext, note: MemoryInput, cap?: number) {
  const replaced = () =>
    note.replaces === undefined ? undefined : requireMemory(store, note.replaces, "replace");
  // Refuse before the first write creates the database.
  replaced();
  mergedMetadata(undefined, note);
  const pinned: Citation[] = [];
  for (const reference of note.files ?? []) pinned.push(await capture(root, reference));
  const { facts, only } = statedFacts(root, note.content);
  // A fact that is worked out afresh stays true however else its file changes.
  const needed = pinned.filter(({ path }) => !only || !facts.some((fact) => fact.path === path));
  const citations = uniqueCitations([...needed, ...facts]);
  const { files } = await new Judge(root).all(facts);

  return store.write(() => {
    const old = replaced();
    const type = note.type ?? old?.type ?? "event";
    const same = findDuplicate(store, type, note.content);
    if (old && same?.retired !== null) refuseIfReplaced(store, old);
    const shared = note.share || old?.shared || same?.shared ? 1 : 0;
    const author = same?.author ?? note.author ?? null;
    const { content, agent } = note;
    const metadata = mergedMetadata(same, note);
    const memory = same
      ? updateMemory(
        store,
        same,
        { metadata, shared, author, retired: null, trust: "trusted" },
        // Citing a file again confirms the memory against it, in place of what it cited there.
        uniqueCitations([
          ...citations,
          ...citationsOf(store, same.seq).filter(({ path }) =>
            old?.id !== same.id && !pinned.some((citation) => citation.path === path)
          ),
        ]),
      )
      : insertMemory(store, { type, content, agent, metadata, shared, author }, citations);
    const retires = old && old.id !== memory.id ? old : undefined;
    settleStanding(store, memory.id);
    if (retires) {
      settleUse(store, updateMemory(store, retires, { retired: `replaced by ${memory.id}` }));
    }
    const evicted = cap === undefined ? 0 : evictPast(store, cap, memory);
    return {
      id: memory.id,
      totalMemories: totals(store).memories,
      /** Set if the same text was already stored. */
      merged: same && true,
      replaced: retires?.id,
      /** Statements in the note that the code contradicts. */
      refuted: refutedAmong(files),
      /** How many memories were retired to stay within the user's cap. */
      evicted: evicted || undefined,
    };
  });
}

/** Replacing a memory twice would leave both successors in use, contradicting each other. */
function refuseIfReplaced(store: Store, old: Memory): void {
  const seen = new Set<string>();
  let current: Memory | undefined = old;
  while (current?.retired && !seen.has(current.id)) {
    seen.add(current.id);
    const successor: string | undefined = /^(?:replaced by|merged into) (.+)/.exec(current.retired)
      ?.[1];
    current = findMemory(store, successor ?? "");
  }
  if (!current || current.retired || current.id === old.id) return;
  throw new Refusal(
    "conflict",
    `Cannot replace "${old.id}": "${current.id}" already took its place. Replace that one instead`,
  );
}

function refutedAmong(files: Cited[]): string[] | undefined {
  const refuted = files.filter(({ state }) => state === "refuted").map(({ cites }) => cites);
  return refuted.length > 0 ? refuted : undefined;
}

function mergedMetadata(same: Memory | undefined, { metadata }: MemoryInput): string | null {
  if (!metadata) return same?.metadata ?? null;
  const text = JSON.stringify({ ...JSON.parse(same?.metadata ?? "{}"), ...metadata });
  if (text.length <= LIMITS.metadata) return text;
  throw new Refusal(
    "limit",
    `Cannot store the memory: "metadata" has ${text.length} characters and the limit is ${LIMITS.metadata}`,
  );
}

/**
 * Retires untrusted imports, then the oldest events, then tasks and episodes, then the rest. Rules
 * and shared ones stay, and no untrusted memory pushes out a trusted one.
 */
function evictPast(store: Store, cap: number, newest: Memory): number {
  const evict = (trust: string, excess: number) => {
    const evicted = excess <= 0 ? [] : store.all<Pick<Memory, "seq">>(
      `SELECT seq FROM memories WHERE retired IS NULL AND type != 'invariant' AND NOT shared
         AND seq != ? AND ${trust}
       ORDER BY type != 'event', type NOT IN ('task', 'episode'), updated_at, seq LIMIT ?`,
      ...[newest.seq, excess],
    );
    for (const memory of evicted) {
      updateMemory(store, memory, { retired: `over the cap of ${cap}` });
    }
    return evicted.length;
  };
  const imports = evict("trust = 'untrusted'", totals(store).memories - cap);
  if (totals(store).memories <= cap) return imports;
  const { trusted } = store.get<{ trusted: number }>(
    "SELECT count(*) AS trusted FROM memories WHERE retired IS NULL AND trust != 'untrusted'",
  )!;
  return imports + evict("trust != 'untrusted'", trusted - cap);
}
