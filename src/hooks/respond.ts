import type { Location } from "../core/project/location.ts";
import type { BareProject } from "../core/project/project.ts";
import { sandboxOf } from "../core/sandbox/pool.ts";
import type { Engine } from "../core/sandbox/sandbox.ts";
import type { EventName } from "../harnesses/mod.ts";
import { mapStrings } from "../lib/map_strings.ts";
import { type HookAnswer, LOCK_TIMEOUT_MS } from "./answer.ts";
import { editedPaths } from "./events/edits.ts";
import { type HookEvent, isWorker } from "./events/event.ts";
import { asksUser, intentOf } from "./events/intent.ts";
import { toolUseOf } from "./events/tool_use.ts";
import { readCommand } from "./events/commands.ts";
import { newlyTouched, noteTold, toldTo } from "./work/touched.ts";

/** A project whose secrets are not loaded until it is opened. Most hooks say nothing, and never do. */
interface Unopened {
  location: Location;
  engine: Engine;
  open(): Promise<BareProject>;
}

type Handler = (project: Unopened, event: HookEvent) => Promise<HookAnswer | void>;

const HANDLERS: Partial<Record<EventName, Handler>> = {
  async start({ location, open }, event) {
    if (!isUsers(event)) return;
    // First, so that it boots while the rest is loaded.
    sandboxOf(location).start(LOCK_TIMEOUT_MS);
    return await (await import("./start.ts")).start(await open(), event);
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

  "post-edit": recallOn("post-edit"),
  "post-shell": recallOn("post-shell"),
  "post-read": recallOn("post-read"),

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
  const answer = await HANDLERS[name]?.({ location, engine, open }, event) ?? {};
  return Object.values(answer).some(Boolean) ? mapStrings(answer, (await open()).redact) : {};
}

/** Tells an agent, once, what is remembered of the files that it has just touched. */
function recallOn(name: EventName): Handler {
  return async ({ location, engine }, event) => {
    const paths = newlyTouched(name, event, location);
    const { text, ids } = await engine.hooks.notesOnTouch({
      conversation: event.conversation,
      paths,
      known: toldTo(location, event).ids,
      justEdited: name === "post-shell"
        ? !readCommand(event.command).onlyReads
        : name === "post-edit",
    });
    await noteTold(location, event, paths, ids);
    return { context: text };
  };
}

/** Whether an event is from the agent that talks to the user: no subagent, and no crew's worker. */
function isUsers({ subagent }: HookEvent): boolean {
  return subagent === undefined && !isWorker();
}
