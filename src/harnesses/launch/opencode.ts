import { sumUsage } from "../../runs/engine/mod.ts";
import { flag, type Launch, toolLine, type WorkerJob, workerTools } from "../launch.ts";
import { NAME } from "../profile.ts";

type Tokens = { input: number; output: number; reasoning?: number; cache?: Record<string, number> };
type Event =
  | { type: "text"; part: { text: string } }
  | { type: "tool_use"; part: { tool: string; state: { input?: Record<string, unknown> } } }
  | { type: "step_finish"; part: { reason: string; cost?: number; tokens?: Tokens } }
  | { type: "error"; error: { name: string; data?: { message?: string } } };

const AGENT = `${NAME}-worker`;

const allow = (names: string[]) => Object.fromEntries(names.map((name) => [name, "allow"]));

// The last rule that matches wins. None may be left at "ask", which ends a headless run.
function permissionOf({ rights, commands }: WorkerJob): object {
  if (rights === "unrestricted") return { "*": "allow" };
  const ours = workerTools(rights === "write").map((tool) => `${NAME}_${tool}`);
  const reading = {
    "*": "deny",
    ...allow(["glob", "grep", "list", "skill", "todowrite", ...ours]),
    read: { "*": "allow", "*.env": "deny", "*.env.*": "deny", "*.env.example": "allow" },
  };
  if (rights === "read") return reading;
  const bash = { "*": "deny", ...allow(commands.flatMap((command) => [command, `${command} *`])) };
  return { ...reading, edit: "allow", bash };
}

/** OpenCode. Its agent is defined inline, as an unknown one falls back to full rights. */
export const opencode: Launch<Event> = {
  program: "opencode",
  billingKeys: [],
  start: (job) => ({
    args: ["run", "--format", "json", "--agent", AGENT, ...flag("--model", job.model)],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        agent: { [AGENT]: { mode: "primary", permission: permissionOf(job) } },
      }),
    },
  }),
  read(event, transcript) {
    if (event.type === "text") return transcript.answer = event.part.text;
    if (event.type === "tool_use") return toolLine(event.part.tool, event.part.state.input);
    if (event.type === "error") transcript.error = event.error.data?.message ?? event.error.name;
    if (event.type !== "step_finish") return;
    const { reason, cost: costUsd, tokens } = event.part;
    transcript.finished = reason === "stop";
    transcript.usage = sumUsage([transcript.usage, {
      inputTokens: tokens && tokens.input + (tokens.cache?.read ?? 0) + (tokens.cache?.write ?? 0),
      outputTokens: tokens && tokens.output + (tokens.reasoning ?? 0),
      costUsd,
    }]);
  },
};
