import { mcpServers, PROJECT_SKILLS, RULES } from "../profile/conventions.ts";
import type { Harness } from "../profile/harness.ts";

/** Antigravity. */
export const antigravity: Harness = {
  id: "antigravity",
  name: "Antigravity",
  source: "github.com/dyoshikawa/rulesync",
  folder: "~/.gemini/config",
  guarded: ["~/.gemini"],
  user: {
    server: mcpServers("mcp_config.json"),
    rules: { block: ["~/.gemini/GEMINI.md"] },
    commands: { folder: "skills", format: "skill" },
    skills: ["skills"],
  },
  project: {
    server: mcpServers(".agents/mcp_config.json"),
    rules: { file: `.agents/${RULES}`, header: { trigger: "always_on" } },
    commands: { folder: ".agents/workflows", format: "plain" },
    skills: [PROJECT_SKILLS],
  },
};
