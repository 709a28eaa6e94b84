import { Refusal } from "../../core/errors.ts";
import { DAY_MS } from "../../lib/time.ts";
import { isLive, type State, versionAfter } from "../engine/item.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import type { ReviewVerdict } from "../identity.ts";
import { appendAudit } from "../storage/audit.ts";
import {
  findItems,
  saveItems,
  selectItems,
  type StoredItem,
  withoutContent,
} from "../storage/items.ts";
import type { Storage } from "../storage/open.ts";
import { changeTenant, type Tenant, type TenantChange } from "../storage/tenants.ts";
import { digestOf, listedWhole } from "./listing.ts";

const EXPIRY_BATCH = 500;
const UNREAD_CHARACTERS = 1_000_000;

/** The state of a new text. Decisions and invariants bind the team, so they wait for review. */
export function firstState(type: string): State {
  return type === "decision" || type === "invariant" ? "proposed" : "open";
}

/**
 * Gives a verdict on all of some records, or on none. `read` has the digest of each as the admin
 * read it. A refusal for those that are now otherwise holds them as `unread`.
 */
export async function review(
  change: TenantChange,
  { verdict, ids, read }: { verdict: ReviewVerdict; ids: string[]; read: string[] },
) {
  const found = await findItems(change, ids);
  const changed = [...new Set(ids)].map((id) => {
    const held = found.get(id);
    if (held) return movedTo(held, stateAfter(verdict, held));
    throw new Refusal(
      "not-found",
      `Cannot ${verdict} "${id}": the team has no such record. Use an id from "graphyloop team list"`,
    );
  });
  const unread = [...found.values()].filter((held) => !read.includes(digestOf(held)));
  if (unread.length > 0) throw refusalOfUnread(verdict, unread);
  await saveItems(change, changed);
  return changed.map((held) => (
    { id: held.item.id, state: held.item.state, digest: digestOf(held) }
  ));
}

function refusalOfUnread(verdict: ReviewVerdict, records: StoredItem[]): Refusal {
  let size = 0;
  const unread = records.map(listedWhole)
    .filter((item) => (size += JSON.stringify(item).length) <= UNREAD_CHARACTERS);
  const names = quoteList(records.map(({ item }) => item.id), 3);
  const message = `Cannot ${verdict} ${names}: you have not read what the team holds now`;
  return new Refusal("conflict", message, { unread });
}

/**
 * Expires the records that have not changed within their tenant's retention period, except
 * invariants and what an admin approved or withheld. Returns how many.
 */
export async function expire(storage: Storage, name: string, now = Date.now()): Promise<number> {
  for (let total = 0;;) {
    const expired = await changeTenant(storage, name, async (change) => {
      const days = change.tenant.retention_days;
      const old = days === null ? [] : await selectItems(
        change.query,
        name,
        `AND changed_at < $2 AND type != 'invariant' AND (state IN ('open', 'proposed')
           OR state = 'deleted' AND item LIKE '%"standing":%') LIMIT $3`,
        ...[now - days * DAY_MS, EXPIRY_BATCH],
      );
      if (old.length === 0) return 0;
      await saveItems(change, old.map((held) => movedTo(held, "expired")));
      const data = { records: old.length };
      await appendAudit(change, "server", { action: "expire", subject: name, data });
      return old.length;
    });
    total += expired;
    if (expired < EXPIRY_BATCH) return total;
  }
}

/** Applies every tenant's retention period. */
export async function expireAll(storage: Storage): Promise<void> {
  const sql = "SELECT name FROM team_tenants WHERE retention_days IS NOT NULL";
  for (const { name } of await storage.query<Tenant>(sql)) await expire(storage, name);
}

function stateAfter(verdict: ReviewVerdict, { type, item: { id, state } }: StoredItem): State {
  const refuse = (reason: string) =>
    new Refusal("conflict", `Cannot ${verdict} "${id}": ${reason}`);
  if (verdict === "delete") return "deleted";
  if (state === "deleted" || state === "expired") throw refuse(`it is ${state}`);
  if (verdict === "quarantine") return "quarantined";
  if (verdict === "release") {
    if (isLive(state)) throw refuse("it is neither quarantined nor rejected");
    return firstState(type);
  }
  if (firstState(type) !== "proposed") {
    throw refuse(
      "only decisions and invariants are reviewed. Others can be quarantined or deleted",
    );
  }
  return verdict === "approve" ? "approved" : "rejected";
}

// A new state is a new version, so that it reaches members as any other change does.
function movedTo(held: StoredItem, state: State): StoredItem {
  const item = { ...held.item, ...versionAfter(held.item), state };
  const isGone = state === "deleted" || state === "expired";
  return { ...held, item: isGone ? withoutContent(item, state) : item };
}
