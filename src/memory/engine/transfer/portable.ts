import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import type { Citation } from "../citations/citation.ts";
import { type Episode, episodeOf } from "../learning/episodes.ts";
import { saveUse, type Use, usesOf } from "../learning/track_record.ts";
import type { Memory, MemoryType, Trust } from "../model.ts";
import { citationsOf, insertMemory } from "../records.ts";

/** The version of {@linkcode PortableRecord} that this program writes, and the newest it reads. */
export const RECORD_FORMAT = 1;

const PAGE_RECORDS = 100;
const PAGE_CHARACTERS = 200_000;

/** A memory as it travels: in an export, to a team and back, or out of a SKILL.md. */
export interface PortableRecord {
  format: typeof RECORD_FORMAT;
  /** Always exported. A record written by hand may leave it out, and so all but `content`. */
  id?: string;
  type: MemoryType;
  content: string;
  /** Epoch milliseconds. Of two versions of one id, the later `updatedAt` wins. */
  createdAt: number;
  updatedAt: number;
  agent?: string;
  author?: string;
  metadata?: Record<string, unknown>;
  citations?: Citation[];
  /** Why it is no longer in use. */
  retired?: string;
  /** How it stood where it was exported. Only a backup has this, and only a restore believes it. */
  history?: { origin: string; trust: Trust; shared: boolean; uses: Use[]; episode?: Episode };
}

/** A record as it is exported. */
export type ExportedRecord = PortableRecord & { id: string };

/**
 * A page of a backup: the memories after a position, oldest first, retired ones included. `next` is
 * the position to go on from, and a page without records is the last.
 */
export function exportPage({ store }: EngineContext, after = 0) {
  return store.read(() => {
    const rows = store.all<Memory>(
      `SELECT * FROM memories WHERE seq IN (
         SELECT seq FROM (SELECT seq, sum(size) OVER (ORDER BY seq) - size AS earlier FROM (
           SELECT seq, length(content) AS size FROM memories WHERE seq > ? ORDER BY seq LIMIT ?))
         WHERE earlier < ?) ORDER BY seq`,
      ...[after, PAGE_RECORDS, PAGE_CHARACTERS],
    );
    const records = rows.map((row) => ({ ...toRecord(store, row), ...historyOf(store, row) }));
    return { records, next: rows.at(-1)?.seq ?? after };
  });
}

/** One memory in its portable form. */
export function toRecord(store: Store, memory: Memory): ExportedRecord {
  const citations = citationsOf(store, memory.seq);
  return {
    format: RECORD_FORMAT,
    id: memory.id,
    type: memory.type,
    content: memory.content,
    // An import refuses times from the future, which a wrong clock may have left here.
    createdAt: Math.min(memory.created_at, Date.now()),
    updatedAt: Math.min(memory.updated_at, Date.now()),
    ...memory.agent !== null && { agent: memory.agent },
    ...memory.author !== null && { author: memory.author },
    ...memory.metadata !== null && { metadata: JSON.parse(memory.metadata) },
    ...citations.length > 0 && { citations },
    ...memory.retired !== null && { retired: memory.retired },
  };
}

/** The columns of `memories` that a record's version sets. */
export function columnsOf({ type, content, metadata, retired, updatedAt }: PortableRecord) {
  return {
    type,
    content,
    metadata: metadata ? JSON.stringify(metadata) : null,
    retired: retired ?? null,
    updated_at: updatedAt,
  };
}

/** Readies a memory to take an import's text. A text that was trusted is kept as a retired one. */
export function supersede(store: Store, memory: Memory, { keep = true } = {}): void {
  if (keep && memory.trust !== "untrusted") {
    const retired = `superseded by an import of ${memory.id}`;
    const copy = { ...memory, id: undefined, shared: 0, retired } as const;
    const { seq } = insertMemory(store, copy, citationsOf(store, memory.seq));
    for (const use of usesOf(store, memory.seq)) saveUse(store, seq, use);
  }
  // What the old text earned says nothing about the new.
  store.run("DELETE FROM memory_uses WHERE memory = ?", memory.seq);
}

function historyOf(store: Store, { seq, origin, trust, shared }: Memory) {
  const uses = usesOf(store, seq).map((use) => ({ ...use }));
  const episode = episodeOf(store, seq);
  return { history: { origin, trust, shared: shared === 1, uses, ...episode && { episode } } };
}
