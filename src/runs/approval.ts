import { recordAudit } from "../audit/mod.ts";
import type { BareProject, Project } from "../core/project/project.ts";
import type { PendingApproval } from "./engine/approval/pending.ts";
import type { ApprovalSource } from "./engine/model.ts";

/** Set in every process of a crew worker. Nothing it says or types is a person's approval. */
export const WORKER_VARIABLE = "GRAPHYLOOP_WORKER";

/** Records that a person said yes to exactly this. Only code that saw them do so may call it. */
export async function grantApproval(
  project: BareProject,
  pending: PendingApproval,
  source: ApprovalSource,
) {
  const { run = "", token, kind } = pending;
  const { approve, approveTests } = project.engine.runs;
  const granted =
    await (kind === "tests" ? approveTests(pending, source) : approve({ run, token, source }));
  await recordAudit(project, {
    action: "approval",
    subject: run || pending.subject,
    data: { kind: granted.kind, source, token },
  });
  return granted;
}

/** Puts a run's pending decision to a person, if one can be asked, and records a yes. */
export async function askForApproval(
  project: Project,
  pending: PendingApproval | undefined,
  confirm: (question: string) => Promise<ApprovalSource | undefined>,
) {
  if (!pending || Deno.env.get(WORKER_VARIABLE)) return undefined;
  const source = await confirm(`${pending.summary}\nApprove?`);
  return source && await grantApproval(project, pending, source);
}
