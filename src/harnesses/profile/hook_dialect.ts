/** The moments at which a harness calls our hook. */
export const EVENTS = [
  "start",
  "prompt",
  "pre-edit",
  "post-edit",
  "pre-shell",
  "post-shell",
  "post-read",
  "post-tool",
  "stop",
] as const;

/** One of `EVENTS`. */
export type EventName = typeof EVENTS[number];

type Writer = (text: string, event: EventName) => object;

/** How a harness talks to its hooks. Each kind of answer has a writer of its JSON. */
export interface HookDialect {
  /** Gives an event's fields Claude Code's names. `undefined` if it is not ours to answer. */
  read?(sent: Record<string, unknown>): Record<string, unknown> | undefined;
  /** How a command ended that was not reported as a failure, given its reply as text and as sent. */
  exitCode?(output: string, reply: unknown): number | undefined;
  /** For the model to know. */
  context: Writer;
  /** For the user to see. */
  notice?: Writer;
  /** Why the edit may not happen. */
  deny: Writer;
  /** Why the turn may not end. */
  hold: Writer;
  /** Whether the briefing comes with the first prompt, and not at the start. */
  briefsAtPrompt?: boolean;
  /** Whether it lets a read-only agent edit, so that the hook must refuse. */
  ignoresAgentAccess?: boolean;
}
