import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import { acceptAudit, latestAudit, verifyAudit } from "./trail.ts";
import { count } from "../lib/text/phrases.ts";
import { type Operation, operation } from "../core/operation.ts";

const verify = operation({
  command: "audit verify",
  summary: "Check that the trail of approvals, evidence and imports is whole",
  details: "It finds an edited, removed or reordered entry, a cut tail, and evidence or an " +
    "approval that differs from its entry.",
  input: z.object({}),
  effect: "read",
  async run(_, { project }) {
    const { entries, fault } = await verifyAudit(project);
    return { ok: !fault, intact: !fault, entries, fault };
  },
  failed: ({ intact }) => !intact,
  text: ({ entries, fault }) =>
    fault
      ? `The audit trail is broken: ${fault}`
      : `The audit trail is whole: ${count(entries, "entry", "entries")}`,
});

const accept = operation({
  command: "audit accept",
  summary: "Accept the trail's gaps so far, as after restoring a backup",
  details: "It asks, so it works only at a terminal, and is itself an entry of the trail.",
  input: z.object({}),
  effect: "write",
  async run(_, { project, confirm }) {
    if (!await confirm("Accept that entries up to now may be missing?")) {
      throw new Refusal("needs-approval", "Cannot accept the trail without a yes at a terminal");
    }
    await acceptAudit(project);
    return await verifyAudit(project);
  },
  failed: ({ fault }) => fault !== undefined,
  text: ({ fault }) => fault ? `Accepted, but the trail is still broken: ${fault}` : "Accepted",
});

const list = operation({
  command: "audit list",
  summary: "Show the latest entries of the audit trail",
  input: z.object({ limit: z.int().min(1).max(100_000).default(20) }),
  help: { limit: "How many" },
  effect: "read",
  run: async ({ limit }, { project }) => ({ entries: await latestAudit(project, limit) }),
  text: ({ entries }) =>
    entries.map(({ seq, at, actor, action, subject, data }) => {
      const facts = Object.entries(data).filter(([, value]) => String(value).length < 40);
      const event = [seq, new Date(at).toISOString(), actor, action, subject];
      return [...event, ...facts.map((fact) => fact.join("="))].join("  ");
    }).join("\n") || "The audit trail is empty",
});

/** The project's audit trail. */
export const operations: Operation[] = [verify, list, accept];
