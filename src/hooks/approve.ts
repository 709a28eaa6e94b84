import type { BareProject } from "../core/project/project.ts";
import { quoteList } from "../lib/text/phrases.ts";
import { grantApproval } from "../runs/mod.ts";
import type { HookEvent } from "./events/event.ts";

/** Takes a user's prompt as their approval of what is waiting, and says what came of it. */
export async function approve(
  project: BareProject,
  { conversation, turn }: HookEvent,
  run?: string,
) {
  const { claimApproval } = project.engine.hooks;
  const { pending, waiting = [] } = await claimApproval(conversation, { run, turn });
  if (!pending) {
    if (waiting.length === 0) return;
    const notice = `Nothing was approved. Waiting: ${quoteList(waiting, 5)}. ` +
      `To approve one here, reply with its id, as in "approve ${waiting[0]}"`;
    return { notice, context: notice };
  }
  const { kind, subject, unblocked } = await grantApproval(project, pending, "prompt");
  const what = `the ${kind} (${subject})${pending.run ? ` of run "${pending.run}"` : ""}`;
  const ready = unblocked.length > 0 ? ` Ready to claim: ${quoteList(unblocked)}.` : "";
  return { notice: `Approved ${what}`, context: `The user approved ${what}.${ready} Carry on` };
}
