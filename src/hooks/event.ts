/** The harnesses whose hooks we answer. */
export const HOOKED_HARNESSES = [
  "claude",
  "codex",
  "gemini",
  "copilot",
  "cursor",
  "opencode",
] as const;

/** The moments at which they call us. */
export const EVENTS = ["start", "prompt", "pre-edit", "post-tool", "stop"] as const;

/** One of `HARNESSES`. */
export type HookedHarness = typeof HOOKED_HARNESSES[number];

/** One of `EVENTS`. */
export type EventName = typeof EVENTS[number];

/** What a harness sent, in the same words for all of them. Absent text is "". */
export interface HookEvent {
  harness: HookedHarness;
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
  lastMessage: string;
  /** Whether a stop hook has already prolonged this turn. */
  prolonged: boolean;
  /** Whether the turn ended by an interruption or an error. */
  interrupted: boolean;
  /** Whether work goes on in the background, and will wake the agent. */
  busy: boolean;
}

/** Reads a harness's JSON. `undefined` means that it is not ours to answer. */
export function parseEvent(harness: HookedHarness, json: string): HookEvent | undefined {
  const raw = fieldsOf(parseJson(json));
  const text = (...values: unknown[]) =>
    values.find((value): value is string => typeof value === "string" && value !== "") ?? "";
  const session = text(raw.parent_agent_id, raw.conversation_id, raw.session_id);
  // Cursor runs Claude Code's hooks as well as its own.
  if (!session || (harness === "claude" && raw.cursor_version)) return undefined;
  return {
    harness,
    conversation: `${harness}:${session}`,
    turn: text(raw.prompt_id, raw.turn_id, raw.generation_id) || undefined,
    cwd: text(raw.cwd, [raw.workspace_roots].flat()[0]) || Deno.cwd(),
    subagent: raw.agent_id ? text(raw.agent_type) : undefined,
    prompt: text(raw.prompt),
    tool: text(raw.tool_name),
    toolInput: typeof raw.tool_input === "string"
      ? { input: raw.tool_input }
      : fieldsOf(raw.tool_input),
    toolReply: raw.tool_response ?? raw.tool_result ?? raw.tool_output,
    lastMessage: text(raw.last_assistant_message, raw.prompt_response),
    prolonged: raw.stop_hook_active === true || Number(raw.loop_count) > 0,
    interrupted: raw.status === "aborted" || raw.status === "error",
    busy: Array.isArray(raw.background_tasks) &&
      // A development server, unlike a subagent, may never end.
      raw.background_tasks.some((task) => fieldsOf(task).type !== "shell"),
  };
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? value as Record<string, unknown> : {};
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    // The parser's own message quotes the input, which may hold a secret.
    throw new Error("its input is not JSON");
  }
}
