import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { clip } from "../../../lib/text/phrases.ts";
import { saveEpisode } from "../learning/episodes.ts";
import { saveUse } from "../learning/track_record.ts";
import { LIMITS, type Memory } from "../model.ts";
import { findDuplicate, findMemory, insertMemory, updateMemory } from "../records.ts";
import { holdStanding, settleStanding } from "../standing.ts";
import { parseRecord } from "./parse_record.ts";
import { columnsOf, type PortableRecord, supersede } from "./portable.ts";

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

/** Refuses the first of some records that is wrong, naming it by `what`. */
export function checkRecords(_: EngineContext, rows: { what: string; value: unknown }[]): void {
  for (const { what, value } of rows) parseRecord(value, what);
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
  const version = columnsOf(record);

  const local = id === undefined ? undefined : findMemory(store, id);
  if (!local) {
    const same = history && id !== undefined ? undefined : findDuplicate(store, type, content);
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
  if (record.updatedAt > local.updated_at) {
    (options.trusted ? settleStanding : holdStanding)(store, local.id);
  }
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
