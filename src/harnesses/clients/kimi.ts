import {
  claudeAgents,
  mcpServers,
  PROJECT_RULES,
  PROJECT_SKILLS,
  SHARED_SKILLS,
} from "../profile/conventions.ts";
import type { Harness } from "../profile/harness.ts";

/** Kimi Code. */
export const kimi: Harness = {
  id: "kimi",
  name: "Kimi Code",
  tested: "2.11.1: tools, rules, agents, commands and skills reach the model",
  source: "github.com/MoonshotAI/kimi-code",
  folder: "${KIMI_CODE_HOME:-~/.kimi-code}",
  guarded: ["~/.kimi-code", "$KIMI_CODE_HOME"],
  user: {
    server: mcpServers("mcp.json"),
    rules: { block: ["AGENTS.md"] },
    agents: { folder: "agents", format: claudeAgents() },
    commands: { folder: "skills", format: "skill" },
    skills: [SHARED_SKILLS, "skills"],
  },
  project: {
    server: mcpServers(".kimi-code/mcp.json"),
    rules: PROJECT_RULES,
    agents: { folder: ".kimi-code/agents", format: claudeAgents() },
    commands: { folder: ".kimi-code/skills", format: "skill" },
    skills: [PROJECT_SKILLS, ".kimi-code/skills"],
  },
};
