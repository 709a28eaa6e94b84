import { sha256 } from "../../lib/hash.ts";
import { clip } from "../../lib/text/phrases.ts";
import { labelOf } from "../../memory/engine/mod.ts";
import { isLive, type State } from "../engine/item.ts";
import type { Identity } from "../identity.ts";
import { selectItems, type StoredItem } from "../storage/items.ts";
import type { Storage } from "../storage/open.ts";

const LISTED_CHARACTERS = 2000;

/** A record as a person reads it. Only one that is shown whole has its `digest`. */
export interface ListedItem {
  id: string;
  type: string;
  state: State;
  author?: string;
  content?: string;
  retired?: string;
  metadata?: Record<string, unknown>;
  cites?: string[];
  digest?: string;
}

/** Tells a record from every other version of it. Its `version` cannot, as senders choose that. */
export function digestOf({ item }: StoredItem): string {
  return sha256(JSON.stringify(item)).slice(0, 32);
}

/** All that an admin should read of a record. */
export function listedWhole(held: StoredItem): ListedItem {
  const { type, item: { id, state, author, memory, approval } } = held;
  const content = memory?.content ?? (approval && `Run ${approval.run}, tree ${approval.tree}`);
  const { retired, metadata, citations } = memory ?? {};
  const cites = citations?.map(labelOf);
  return { id, type, state, author, content, retired, metadata, cites, digest: digestOf(held) };
}

/** The latest records. What is withheld from members is shown only to an admin. */
export async function listItems(
  { query }: Storage,
  { tenant, role }: Identity,
  { state, limit }: { state?: State; limit: number },
) {
  const [filter, values] = state
    ? ["state = $3", [state]]
    : ["state NOT IN ('deleted', 'expired')", []];
  const clause = `AND ${filter} ORDER BY seq DESC LIMIT $2`;
  const found = await selectItems(query, tenant, clause, limit + 1, ...values);
  const items = found.slice(0, limit).map(listedWhole).map((whole): ListedItem => {
    const { id, type, state, author, content = "", retired, metadata, cites } = whole;
    if (!isLive(state) && role !== "admin") return { id, type, state, author };
    const size = content.length + JSON.stringify([metadata, cites]).length;
    if (size <= LISTED_CHARACTERS) return whole;
    return { id, type, state, author, content: clip(content, LISTED_CHARACTERS), retired };
  });
  return { items, more: found.length > limit };
}
