import { abridged } from "../lib/text/phrases.ts";
import { askForApproval } from "./approval.ts";
import { Refusal } from "../core/errors.ts";
import { HOW_TO_APPROVE, type PendingApproval } from "./engine/approval/pending.ts";
import type { Call } from "../core/operation.ts";

const MAX_LISTED = 50;

/** A pending decision as a model needs it: what to show the user, and how they say yes. */
export function approvalReply(pending: PendingApproval | undefined) {
  return pending && { kind: pending.kind, summary: pending.summary, next: HOW_TO_APPROVE };
}

/** A list cut to a size fit for a reply, ending with how much is missing. Empty, it is left out. */
export function shortList(items: string[] | undefined, most = MAX_LISTED): string[] | undefined {
  return items?.length ? abridged(items, most) : undefined;
}

/** Does something, and if that needs approval and a person is there to give it, does it again. */
export async function askingIfNeeded<T>(
  { project, confirm }: Call,
  action: () => Promise<T>,
): Promise<T> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "needs-approval")) throw error;
    const pending = await project.engine.runs.approvalNeeded(String(error.details.run));
    if (!await askForApproval(project, pending, confirm)) throw error;
    return await action();
  }
}
