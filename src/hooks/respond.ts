import type { Location } from "../project/location.ts";
import { mapStrings } from "../text/map_strings.ts";
import { quoteList } from "../text/phrases.ts";
import type { HookAnswer } from "./answer.ts";
import { editedPaths } from "./edits.ts";
import type { EventName, HookEvent } from "./event.ts";
import { asksUser, intentOf } from "./intent.ts";
import { type HookProject, openForHook } from "./project.ts";
import { toolUseOf } from "./tool_use.ts";

type Handler = (project: HookProject, event: HookEvent) => Promise<HookAnswer | void>;

const HANDLERS: Record<EventName, Handler> = {
  async start({ engine: { conversations }, loadSecrets }, event) {
    if (!isUsers(event)) return;
    // Gemini puts a start hook's text before the prompt, where it hides a slash command.
    if (event.harness === "gemini") return await conversations.deferBriefing(event.conversation);
    const [context] = await Promise.all([
      conversations.briefing(event.conversation),
      loadSecrets(),
    ]);
    return { context };
  },

  async prompt(project, event) {
    const intent = intentOf(event.prompt);
    if (!isUsers(event) || intent.kind === "machine") return;
    const { armLoop, endLoop, markWorker, notePrompt, deferredBriefing } =
      project.engine.conversations;
    const recorders = { loop: armLoop, cancel: endLoop, worker: markWorker, other: notePrompt };
    const answer: HookAnswer | void = intent.kind === "approve"
      ? await approve(project, event, intent.run)
      : await recorders[intent.kind](event.conversation);
    const briefing = event.harness === "gemini" && await deferredBriefing(event.conversation);
    return { ...answer, context: [briefing, answer?.context].filter(Boolean).join("\n") };
  },

  async "pre-edit"({ engine }, event) {
    return { deny: await engine.conversations.judgeEdit(event.conversation, editedPaths(event)) };
  },

  async "post-tool"({ engine }, event) {
    const use = toolUseOf(event);
    if (!use) return;
    const { attachToRun: works, noteViewed: saw, leave: left } = engine.conversations;
    await { works, saw, left }[use.kind](event.conversation, use.run);
  },

  async stop(project, event) {
    const { conversation, lastMessage, prolonged } = event;
    const { isLooping, endLoop, judgeStop } = project.engine.conversations;
    if (!isUsers(event) || event.busy || !await isLooping(conversation)) return;
    if (event.interrupted) return await endLoop(conversation);
    const listing = await (await import("../checks/tree.ts")).gitListing(project);
    const stop = { asksUser: asksUser(lastMessage), prolonged };
    return (await Promise.all([judgeStop(conversation, stop, listing), project.loadSecrets()]))[0];
  },
};

/** Answers an event in a project that has state. It runs none of the project's code. */
export async function respond(
  name: EventName,
  event: HookEvent,
  location: Location,
): Promise<HookAnswer> {
  const project = openForHook(location);
  const answer = await HANDLERS[name](project, event) ?? {};
  if (!Object.values(answer).some(Boolean)) return {};
  await project.loadSecrets();
  return mapStrings(answer, project.redact);
}

/** Whether an event is from the agent that talks to the user: no subagent, and no crew's worker. */
function isUsers({ subagent }: HookEvent): boolean {
  return subagent === undefined && !Deno.env.get("GRAPHYLOOP_WORKER");
}

async function approve(project: HookProject, { conversation, turn }: HookEvent, run?: string) {
  const [{ pending, waiting = [] }, { grantApproval }] = await Promise.all([
    project.engine.conversations.claimApproval(conversation, { run, turn }),
    import("../checks/approval.ts"),
    project.loadSecrets(),
  ]);
  if (!pending) {
    if (waiting.length === 0) return;
    const notice = `Nothing was approved. Waiting: ${quoteList(waiting, 5)}. ` +
      `To approve one here, reply with its id, as in "approve ${waiting[0]}"`;
    return { notice, context: notice };
  }
  const { kind, subject, unblocked } = await grantApproval(project, pending, "prompt");
  const what = `the ${kind} (${subject}) of run "${pending.run}"`;
  const ready = unblocked.length > 0 ? ` Ready to claim: ${quoteList(unblocked)}.` : "";
  return { notice: `Approved ${what}`, context: `The user approved ${what}.${ready} Carry on` };
}
