import { stateFile } from "../core/engine/state_files.ts";
import { messageOf, Refusal } from "../core/errors.ts";
import { locateProject, type Location } from "../core/project/location.ts";
import { statIfPresent } from "../lib/files.ts";
import { formatAnswer, type HookAnswer } from "./answer.ts";
import { isReadOnlyAgent } from "./edits.ts";
import { type EventName, EVENTS, HOOKED_HARNESSES, type HookEvent, parseEvent } from "./event.ts";
import { intentOf } from "./intent.ts";

/** Well inside the ten seconds that harnesses are told to allow. */
const TIME_LIMIT_MS = 4_000;

const LOST_APPROVAL =
  'The approval may not have been recorded. Run "graphyloop scope approve" in a terminal';

/**
 * Answers one hook event from a harness and returns the exit code. That is always 0 for a known
 * event, whatever goes wrong, because harnesses take a failure for a refusal.
 */
export async function runHook(harnessName: string, eventName: string): Promise<number> {
  const harness = HOOKED_HARNESSES.find((known) => known === harnessName);
  const event = EVENTS.find((known) => known === eventName);
  if (!harness || !event) {
    const usage = `graphyloop hook <${HOOKED_HARNESSES.join("|")}> <${EVENTS.join("|")}>`;
    console.error("%s", `Unknown hook "${harnessName} ${eventName}": use ${usage}`);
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
    sent = parseEvent(harness, await Promise.race([readInput(), overdue]));
    if (sent) said = await Promise.race([answer(event, sent), overdue]);
  } catch (error) {
    console.error("%s", `GraphyLoop skipped its ${event} hook: ${messageOf(error)}`);
    // Harnesses hide a hook's stderr, and a lost yes would leave both sides waiting.
    if (sent && event === "prompt" && intentOf(sent.prompt).kind === "approve") {
      said = { notice: LOST_APPROVAL, context: LOST_APPROVAL };
    }
  }
  const output = formatAnswer(harness, event, said);
  if (output) console.log("%s", output);
  return 0;
}

async function answer(name: EventName, event: HookEvent): Promise<HookAnswer> {
  // Codex ignores the sandbox that an agent's definition asks for.
  if (event.harness === "codex" && name === "pre-edit" && isReadOnlyAgent(event.subagent)) {
    return { deny: `Cannot edit: "${event.subagent}" is read-only. Report the change instead` };
  }
  const location = projectAt(event.cwd);
  if (!location) return {};
  // The first /grind in a project comes before anything has been stored.
  const startsLoop = name === "prompt" && intentOf(event.prompt).kind === "loop";
  if (!startsLoop && !statIfPresent(stateFile(location))) return {};
  return await (await import("./respond.ts")).respond(name, event, location);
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

// Web streams would add several milliseconds to every hook.
async function readInput(): Promise<string> {
  const [buffer, decoder] = [new Uint8Array(1 << 16), new TextDecoder()];
  let text = "";
  for (let size; (size = await Deno.stdin.read(buffer)) !== null;) {
    text += decoder.decode(buffer.subarray(0, size), { stream: true });
  }
  return text;
}
