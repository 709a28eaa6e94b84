import {
  OPENCODE_AGENTS,
  openCodeDeny,
  openCodeServer,
  PROJECT_SKILLS,
  SHARED_SKILLS,
} from "../profile/conventions.ts";
import { type Harness, NAME } from "../profile/harness.ts";
import { flag, type Launch, toolLine, type WorkerJob } from "../profile/launch.ts";
import { workerTools } from "../squad/tools.ts";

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

/** Its agent is defined inline, as an unknown one falls back to full rights. */
const launch: Launch<Event> = {
  program: "opencode",
  notInherited: ["OPENCODE_PERMISSION"],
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
    transcript.usage.push({
      inputTokens: tokens && tokens.input + (tokens.cache?.read ?? 0) + (tokens.cache?.write ?? 0),
      outputTokens: tokens && tokens.output + (tokens.reasoning ?? 0),
      costUsd,
    });
  },
};

const OPENCODE_FILES = ["opencode.jsonc", "opencode.json"];

/** OpenCode. */
export const opencode: Harness = {
  id: "opencode",
  name: "OpenCode",
  tested: "1.19.5: tools, rules, agents, a command and skills reach the model",
  source: "opencode.ai/docs",
  launch,
  folder: "${OPENCODE_CONFIG_DIR:-${XDG_CONFIG_HOME:-~/.config}/opencode}",
  fallback: true,
  guarded: ["~/.config/opencode"],
  user: {
    server: openCodeServer(OPENCODE_FILES),
    deny: openCodeDeny(OPENCODE_FILES),
    // Not AGENTS.md: once that exists, OpenCode stops reading the user's CLAUDE.md.
    rules: { file: `${NAME}.md`, listedIn: { files: OPENCODE_FILES } },
    agents: { folder: "agents", format: OPENCODE_AGENTS },
    commands: { folder: "commands", format: "markdown" },
    skills: [SHARED_SKILLS, "skills", "~/.claude/skills"],
    plugin: { file: `plugins/${NAME}.js`, template: "opencode/plugin.js" },
    defaultAgent: { files: OPENCODE_FILES, key: ["default_agent"] },
  },
  project: {
    server: openCodeServer(OPENCODE_FILES),
    rules: { file: `.opencode/${NAME}.md`, listedIn: { files: OPENCODE_FILES } },
    agents: { folder: ".opencode/agents", format: OPENCODE_AGENTS },
    commands: { folder: ".opencode/commands", format: "markdown" },
    skills: [PROJECT_SKILLS, ".opencode/skills", ".claude/skills"],
  },
  dialect: {
    exitCode: (_, reply) => Object(reply).metadata?.exit ?? undefined,
    context: (context) => ({ context }),
    deny: (deny) => ({ deny }),
    hold: (hold) => ({ hold }),
  },
};
