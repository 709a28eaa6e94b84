import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../core/errors.ts";
import { isLive, type SharedItem, standingIn, withStanding } from "../engine/item.ts";
import { parseItem } from "../engine/parse_item.ts";
import type { Receipt } from "../engine/sync.ts";
import type { Identity } from "../identity.ts";
import {
  findItems,
  saveItems,
  type StoredItem,
  visible,
  withoutContent,
} from "../storage/items.ts";
import type { TenantChange } from "../storage/tenants.ts";
import { firstState } from "./review.ts";

/** An offer whose item is not yet checked. */
export interface UncheckedOffer {
  item: { id: string };
  expected: string | null;
}

/** Takes each offer whose sender has seen what it replaces. A bad one does not stop the others. */
export async function takeOffers(
  change: TenantChange,
  sender: Identity,
  offers: UncheckedOffer[],
): Promise<Receipt[]> {
  const current = await findItems(change, offers.map(({ item }) => item.id));
  const taken = new Map<string, StoredItem>();
  const receipts = offers.map(({ item: value, expected }): Receipt => {
    const held = taken.get(value.id) ?? current.get(value.id);
    try {
      const item = parseItem(value, "the record");
      // A sender that never heard the answer sends the same again.
      if (held?.item.version === item.version) return { outcome: "accepted" };
      if (held && held.item.version !== expected) {
        return { outcome: "stale", current: visible(held.item) };
      }
      const reason = held && whyNot(sender, held, item);
      if (reason) return { outcome: "refused", reason };
      taken.set(item.id, stamped(sender, item, held));
      return { outcome: "accepted" };
    } catch (error) {
      if (error instanceof Refusal) return { outcome: "refused", reason: error.message };
      throw error;
    }
  });
  await saveItems(change, [...taken.values()]);
  return receipts;
}

function whyNot(
  { person, role }: Identity,
  held: StoredItem,
  item: SharedItem,
): string | undefined {
  const { state, memory } = held.item;
  if (held.type === "approval") return "an approval cannot be changed";
  if (state === "quarantined" || state === "rejected") return `an admin ${state} it`;
  if (role === "admin" || person === held.owner) return undefined;
  if (!isLive(item.state)) return `only ${held.owner} or an admin can delete it`;
  const altersMeaning = !sameAsReviewed(held.item, item) ||
    memory?.retired !== item.memory?.retired;
  return state === "approved" && altersMeaning
    ? `it is approved, so only ${held.owner} or an admin can change or retire it`
    : undefined;
}

/** The item with its author and state, for which the sender's word is never taken. */
function stamped({ person }: Identity, item: SharedItem, held?: StoredItem): StoredItem {
  const type = item.memory?.type ?? held?.type ?? (item.approval ? "approval" : "event");
  const next = {
    ...item,
    author: held && sameText(held.item, item) ? held.item.author : person,
    state: held && sameAsReviewed(held.item, item) ? held.item.state : firstState(type),
  };
  const owner = held?.owner ?? person;
  const kept = isLive(item.state) ? next : withoutContent(next, "deleted");
  if (type === "approval") return { item: kept, type, owner };
  const before = held ? standingIn(held.item) : null;
  const said = standingIn(item);
  const standing = said ?? before;
  // How a run ended is for its owner to say, and only an admin can strike it from the record.
  const outcome = (person === owner ? said?.outcome : undefined) ?? before?.outcome;
  return { item: withStanding(kept, standing && { ...standing, outcome }), type, owner };
}

function sameText({ memory: before }: SharedItem, { memory: after }: SharedItem): boolean {
  return before !== undefined && before.type === after?.type && before.content === after.content;
}

/** Metadata is read with the text, so an approval covers it. Citations only follow the code. */
function sameAsReviewed(before: SharedItem, after: SharedItem): boolean {
  return sameText(before, after) &&
    isDeepStrictEqual(before.memory!.metadata ?? {}, after.memory!.metadata ?? {});
}
