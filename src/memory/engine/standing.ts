import type { Store } from "../../core/engine/store.ts";
import type { Citation } from "./citations/citation.ts";
import type { Episode } from "./learning/episodes.ts";
import { isSkill, trackRecordOf } from "./learning/track_record.ts";
import { type Memory, WORK_ORIGIN } from "./model.ts";
import { citationsOf, findMemory } from "./records.ts";

/** All that a gate asks about one memory. One that is not in use has at most an outcome. */
export interface Standing {
  inUse: boolean;
  citations?: Citation[];
  proven?: true;
  outcome?: Episode["outcome"];
}

/** A standing on the user's own word. With `held`, an import has changed the memory since. */
export interface OwnStanding extends Standing {
  held?: { version: string | null };
}

/** The ids of the memories whose own standing may bear on a gate. */
export function idsWithStanding(store: Store): string[] {
  return store.all<{ id: string }>(
    `SELECT id FROM memories WHERE trust != 'untrusted' AND retired IS NULL AND origin != ?
       AND seq IN (SELECT memory FROM memory_citations UNION SELECT memory FROM memory_uses)
     UNION SELECT id FROM memory_holds UNION SELECT id FROM memory_outcomes`,
    WORK_ORIGIN,
  ).map(({ id }) => id);
}

/** How the run ended that a memory sums up or once did, if that run was in this project. */
export function ownOutcome(store: Store, id: string): Standing["outcome"] {
  return store.get<Standing>("SELECT outcome FROM memory_outcomes WHERE id = ?", id)?.outcome;
}

/** How a memory stands by what was done here, whatever imports have made of it. */
export function ownStanding(store: Store, id: string): OwnStanding | undefined {
  const memory = findMemory(store, id);
  const hold = store.get<{ standing: string; version: string | null }>(
    "SELECT standing, version FROM memory_holds WHERE id = ?",
    id,
  );
  if (!hold) return memory && memory.trust !== "untrusted" ? asItIs(store, memory) : undefined;
  const standing: Standing = JSON.parse(hold.standing);
  // An import that replaces the text also takes away the record that proved it.
  const hasRecord = memory && store.get("SELECT 1 FROM memory_uses WHERE memory = ?", memory.seq);
  const proven = standing.inUse && hasRecord ? isProven(store, memory) : standing.proven;
  return { ...standing, proven, held: { version: hold.version } };
}

/** Keeps a memory's own standing from an import, inside the caller's write, and says if it has one. */
export function holdStanding(store: Store, id: string): boolean {
  const own = ownStanding(store, id);
  if (own) hold(store, id, own);
  return own !== undefined;
}

/** Makes a memory stand as the user has just left it, inside the caller's write. */
export function settleStanding(store: Store, id: string): void {
  store.run("DELETE FROM memory_holds WHERE id = ?", id);
}

/** The same, after the user retired or restored a memory, which holds for a team's as well. */
export function settleUse(store: Store, memory: Memory): void {
  settleStanding(store, memory.id);
  if (memory.trust === "untrusted" && memory.shared) hold(store, memory.id, asItIs(store, memory));
}

function hold(store: Store, id: string, { held: _, ...standing }: OwnStanding): void {
  store.run(
    `INSERT INTO memory_holds (id, standing) VALUES (?, ?)
     ON CONFLICT DO UPDATE SET standing = excluded.standing`,
    ...[id, JSON.stringify(standing)],
  );
}

function asItIs(store: Store, memory: Memory): Standing {
  if (memory.retired !== null) return { inUse: false };
  const citations = citationsOf(store, memory.seq);
  return {
    inUse: true,
    citations: citations.length > 0 ? citations : undefined,
    proven: isProven(store, memory),
  };
}

function isProven(store: Store, memory: Memory): true | undefined {
  return isSkill(memory) && trackRecordOf(store, memory).class === "proven" || undefined;
}
