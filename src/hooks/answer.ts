import type { EventName, HookedHarness } from "./event.ts";

/** Begins all that we say, so that a prompt which is only our own words sent back can be told. */
export const SIGNATURE = "GraphyLoop: ";

/** What a hook has to say. With none of these it prints nothing. */
export interface HookAnswer {
  /** For the model to know. */
  context?: string;
  /** For the user to see. */
  notice?: string;
  /** Why the edit may not happen. */
  deny?: string;
  /** Why the turn may not end. */
  hold?: string;
}

type Dialect = { [Kind in keyof HookAnswer]: (text: string, event: EventName) => object };

function injecting(promptEvent: string): Dialect["context"] {
  return (additionalContext, event) => ({
    hookSpecificOutput: {
      hookEventName: event === "start" ? "SessionStart" : promptEvent,
      additionalContext,
    },
  });
}

const CLAUDE: Dialect = {
  context: injecting("UserPromptSubmit"),
  notice: (systemMessage) => ({ systemMessage }),
  deny: (permissionDecisionReason) => ({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason,
    },
  }),
  hold: (reason) => ({ decision: "block", reason }),
};

const DIALECTS: Record<HookedHarness, Dialect> = {
  claude: CLAUDE,
  codex: CLAUDE,
  gemini: {
    ...CLAUDE,
    context: injecting("BeforeAgent"),
    deny: (reason) => ({ decision: "deny", reason }),
  },
  copilot: {
    context: (additionalContext) => ({ additionalContext }),
    deny: CLAUDE.deny,
    hold: CLAUDE.hold,
  },
  cursor: {
    // Its prompt hook can pass nothing on to the model.
    context: (text, event) => event === "start" ? { additional_context: text } : { continue: true },
    deny: (text) => ({ permission: "deny", agent_message: text, user_message: text }),
    hold: (text) => ({ followup_message: text }),
  },
  opencode: {
    context: (context) => ({ context }),
    deny: (deny) => ({ deny }),
    hold: (hold) => ({ hold }),
  },
};

/** An answer as the JSON that a harness reads, or "" if there is nothing to say. */
export function formatAnswer(harness: HookedHarness, event: EventName, answer: HookAnswer): string {
  const parts = (Object.keys(answer) as (keyof HookAnswer)[]).flatMap((kind) =>
    (answer[kind] && DIALECTS[harness][kind]?.(SIGNATURE + answer[kind], event)) || []
  );
  return parts.length > 0 ? JSON.stringify(Object.assign({}, ...parts)) : "";
}
