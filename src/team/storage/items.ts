import { isLive, type SharedItem, type State } from "../engine/item.ts";
import type { ItemPage, TeamLink } from "../engine/sync.ts";
import { parameters, type SqlQuery, type Value } from "./database.ts";
import { readTenant, type TenantChange } from "./tenants.ts";

const PAGE_ITEMS = 1000;
const PAGE_CHARACTERS = 2_000_000;
const COLUMNS = ["tenant", "id", "seq", "type", "state", "owner", "changed_at", "size", "item"];

/** An item as the server holds it. */
export interface StoredItem {
  item: SharedItem;
  type: string;
  owner: string;
}

/** The items of a tenant that a SQL clause selects. Its parameters start at `$2`. */
export async function selectItems(
  query: SqlQuery,
  tenant: string,
  clause: string,
  ...values: Value[]
): Promise<StoredItem[]> {
  const rows = await query<Record<keyof StoredItem, string>>(
    `SELECT item, type, owner FROM team_items WHERE tenant = $1 ${clause}`,
    ...[tenant, ...values],
  );
  return rows.map((row) => ({ ...row, item: JSON.parse(row.item) }));
}

/** Those of some items that the tenant has, by id. */
export async function findItems({ query, tenant }: TenantChange, ids: string[]) {
  const clause = `AND id IN (${parameters(ids.length, 1)})`;
  const found = ids.length === 0 ? [] : await selectItems(query, tenant.name, clause, ...ids);
  return new Map(found.map((held) => [held.item.id, held]));
}

/** Stores items of distinct ids as the tenant's latest changes. */
export async function saveItems(
  { query, tenant }: TenantChange,
  items: StoredItem[],
): Promise<void> {
  if (items.length === 0) return;
  const rows = items.map(({ item, type, owner }) => {
    const text = JSON.stringify(item);
    const seq = ++tenant.head;
    return [tenant.name, item.id, seq, type, item.state, owner, Date.now(), text.length, text];
  });
  await query(
    `INSERT INTO team_items (${COLUMNS})
     VALUES ${rows.map((_, at) => `(${parameters(COLUMNS.length, at * COLUMNS.length)})`)}
     ON CONFLICT (tenant, id) DO UPDATE SET ${COLUMNS.slice(2).map((c) => `${c} = excluded.${c}`)}`,
    ...rows.flat(),
  );
  await query("UPDATE team_tenants SET head = $2 WHERE name = $1", tenant.name, tenant.head);
}

/** The changes after a cursor. Their cost depends on how many they are, not on the tenant's size. */
export async function changesSince(
  query: SqlQuery,
  name: string,
  from: Omit<TeamLink, "team">,
): Promise<ItemPage> {
  const { epoch, head } = await readTenant(query, name);
  const restarted = from.cursor > 0 && (from.epoch !== epoch || from.cursor > head);
  const since = restarted ? 0 : from.cursor;
  const rows = since === head ? [] : await query<{ seq: number; item: string }>(
    `SELECT seq, item FROM (
       SELECT seq, item, sum(size) OVER (ORDER BY seq) - size AS earlier FROM (
         SELECT seq, size, item FROM team_items WHERE tenant = $1 AND seq > $2
         ORDER BY seq LIMIT ${PAGE_ITEMS}) AS first
     ) AS sized WHERE earlier < ${PAGE_CHARACTERS} ORDER BY seq`,
    ...[name, since],
  );
  const cursor = rows.at(-1)?.seq ?? since;
  const items = rows.map(({ item }) => visible(JSON.parse(item)));
  return { items, epoch, cursor, restarted, more: rows.length > 0 && cursor < head };
}

/** An item as members may see it. */
export function visible(item: SharedItem): SharedItem {
  return isLive(item.state) || item.state === "deleted" ? item : withoutContent(item, item.state);
}

/** An item in a state in which it has no content. */
export function withoutContent(
  { id, version, ancestors, author }: SharedItem,
  state: State,
): SharedItem {
  return { id, version, ancestors, author, state };
}
