import { type ChainHead, recordAudit } from "../../audit/mod.ts";
import { Refusal } from "../../core/errors.ts";
import type { Call, Caller } from "../../core/operation.ts";
import type { Project } from "../../core/project/project.ts";
import { promptHidden } from "../../lib/terminal/input.ts";
import type { MergeReport } from "../engine/merge.ts";
import { clientOf } from "./client.ts";
import {
  changeMembership,
  findMembership,
  type Membership,
  memberships,
  teamName,
} from "./memberships.ts";
import type { Channel } from "./sync.ts";

/** The project's team: the one it is linked to, or else its config's if the user added that. */
export async function connect({ project, progress }: Call) {
  const linked = (await project.engine.team.link())?.team;
  const { server, tenant } = project.config.team;
  const membership = memberships().find((team) => teamName(team) === linked) ??
    (linked === undefined && server ? findMembership(server, tenant) : undefined);
  if (!membership) {
    throw new Refusal(
      "not-found",
      `This project has no team: run "graphyloop team add URL", or share by file with "graphyloop team export"`,
    );
  }
  const team = teamName(membership);
  const channel: Channel = {
    team,
    progress,
    sharing: project.engine.team,
    redact: project.redact,
    ask: clientOf(membership, progress),
    onMerge: (report) => auditMerge(project, { action: "pull", subject: team }, report),
  };
  return { ...channel, membership };
}

/**
 * Keeps the head of the server's audit chain from a reply, by which `team audit` finds a cut tail.
 * Earlier heads stay until the chain is `verified`, since a chain can be cut and then grow again.
 */
export function keepAuditHead(membership: Membership, reply: object, verified = false): void {
  const { head } = reply as { head?: ChainHead };
  if (!head) return;
  changeMembership(teamName(membership), (known) => {
    if (!known) return undefined;
    return { ...known, auditHeads: [...verified ? [] : known.auditHeads ?? [], head] };
  });
}

/** Puts a merge in the project's audit trail, if it changed anything. */
export async function auditMerge(
  project: Project,
  event: { action: string; subject: string; signer?: string },
  { conflicts, ...counts }: MergeReport,
): Promise<void> {
  if (counts.added + counts.updated + counts.removed + counts.approvals === 0) return;
  const { action, subject, signer } = event;
  const data = { ...counts, conflicts: conflicts.length, signer };
  await recordAudit(project, { action, subject, data });
}

/** A secret from a variable, or else typed unseen. Arguments are visible to other processes. */
export async function askSecret(caller: Caller, variable: string, question: string) {
  const given = Deno.env.get(variable);
  return given || (caller.interactive ? await promptHidden(question) : undefined);
}
