import type { Location } from "../core/project/location.ts";
import type { BareProject } from "../core/project/project.ts";
import { sandboxOf } from "../core/sandbox/pool.ts";
import type { Engine } from "../core/sandbox/sandbox.ts";
import type { EventName } from "../harnesses/mod.ts";
import { mapStrings } from "../lib/map_strings.ts";
import type { HookAnswer } from "./answer.ts";
import { editedPaths } from "./edits.ts";
import { type HookEvent, isWorker } from "./event.ts";
import { asksUser, intentOf } from "./intent.ts";
import { toolUseOf } from "./tool_use.ts";

/** Writes take milliseconds. A lock held for longer is not worth a user's wait. */
const LOCK_TIMEOUT_MS = 250;

/** A project whose secrets are not loaded until it is opened. Most hooks say nothing, and never do. */
interface Unopened {
  engine: Engine;
  open(): Promise<BareProject>;
}

type Handler = (project: Unopened, event: HookEvent) => Promise<HookAnswer | void>;

const HANDLERS: Partial<Record<EventName, Handler>> = {
  async start({ engine: { hooks }, open }, event) {
    if (!isUsers(event)) return;
    const [context] = await Promise.all([
      (event.dialect.briefsAtPrompt ? hooks.deferBriefing : hooks.briefing)(event.conversation),
      import("./conversation_base.ts").then(async (base) =>
        base.keepConversationBase(await open(), event.conversation)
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
      ? await (await import("./approve.ts")).approve(await project.open(), event, intent.run)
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
  const options = { lockTimeoutMs: LOCK_TIMEOUT_MS };
  const engine = sandboxOf(location).engine({ ...options, redact: String });
  const open = async () =>
    (await import("../core/project/bare_project.ts"))
      .openBareProject(location, { ...options, idsOnly: true });
  const answer = await HANDLERS[name]?.({ engine, open }, event) ?? {};
  return Object.values(answer).some(Boolean) ? mapStrings(answer, (await open()).redact) : {};
}

/** Whether an event is from the agent that talks to the user: no subagent, and no crew's worker. */
function isUsers({ subagent }: HookEvent): boolean {
  return subagent === undefined && !isWorker();
}
