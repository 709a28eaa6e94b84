import { claudeAgents, mcpServers, PROJECT_RULES } from "../profile/conventions.ts";
import type { Harness } from "../profile/harness.ts";

/** Qoder. */
export const qoder: Harness = {
  id: "qoder",
  name: "Qoder",
  tested:
    "CLI 1.1.112: lists the agents and commands, and keeps its own servers beside ours. No connection seen",
  source: "github.com/dyoshikawa/rulesync",
  folder: "${QODER_CONFIG_DIR:-~/.qoder}",
  guarded: ["~/.qoder"],
  user: {
    server: mcpServers("settings.json"),
    rules: { block: ["AGENTS.md"] },
    agents: { folder: "agents", format: claudeAgents() },
    commands: { folder: "commands", format: "plain" },
    skills: ["skills"],
  },
  project: {
    server: mcpServers(".mcp.json"),
    rules: PROJECT_RULES,
    agents: { folder: ".qoder/agents", format: claudeAgents() },
    commands: { folder: ".qoder/commands", format: "plain" },
    skills: [".qoder/skills"],
  },
};
