import { openBareProject } from "../core/project/bare_project.ts";
import type { Location } from "../core/project/location.ts";
import type { BareProject } from "../core/project/project.ts";
import type { EventName } from "../harnesses/mod.ts";
import { mapStrings } from "../lib/map_strings.ts";
import type { HookAnswer } from "./answer.ts";
import { editedPaths } from "./edits.ts";
import type { HookEvent } from "./event.ts";
import { asksUser, intentOf } from "./intent.ts";
import { toolUseOf } from "./tool_use.ts";

/** Writes take milliseconds. A lock held for longer is not worth a user's wait. */
const LOCK_TIMEOUT_MS = 250;

type Handler = (project: BareProject, event: HookEvent) => Promise<HookAnswer | void>;

const HANDLERS: Record<EventName, Handler> = {
  async start(project, event) {
    if (!isUsers(event)) return;
    const { hooks } = project.engine;
    const [context] = await Promise.all([
      (event.dialect.briefsAtPrompt ? hooks.deferBriefing : hooks.briefing)(event.conversation),
      import("./conversation_base.ts").then((base) =>
        base.keepConversationBase(project, event.conversation)
      ),
    ]);
    return { context: context ?? undefined };
  },

  async prompt(project, event) {
    const intent = intentOf(event.prompt);
    if (!isUsers(event) || intent.kind === "machine") return;
    const { armLoop, endLoop, markWorker, notePrompt, deferredBriefing } = project.engine.hooks;
    const recorders = { loop: armLoop, cancel: endLoop, worker: markWorker, other: notePrompt };
    const answer: HookAnswer | void = intent.kind === "approve"
      ? await (await import("./approve.ts")).approve(project, event, intent.run)
      : await recorders[intent.kind](event.conversation);
    const briefing = event.dialect.briefsAtPrompt && await deferredBriefing(event.conversation);
    return { ...answer, context: [briefing, answer?.context].filter(Boolean).join("\n") };
  },

  async "pre-edit"({ engine }, event) {
    return { deny: await engine.hooks.judgeEdit(event.conversation, editedPaths(event)) };
  },

  async "post-tool"({ engine }, event) {
    const use = toolUseOf(event);
    if (!use) return;
    const { attachToRun: works, noteViewed: saw, leave: left } = engine.hooks;
    await { works, saw, left }[use.kind](event.conversation, use.run);
  },

  async stop(project, event) {
    const { conversation, lastMessage, prolonged } = event;
    const { isLooping, endLoop, judgeStop } = project.engine.hooks;
    if (!isUsers(event) || event.busy || !await isLooping(conversation)) return;
    if (event.interrupted) return await endLoop(conversation);
    return await judgeStop(conversation, { asksUser: asksUser(lastMessage), prolonged });
  },
};

/** Answers an event in a project that has state. It runs none of the project's code. */
export async function respond(
  name: EventName,
  event: HookEvent,
  location: Location,
): Promise<HookAnswer> {
  const project = openBareProject(location, { idsOnly: true, lockTimeoutMs: LOCK_TIMEOUT_MS });
  const answer = await HANDLERS[name](project, event) ?? {};
  // Most hooks say nothing, and so never read the secrets.
  return Object.values(answer).some(Boolean) ? mapStrings(answer, project.redact) : {};
}

/** Whether an event is from the agent that talks to the user: no subagent, and no crew's worker. */
function isUsers({ subagent }: HookEvent): boolean {
  return subagent === undefined && !Deno.env.get("GRAPHYLOOP_WORKER");
}
