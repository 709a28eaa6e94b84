import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { clip } from "../../../lib/text/phrases.ts";
import { saveEpisode } from "../learning/episodes.ts";
import { LIMITS, type Memory } from "../model.ts";
import { parseRecord, type PortableRecord, RECORD_FORMAT } from "./portable_record.ts";
import { citationsOf, findDuplicate, findMemory, insertMemory, updateMemory } from "../records.ts";
import { usesOf } from "../learning/track_record.ts";
import { saveUse } from "../learning/uses.ts";

export { parseRecord, type PortableRecord };

/** A record as it is exported. */
export type ExportedRecord = PortableRecord & { id: string };

/** Which memories to export. */
export interface ExportOptions {
  /** With each one's trust, uses and episode, as a backup needs. */
  history?: boolean;
}

/** Where a record comes from. */
export interface ImportOptions {
  /** Shown with the memory, such as "team" or a file's name. */
  origin: string;
  /** The user vouches for it, as for their own backup. Nothing in a record can set this. */
  trusted?: boolean;
}

/** `duplicate` means that another id already says the same; `id` is then that one. */
export interface Imported {
  id: string;
  action: "added" | "updated" | "unchanged" | "duplicate";
}

/** Memories in their portable form, oldest first, retired ones included. */
export function exportRecords(
  { store }: EngineContext,
  { history = false }: ExportOptions = {},
): ExportedRecord[] {
  return store.read(() =>
    store.all<Memory>("SELECT * FROM memories ORDER BY seq")
      .map((memory) => ({ ...toRecord(store, memory), ...history && historyOf(store, memory) }))
  );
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

/**
 * Validates a record from outside and merges it, in the caller's write or one of its own. The later
 * version of an id wins and a tie stays local. New text is untrusted whatever the record claims,
 * and the text that it supersedes is kept as a retired memory.
 */
export function importRecord(
  { store }: EngineContext,
  value: unknown,
  options: ImportOptions,
): Imported {
  const record = parseRecord(value);
  return store.write(() => merge(store, record, options));
}

/** Imports all of some records, or none if one is wrong. A refusal names it by `what`. */
export function importRecords(
  { store }: EngineContext,
  rows: { what: string; value: unknown }[],
  options: ImportOptions,
): Imported[] {
  const records = rows.map(({ what, value }) => parseRecord(value, what));
  if (records.length === 0) return [];
  return store.write(() => records.map((record) => merge(store, record, options)));
}

function merge(store: Store, record: PortableRecord, options: ImportOptions): Imported {
  const history = options.trusted ? record.history : undefined;
  const provenance = {
    origin: history?.origin ?? clip(options.origin, LIMITS.name),
    trust: history?.trust ?? (options.trusted ? "trusted" : "untrusted"),
    agent: record.agent ?? null,
    author: record.author ?? null,
  } satisfies Partial<Memory>;
  const { id, type, content, citations = [] } = record;
  const version = {
    type,
    content,
    metadata: record.metadata ? JSON.stringify(record.metadata) : null,
    retired: record.retired ?? null,
    updated_at: record.updatedAt,
  };

  const local = id === undefined ? undefined : findMemory(store, id);
  if (!local) {
    const same = history ? undefined : findDuplicate(store, type, content);
    if (same && (same.retired === null || id === undefined)) {
      return { id: same.id, action: "duplicate" };
    }
    const shared = history?.shared ? 1 : 0;
    const given = { id, ...version, ...provenance, shared, created_at: record.createdAt } as const;
    const added = insertMemory(store, given, citations);
    for (const use of history?.uses ?? []) saveUse(store, added.seq, use);
    if (history?.episode) saveEpisode(store, added.seq, history.episode);
    return { id: added.id, action: "added" };
  }

  const sameText = local.type === type && local.content === content;
  if (record.updatedAt <= local.updated_at) {
    if (!sameText || local.trust !== "untrusted" || provenance.trust === "untrusted") {
      return { id: local.id, action: "unchanged" };
    }
    updateMemory(store, local, { trust: provenance.trust, updated_at: local.updated_at });
  } else if (sameText && provenance.trust === "untrusted" && local.trust !== "untrusted") {
    // New citations, or a return from retirement, would let a stranger steer trusted text into briefs.
    const retired = local.retired ?? version.retired;
    updateMemory(store, local, { ...version, retired });
  } else if (sameText) {
    updateMemory(store, local, version, citations);
  } else {
    supersede(store, local);
    updateMemory(store, local, { ...version, ...provenance }, citations);
  }
  return { id: local.id, action: "updated" };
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
  const row = store.get<{ episode: string }>(
    "SELECT episode FROM memory_episodes WHERE memory = ?",
    seq,
  );
  const uses = usesOf(store, seq).map((use) => ({ ...use }));
  const episode = row && { episode: JSON.parse(row.episode) };
  return { history: { origin, trust, shared: shared === 1, uses, ...episode } };
}
