import { stateFile } from "../core/engine/state_files.ts";
import { messageOf, Refusal } from "../core/errors.ts";
import { locateProject, type Location } from "../core/project/location.ts";
import { type EventName, EVENTS, HARNESSES } from "../harnesses/mod.ts";
import { statIfPresent } from "../lib/files.ts";
import { readBounded } from "../lib/streams.ts";
import { formatAnswer, type HookAnswer } from "./answer.ts";
import { concernsState } from "./concerns.ts";
import { isReadOnlyAgent } from "./events/edits.ts";
import { type HookEvent, isWorker, parseEvent } from "./events/event.ts";
import { intentOf } from "./events/intent.ts";
import { observe } from "./observe.ts";

/** Well inside the ten seconds that harnesses are told to allow. */
const TIME_LIMIT_MS = 4_000;
const MAX_INPUT_BYTES = 2 ** 28;

const LOST_APPROVAL =
  'The approval may not have been recorded. Run "graphyloop scope approve" in a terminal';

/**
 * Answers one hook event from a harness and returns the exit code. That is always 0 for a known
 * event, whatever goes wrong, because harnesses take a failure for a refusal.
 */
export async function runHook(harness: string, eventName: string): Promise<number> {
  const dialect = HARNESSES.find(({ id }) => id === harness)?.dialect;
  const event = EVENTS.find((known) => known === eventName);
  if (!dialect || !event) {
    const hooked = HARNESSES.filter(({ dialect }) => dialect).map(({ id }) => id);
    const usage = `graphyloop hook <${hooked.join("|")}> <${EVENTS.join("|")}>`;
    console.error("%s", `Unknown hook "${harness} ${eventName}": use ${usage}`);
    // Not 2, the usual code for wrong usage: to a harness that would mean "block".
    return 1;
  }
  // Not `setTimeout`, whose first use loads Node's timers and would add a third to an idle hook.
  const limit = AbortSignal.timeout(TIME_LIMIT_MS);
  const overdue = new Promise<never>((_, reject) =>
    limit.addEventListener("abort", () => reject(new Error(`it took over ${TIME_LIMIT_MS} ms`)))
  );
  let sent: HookEvent | undefined;
  let said: HookAnswer = {};
  try {
    const input = await Promise.race([readBounded(stdinChunks(), MAX_INPUT_BYTES), overdue]);
    if (input === undefined) throw new Error(`its input is over ${MAX_INPUT_BYTES} bytes`);
    sent = parseEvent(harness, dialect, input);
    if (sent) said = await Promise.race([answer(event, sent), overdue]);
  } catch (error) {
    complain(event, error);
    // Harnesses hide a hook's stderr, and a lost yes would leave both sides waiting.
    if (sent && event === "prompt" && intentOf(sent.prompt).kind === "approve") {
      said = { notice: LOST_APPROVAL, context: LOST_APPROVAL };
    }
  }
  const output = formatAnswer(dialect, event, said);
  if (output) console.log("%s", output);
  return 0;
}

async function answer(name: EventName, event: HookEvent): Promise<HookAnswer> {
  if (event.dialect.ignoresAgentAccess && name === "pre-edit" && isReadOnlyAgent(event.subagent)) {
    return { deny: `Cannot edit: "${event.subagent}" is read-only. Report the change instead` };
  }
  const location = projectAt(event.cwd);
  if (!location) return {};
  // The first /grind in a project comes before anything has been stored.
  const startsLoop = name === "prompt" && intentOf(event.prompt).kind === "loop";
  const hasState = statIfPresent(stateFile(location)) !== undefined;
  // Outside git, state would appear among the files of whatever folder a conversation is held in.
  if ((hasState || location.git) && !isWorker()) {
    // A journal that cannot be written must not let a forbidden edit through.
    await observe(name, event, location).catch((error) => complain(name, error));
  }
  if (!startsLoop && !(hasState && concernsState(name, event, location))) return {};
  return await (await import("./respond.ts")).respond(name, event, location);
}

function complain(event: EventName, error: unknown): void {
  console.error("%s", `GraphyLoop skipped its ${event} hook: ${messageOf(error)}`);
}

function projectAt(cwd: string): Location | undefined {
  try {
    return locateProject(undefined, cwd);
  } catch (error) {
    // A conversation in the home folder, say, simply has no project.
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

// `Deno.stdin.readable` loads web streams, which would add 3 ms to every hook.
async function* stdinChunks(): AsyncIterable<Uint8Array> {
  const buffer = new Uint8Array(1 << 16);
  for (let size; (size = await Deno.stdin.read(buffer)) !== null;) yield buffer.slice(0, size);
}
