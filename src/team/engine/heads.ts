import type { Store } from "../../core/engine/store.ts";
import { findMemory, type Memory, ownStanding, toRecord } from "../../memory/engine/mod.ts";
import { type FieldHashes, hashFields } from "./fields.ts";
import {
  type Lineage,
  type SharedItem,
  type SharedMemory,
  versionAfter,
  withStanding,
} from "./item.ts";
import { ownFacts, receivedFacts } from "./shared_facts.ts";
import { standingOf } from "./standings.ts";

/** A row of `shared_heads`: this project's latest version of a shared memory. */
export interface Head extends Lineage {
  id: string;
  mine: 0 | 1;
  detached: 0 | 1;
  remote: string | null;
  unsent: 0 | 1;
}

/** The heads that a SQL clause selects. */
export function selectHeads(store: Store, clause: string, ...values: (string | number)[]): Head[] {
  return store.all<Head & { ancestors: string }>(`SELECT * FROM shared_heads ${clause}`, ...values)
    .map((row) => ({ ...row, ancestors: JSON.parse(row.ancestors) }));
}

/** The head of a memory that was ever shared. */
export function headOf(store: Store, id: string): Head | undefined {
  return selectHeads(store, "WHERE id = ?", id)[0];
}

/** Makes a version the head. `memory` is what it says, and is absent for a deletion. */
export function saveHead(store: Store, head: Head, memory?: SharedMemory): void {
  const { id, version, ancestors, mine, detached, remote, unsent } = head;
  store.run(
    "INSERT OR REPLACE INTO shared_heads VALUES (?, ?, ?, ?, ?, ?, ?)",
    ...[id, version, JSON.stringify(ancestors), mine, detached, remote, unsent],
  );
  noteVersion(store, head, memory);
  store.run("DELETE FROM shared_touched WHERE id = ?", id);
}

/** Remembers a version as the possible base of a later merge. */
export function noteVersion(
  store: Store,
  { id, version }: Pick<SharedItem, "id" | "version">,
  memory?: SharedMemory,
): void {
  const fields = memory ? JSON.stringify(hashFields(memory)) : null;
  store.run("INSERT OR REPLACE INTO shared_versions VALUES (?, ?, ?)", id, version, fields);
}

/** The fields of a version: `null` for a deletion, and `undefined` if it was never seen here. */
export function fieldsAt(
  store: Store,
  id: string,
  version: string,
): FieldHashes | null | undefined {
  const row = store.get<{ fields: string | null }>(
    "SELECT fields FROM shared_versions WHERE id = ? AND version = ?",
    ...[id, version],
  );
  return row && JSON.parse(row.fields ?? "null");
}

/** What the team may see of a memory. */
export function sharedForm(store: Store, memory: Memory, mine: 0 | 1): SharedMemory {
  const { id: _id, author: _author, ...record } = toRecord(store, memory);
  return { ...record, facts: (mine ? ownFacts : receivedFacts)(store, memory) };
}

/** A head as it travels. It vouches for what this project believes on the word of `vouchers`. */
export function itemOf(store: Store, head: Head, vouchers: string[]): SharedItem {
  const { id, version, ancestors, mine, detached } = head;
  const memory = findMemory(store, id);
  const standing = standingOf(store, id, vouchers) ?? null;
  if (!memory?.shared) {
    // What stays in use here after it left the team, as by expiring, is private again.
    const own = ownStanding(store, id);
    const left = detached || own && !own.held
      ? { inUse: false, outcome: standing?.outcome }
      : standing;
    return withStanding({ id, version, ancestors, state: "deleted" }, left);
  }
  const [author, form] = [memory.author ?? undefined, sharedForm(store, memory, mine)];
  return withStanding({ id, version, ancestors, state: "open", author, memory: form }, standing);
}

/** Gives a new version to each shared memory that changed here, inside the caller's write. */
export function commitChanges(store: Store): void {
  // A skill becomes proven, and stops being so, without its own row changing.
  const touched = store.all<{ id: string }>(
    `SELECT id FROM shared_touched
     UNION SELECT id FROM memories WHERE seq IN (SELECT memory FROM memory_uses) AND shared`,
  );
  for (const { id } of touched) commit(store, id);
  store.run("DELETE FROM shared_touched");
}

function commit(store: Store, id: string): void {
  const [head, memory] = [headOf(store, id), findMemory(store, id)];
  if (!memory?.shared) {
    if (!head || head.detached) return;
    // To forget another member's memory is no reason to take it from everyone.
    if (head.mine) saveHead(store, { ...head, ...versionAfter(head), detached: 1, unsent: 1 });
    else store.run("UPDATE shared_heads SET detached = 1, unsent = 0 WHERE id = ?", id);
    return;
  }
  const form = sharedForm(store, memory, head?.mine ?? 1);
  if (!head) {
    const first = { id, ...versionAfter(), mine: 1, detached: 0, remote: null, unsent: 1 } as const;
    return saveHead(store, first, form);
  }
  const before = JSON.stringify(fieldsAt(store, id, head.version));
  if (before !== JSON.stringify(hashFields(form))) {
    saveHead(store, { ...head, ...versionAfter(head), detached: 0, unsent: 1 }, form);
  } else if (head.detached) saveHead(store, { ...head, detached: 0, unsent: 1 }, form);
}
