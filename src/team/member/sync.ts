import { Refusal } from "../../core/errors.ts";
import type { SharedApproval } from "../engine/item.ts";
import type { MergeReport } from "../engine/merge.ts";
import type { Engine } from "../../core/sandbox/sandbox.ts";
import { mapStrings } from "../../lib/map_strings.ts";
import { count } from "../../lib/text/phrases.ts";
import type { Ask } from "../server/endpoints.ts";

/** Past this, a record that others keep changing is left for the next push. */
const MAX_OFFERS_OF_ONE = 8;

/** The two ends of a sync. */
export interface Channel {
  sharing: Engine["team"];
  redact(text: string): string;
  /** The team's name, as the project's state knows it. */
  team: string;
  ask: Ask;
  progress(message: string): void;
  /** Hears of each merge as it is made, since a sync can be cut short. */
  onMerge(report: MergeReport): Promise<void>;
}

/** What a push did. `merged` is what it had to take in first. */
export interface PushReport {
  sent: number;
  refused: { id: string; reason: string }[];
  merged: MergeReport;
}

/** Sends what changed here. An item counts as sent only once the server has acknowledged it. */
export async function push(channel: Channel, approvals: SharedApproval[]): Promise<PushReport> {
  const { sharing, team, ask } = channel;
  const report: PushReport = { sent: 0, refused: [], merged: sumReports() };
  const offered = new Map<string, number>();
  await sharing.linkTo(team);
  while (true) {
    const offers = await sharing.nextOffers(approvals);
    if (offers.length === 0) return report;
    const { receipts } = await ask("push", { offers: mapStrings(offers, channel.redact) });
    if (receipts?.length !== offers.length) throw misbehaving(team);
    const answers = offers.map(({ item }, at) => ({ item, receipt: receipts[at]! }));
    const merged = await sharing.settleOffers(team, answers);
    await channel.onMerge(merged);
    report.merged = sumReports(report.merged, merged);
    for (const { item: { id }, receipt } of answers) {
      if (receipt.outcome === "accepted") report.sent++;
      if (receipt.outcome === "refused") report.refused.push({ id, reason: receipt.reason });
      if (offered.set(id, (offered.get(id) ?? 0) + 1).get(id)! < MAX_OFFERS_OF_ONE) continue;
      throw new Refusal("conflict", `Cannot push "${id}": others keep changing it. Push again`);
    }
    channel.progress(`Sent ${count(report.sent, "record")}`);
  }
}

/** Takes in what changed on the server. Each page is merged whole, so a pull can be cut anywhere. */
export async function pull(channel: Channel, { afresh = false } = {}): Promise<MergeReport> {
  const { sharing, team, ask } = channel;
  let total = sumReports();
  let from = await sharing.linkTo(team, { afresh });
  while (true) {
    const page = await ask("pull", { epoch: from.epoch, cursor: from.cursor });
    const advances = page.restarted || page.cursor > from.cursor;
    if (!Array.isArray(page.items) || page.more && !advances) throw misbehaving(team);
    if (!advances) return total;
    const { report, link } = await sharing.takePage(from, page);
    await channel.onMerge(report);
    [total, from] = [sumReports(total, report), link];
    if (!page.more && link.cursor >= page.cursor) return total;
    channel.progress(`Pulled ${count(total.added + total.updated + total.unchanged, "record")}`);
  }
}

/** Several merges as one. */
export function sumReports(...reports: MergeReport[]): MergeReport {
  const total = (key: Exclude<keyof MergeReport, "conflicts">) =>
    reports.reduce((all, report) => all + report[key], 0);
  return {
    added: total("added"),
    updated: total("updated"),
    removed: total("removed"),
    unchanged: total("unchanged"),
    approvals: total("approvals"),
    skipped: total("skipped"),
    conflicts: reports.flatMap(({ conflicts }) => conflicts),
  };
}

function misbehaving(team: string): Refusal {
  return new Refusal(
    "invalid",
    `Cannot sync with ${team}: it does not answer as a team server does`,
  );
}
