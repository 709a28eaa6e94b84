import * as z from "zod";
import { recordAudit } from "../../audit/mod.ts";
import { Refusal } from "../../core/errors.ts";
import { type Operation, operation } from "../../core/operation.ts";
import { alignColumns } from "../../lib/terminal/layout.ts";
import { count } from "../../lib/text/phrases.ts";
import { DAYS, VERDICTS } from "../identity.ts";
import { connect, keepAuditHead } from "../member/connect.ts";
import { digestsRead, noteRead } from "../member/read_records.ts";
import type { ListedItem } from "../server/listing.ts";
import { listedText } from "../wording.ts";

const review = operation({
  command: "team review",
  summary: "As an admin, approve, reject, quarantine, release or delete the team's records",
  details: "Decisions and invariants are approved or rejected. What is rejected, quarantined or " +
    "deleted leaves every member's memory at their next pull; the first two can be released. " +
    "A record that you have not read as it is now is shown, and gets no verdict until you ask again.",
  input: z.object({ verdict: z.enum(VERDICTS), ids: z.array(z.string().min(1)).min(1) }),
  positionals: ["verdict", "ids"],
  help: { verdict: "What to do", ids: `Ids from "team list"` },
  effect: "destroy",
  network: true,
  async run({ verdict, ids }, call) {
    const { ask, team, membership } = await connect(call);
    const request = { verdict, ids: ids.map(call.project.redact), read: digestsRead(team, ids) };
    const result = await ask("review", request).catch((error) => {
      throw showingUnread(team, error);
    });
    noteRead(team, result.records);
    keepAuditHead(membership, result);
    const data = { ids: ids.join(" ") };
    await recordAudit(call.project, { action: `team ${verdict}`, subject: team, data });
    return { records: result.records.map(({ id, state }) => ({ id, state })) };
  },
  text: ({ records }) => records.map(({ id, state }) => `${id} is ${state}`).join("\n"),
});

/** A refusal with the records that it is about, which the admin has then read. */
function showingUnread(team: string, error: unknown): unknown {
  if (!(error instanceof Refusal) || !error.details.unread) return error;
  const unread = error.details.unread as ListedItem[];
  noteRead(team, unread);
  const lines = [error.message, ...unread.map(listedText), "If your verdict stands, give it again"];
  return new Refusal(error.code, lines.join("\n"), error.details);
}

const retention = operation({
  command: "team retention",
  summary: "As an admin, show or set how long the team keeps a record that does not change",
  details: "Invariants, and whatever an admin approved or withheld, never expire.",
  input: z.object({ days: DAYS.optional(), off: z.boolean().default(false) })
    .refine(({ days, off }) => !(days && off), "give a number of days or --off, not both"),
  positionals: ["days"],
  help: { days: "Expire what has not changed for this long, from now on", off: "Keep everything" },
  effect: "destroy",
  network: true,
  async run({ days, off }, call) {
    const { ask, team, membership } = await connect(call);
    const result = await ask("retention", { days: off ? null : days });
    if (result.head) {
      keepAuditHead(membership, result);
      const data = { days: days ?? "off", expired: result.expired };
      await recordAudit(call.project, { action: "team retention", subject: team, data });
    }
    return { days: result.days, expired: result.expired };
  },
  text: ({ days, expired }) =>
    days === null
      ? "Records are kept for good"
      : `Records expire after ${count(days, "day")} without a change` +
        (expired > 0 ? `; ${count(expired, "record")} expired now` : ""),
});

const audit = operation({
  command: "team audit",
  summary: "As an admin, check the server's chain of admin actions and show its latest entries",
  details: "It finds an edited, removed or reordered entry, and a tail that was cut since you " +
    "last saw the chain.",
  input: z.object({ limit: z.int().min(1).max(1000).default(20) }),
  help: { limit: "How many entries to show" },
  effect: "read",
  network: true,
  async run({ limit }, call) {
    const { ask, membership } = await connect(call);
    const result = await ask("audit", { limit, seen: membership.auditHeads });
    const { fault, total, entries } = result;
    if (!fault) keepAuditHead(membership, result, true);
    return { ok: !fault, intact: !fault, fault, total, entries };
  },
  failed: ({ intact }) => !intact,
  text: ({ fault, total, entries }) =>
    fault ? `The server's audit chain is broken: ${fault}` : [
      ...alignColumns(entries.map(({ seq, at, actor, action, subject, data }) => [
        ...[String(seq), new Date(at).toISOString(), actor, action],
        [subject, ...Object.entries(data).map((fact) => fact.join("="))].join(" "),
      ])),
      `The server's audit chain is whole: ${count(total, "entry", "entries")}`,
    ].join("\n"),
});

/** Governing what a team shares. */
export const operations: Operation[] = [review, retention, audit];
