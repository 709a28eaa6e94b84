import type { HookDialect } from "../../harnesses/mod.ts";
import { isRecord, tryJson } from "../../lib/json.ts";

/** What a harness sent, in the same words for all of them. Absent text is "". */
export interface HookEvent {
  dialect: HookDialect;
  /** The conversation, which a subagent shares with its parent. */
  conversation: string;
  turn?: string;
  cwd: string;
  /** The kind of subagent that caused the event, if one did. */
  subagent?: string;
  prompt: string;
  tool: string;
  toolInput: Record<string, unknown>;
  toolReply: unknown;
  /** The harness's id for the tool call, if it gives one. */
  call?: string;
  /** What a shell tool was told to run. Another tool's call is spelled as a command. */
  command: string;
  /** Whether that command was left running. */
  goesOn: boolean;
  /** Whether the harness reports the call as a failure, in an event of its own. */
  failed: boolean;
  /** What the command printed and, where the harness tells, how it ended. */
  readonly output: string;
  readonly exitCode: number | undefined;
  lastMessage: string;
  /** Whether a stop hook has already prolonged this turn. */
  prolonged: boolean;
  /** Whether the turn ended by an interruption or an error. */
  interrupted: boolean;
  /** Whether work goes on in the background, and will wake the agent. */
  busy: boolean;
}

/** Reads a harness's JSON. `undefined` means that it is not ours to answer. */
export function parseEvent(
  harness: string,
  dialect: HookDialect,
  json: string,
): HookEvent | undefined {
  const sent = tryJson(json);
  // The parser's own message quotes the input, which may hold a secret.
  if (sent === undefined) throw new Error("its input is not JSON");
  if (!isRecord(sent)) return undefined;
  const raw = dialect.read ? dialect.read(sent) : sent;
  const text = (value: unknown) => typeof value === "string" ? value : "";
  if (!raw || !text(raw.session_id)) return undefined;
  const toolInput = isRecord(raw.tool_input) ? raw.tool_input : { input: raw.tool_input };
  const { command, run_in_background, is_background, mode } = toolInput;
  return {
    dialect,
    conversation: `${harness}:${raw.session_id}`,
    turn: text(raw.prompt_id) || undefined,
    cwd: text(raw.cwd) || Deno.cwd(),
    subagent: raw.agent_id ? text(raw.agent_type) : undefined,
    prompt: text(raw.prompt),
    tool: text(raw.tool_name),
    toolInput,
    toolReply: raw.tool_response,
    call: text(raw.tool_use_id) || undefined,
    command: text(command) || spelledOut(text(raw.tool_name), toolInput),
    goesOn: run_in_background === true || is_background === true || mode === "async" ||
      Boolean(Object(raw.tool_response).backgroundTaskId),
    failed: /failure$/i.test(text(raw.hook_event_name)),
    get output() {
      return stringsIn([raw.error, raw.tool_response]).join("\n");
    },
    get exitCode() {
      return this.failed ? 1 : dialect.exitCode?.(this.output, raw.tool_response);
    },
    lastMessage: text(raw.last_assistant_message),
    prolonged: raw.stop_hook_active === true,
    interrupted: raw.status === "aborted" || raw.status === "error",
    // A development server, unlike a subagent, may never end.
    busy: Array.isArray(raw.background_tasks) &&
      raw.background_tasks.some((task) => task?.type !== "shell"),
  };
}

/** Whether this hook is that of a crew's worker. */
export function isWorker(): boolean {
  return Boolean(Deno.env.get("GRAPHYLOOP_WORKER"));
}

function spelledOut(tool: string, input: Record<string, unknown>): string {
  return [tool, ...stringsIn(input).filter((word) => /^[^\s;&|<>'"`$]{1,250}$/.test(word))].join(
    " ",
  ).trim();
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" ? Object.values(value ?? {}).flatMap(stringsIn) : [];
}
