import { valueAt } from "../install/edit/editor.ts";
import {
  CLAUDE_DIALECT,
  claudeEvents,
  PROJECT_RULES,
  PROJECT_SKILLS,
  SHARED_SKILLS,
  WRITING,
} from "../profile/conventions.ts";
import { type AgentFormat, BIN, type Harness, NAME, type Server } from "../profile/harness.ts";
import { flag, type Launch, toolLine } from "../profile/launch.ts";

type Item =
  | { type: "agent_message"; text: string }
  | { type: "command_execution"; command: string }
  | { type: "file_change"; changes: { path: string }[] }
  | { type: "mcp_tool_call"; tool: string; arguments?: Record<string, unknown> };
type Event =
  | { type: "item.completed"; item: Item }
  | { type: "turn.completed"; usage?: Record<string, number> }
  | { type: "turn.failed"; error: { message: string } };

const PERMISSIONS = {
  read: ["-s", "read-only"],
  write: ["-s", "workspace-write"],
  unrestricted: ["--dangerously-bypass-approvals-and-sandbox"],
};

/** It has no list of commands: the system's sandbox confines whatever it runs. */
const launch: Launch<Event> = {
  program: "codex",
  billingKeys: ["CODEX_API_KEY"],
  start: ({ rights, model }) => ({
    args: ["exec", "--json", ...PERMISSIONS[rights], ...flag("--model", model), "-"],
  }),
  read(event, transcript) {
    if (event.type === "turn.failed") transcript.error = event.error.message;
    if (event.type === "turn.completed") {
      const { input_tokens: inputTokens, output_tokens: outputTokens } = event.usage ?? {};
      transcript.usage.push({ inputTokens, outputTokens });
      transcript.finished = true;
    }
    if (event.type !== "item.completed") return;
    const { item } = event;
    switch (item.type) {
      case "agent_message":
        return transcript.answer = item.text;
      case "command_execution":
        return toolLine("shell", item);
      case "file_change":
        return item.changes.map((change) => toolLine("edit", change)).join("\n");
      case "mcp_tool_call":
        return toolLine(item.tool, item.arguments);
    }
  },
};

const CODEX_AGENTS: AgentFormat = {
  extension: ".toml",
  header: ({ name, description, access }) => ({
    name,
    description,
    // Codex 0.177 ignores an agent's sandbox, so the shell is switched off and our hook denies edits.
    ...access !== "write" && { sandbox_mode: "read-only" },
    ...access === "read" && { features: { shell_tool: false } },
  }),
};

function codexServer(file: string): Server {
  // Codex passes a server only the variables that are named here.
  const env_vars = [
    "GRAPHYLOOP_HOME",
    "GRAPHYLOOP_PROJECT_ROOT",
    "GRAPHYLOOP_WORKER",
    "XDG_CACHE_HOME",
  ];
  const value = { command: BIN, args: ["mcp"], env_vars };
  return { files: [file], format: "toml", key: ["mcp_servers", NAME], value };
}

function withoutIdeContext(prompt: unknown): unknown {
  const hasContext = typeof prompt === "string" && /^\s*# Context from my IDE/.test(prompt);
  return hasContext ? prompt.split("\n## My request for Codex:").at(-1) : prompt;
}

/** Codex. */
export const codex: Harness = {
  id: "codex",
  name: "Codex",
  tested: "0.177.4: tools, rules, agents, a command and skills reach the model",
  source: "developers.openai.com/codex",
  launch,
  note: "Approve the hooks once: start Codex and run /hooks",
  folder: "${CODEX_HOME:-~/.codex}",
  fallback: true,
  guarded: ["~/.codex", "$CODEX_HOME"],
  user: {
    server: codexServer("config.toml"),
    rules: { block: ["AGENTS.override.md", "AGENTS.md"] },
    agents: { folder: "agents", format: CODEX_AGENTS },
    // Not the shared folder: harnesses with real commands would list each of them twice.
    commands: { folder: "skills", format: "skill" },
    skills: [SHARED_SKILLS, "skills"],
    hooks: {
      files: ["hooks.json"],
      events: claudeEvents({
        edits: "Edit|Write",
        shell: `^(Bash|mcp__.*__${WRITING})$`,
        ours: `mcp__${NAME}__.*`,
      }),
    },
  },
  project: {
    server: codexServer(".codex/config.toml"),
    rules: PROJECT_RULES,
    agents: { folder: ".codex/agents", format: CODEX_AGENTS },
    commands: { folder: ".codex/skills", format: "skill" },
    skills: [PROJECT_SKILLS, ".codex/skills"],
  },
  trust: {
    files: ["config.toml"],
    format: "toml",
    granted: (config, { hooks }) =>
      hooks.every(({ file, event, position }) => {
        const key = `${file}:${event.replace(/\B[A-Z]/g, "_$&").toLowerCase()}:${position}:0`;
        return valueAt(config, ["hooks", "state", key, "trusted_hash"]);
      }),
    problem: "Codex skips hooks until you approve them",
    repair: "Start Codex and run /hooks",
  },
  projectTrust: {
    files: ["config.toml"],
    format: "toml",
    granted: (config, { project }) =>
      valueAt(config, ["projects", project, "trust_level"]) === "trusted",
    problem: "Codex ignores this repository's config until you trust it",
    repair: "Start it here and trust the folder",
  },
  dialect: {
    ...CLAUDE_DIALECT,
    read: (sent) => ({ ...sent, prompt_id: sent.turn_id, prompt: withoutIdeContext(sent.prompt) }),
    ignoresAgentAccess: true,
  },
};
