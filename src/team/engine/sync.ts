import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import { hasApproval, saveApproval } from "./approvals.ts";
import { commitChanges, itemOf, selectHeads } from "./heads.ts";
import {
  approvalItem,
  BATCH_ITEMS,
  isApprovalId,
  type SharedApproval,
  type SharedItem,
} from "./item.ts";
import { mergeItems, type MergeReport } from "./merge.ts";

const BATCH_CHARACTERS = 1_500_000;

/** Only the calls that take records in wait for zod. */
const loadParser = () => import("./parse_item.ts");

/** The team that a project syncs with, and how far it has read that team's changes. */
export interface TeamLink {
  team: string;
  /** Differs between two databases, so that a cursor is never used on the wrong one. */
  epoch: string;
  cursor: number;
}

/** An item for a server, which takes it only if it still holds the version `expected`. */
export interface Offer {
  item: SharedItem;
  expected: string | null;
}

/** What a server made of an offer. If it is `stale`, the server holds `current` instead. */
export type Receipt =
  | { outcome: "accepted" }
  | { outcome: "stale"; current: SharedItem }
  | { outcome: "refused"; reason: string };

/** A server's changes after a cursor, or from its first if `restarted`. */
export interface ItemPage extends Omit<TeamLink, "team"> {
  items: SharedItem[];
  more: boolean;
  restarted: boolean;
}

/** Some of a bundle's records: its name, and the number of the first. */
export interface BundlePart {
  name: string;
  first?: number;
}

/** The project's link, if it has one. */
export function link({ store }: EngineContext): TeamLink | undefined {
  return store.get<TeamLink>("SELECT team, epoch, cursor FROM shared_link");
}

/** Links the project to a team. With another team than before, or `afresh`, syncing starts over. */
export function linkTo(context: EngineContext, team: string, { afresh = false } = {}): TeamLink {
  return context.store.write(() => {
    if (afresh || link(context)?.team !== team) startOver(context.store, team);
    return link(context)!;
  });
}

/** The next items that the linked team lacks. None means that all are sent. */
export function nextOffers(context: EngineContext, approvals: SharedApproval[]): Offer[] {
  const { store } = context;
  return store.write(() => {
    commitChanges(store);
    const { team } = link(context)!;
    const ofApprovals = approvals.values().map(approvalItem)
      .filter(({ id }) => !hasApproval(store, id, team)).map((item) => ({ item, expected: null }));
    const ofMemories = selectHeads(store, "WHERE unsent LIMIT ?", BATCH_ITEMS).values()
      .map((head) => ({ item: itemOf(store, head, [team]), expected: head.remote }));
    const offers: Offer[] = [];
    let size = 0;
    for (const offer of [ofApprovals, ofMemories].values().flatMap<Offer>((kind) => kind)) {
      size += JSON.stringify(offer.item).length;
      if (offers.push(offer) === BATCH_ITEMS || size > BATCH_CHARACTERS) break;
    }
    return offers;
  });
}

/** How many shared memories the next push would send. */
export function countUnsent({ store }: EngineContext): number {
  if (store.get("SELECT 1 FROM shared_touched")) store.write(() => commitChanges(store));
  return store.get<{ n: number }>("SELECT count(*) AS n FROM shared_heads WHERE unsent")!.n;
}

/** Takes in a server's answers to offers. What was stale is merged, and then offered again. */
export async function settleOffers(
  { store }: EngineContext,
  team: string,
  answers: { item: SharedItem; receipt: Receipt }[],
): Promise<MergeReport> {
  const { parseItem } = await loadParser();
  return store.write(() => {
    const newer: SharedItem[] = [];
    for (const { item, receipt } of answers) {
      const { id, version } = item;
      if (receipt.outcome === "stale") newer.push(parseItem(receipt.current, `"${id}"`));
      else if (isApprovalId(id)) {
        const approval = receipt.outcome === "accepted" ? item.approval : undefined;
        saveApproval(store, { ...item, approval }, team);
      } else {
        store.run(
          "UPDATE shared_heads SET remote = coalesce(?, remote), unsent = version != ? WHERE id = ?",
          ...[receipt.outcome === "accepted" ? version : null, version, id],
        );
      }
    }
    return mergeItems(store, newer, { origin: "team", voucher: team, isServer: true });
  });
}

/** Merges the page that follows `from`, and moves the cursor in the same write. */
export async function takePage(context: EngineContext, from: TeamLink, page: ItemPage) {
  const { store } = context;
  const { parseItem } = await loadParser();
  const items = page.items.map((item) => parseItem(item, `the team's record "${item?.id}"`));
  return store.write(() => {
    const now = link(context)!;
    // Another process has pulled this page meanwhile.
    const overtaken = now.team !== from.team || now.cursor !== from.cursor;
    if (!overtaken) {
      if (page.restarted) startOver(store, from.team);
      store.run("UPDATE shared_link SET epoch = ?, cursor = ?", page.epoch, page.cursor);
    }
    const source = { origin: "team", voucher: from.team, isServer: true };
    return { report: mergeItems(store, overtaken ? [] : items, source), link: link(context)! };
  });
}

/** Everything that is shared, and this project's own deletions, for a bundle. */
export function bundleItems(
  { store }: EngineContext,
  approvals: SharedApproval[],
  vouchers: string[] = [],
): SharedItem[] {
  store.write(() => commitChanges(store));
  return store.read(() => {
    const heads = selectHeads(store, "WHERE mine OR NOT detached");
    return [...heads.map((head) => itemOf(store, head, vouchers)), ...approvals.map(approvalItem)];
  });
}

/** Refuses the first of a bundle's items that is wrong. */
export async function checkBundle(_: EngineContext, values: unknown[], part: BundlePart) {
  await parseBundle(values, part);
}

/** Merges all of some items of a bundle, or none. `signer` is the key whose signature verified. */
export async function takeBundle(
  { store }: EngineContext,
  values: unknown[],
  part: BundlePart & { signer?: string },
): Promise<MergeReport> {
  const items = await parseBundle(values, part);
  const source = { origin: part.name, voucher: part.signer, isServer: false };
  return store.write(() => mergeItems(store, items, source));
}

async function parseBundle(values: unknown[], { name, first = 1 }: BundlePart) {
  const { parseItem } = await loadParser();
  return values.map((value, at) => parseItem(value, `record ${first + at} of "${name}"`));
}

function startOver(store: Store, team: string): void {
  store.run("INSERT OR REPLACE INTO shared_link VALUES (1, ?, '', 0)", team);
  store.run("UPDATE shared_heads SET remote = NULL, unsent = unsent OR mine");
  store.run("DELETE FROM shared_approvals WHERE voucher = ?", team);
  store.run("DELETE FROM shared_standings WHERE voucher = ?", team);
}
