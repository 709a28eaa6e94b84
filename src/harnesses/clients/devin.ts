import { mcpServers, PROJECT_RULES, PROJECT_SKILLS } from "../profile/conventions.ts";
import type { Harness } from "../profile/harness.ts";

/** Devin Desktop. */
export const devin: Harness = {
  id: "devin",
  name: "Devin Desktop",
  source: "github.com/dyoshikawa/rulesync",
  folder: "~/.config/devin",
  windowsFolder: "<app>/devin",
  guarded: ["~/.config/devin"],
  user: {
    server: mcpServers("mcp_config.json"),
    rules: { block: ["AGENTS.md"] },
    commands: { folder: "skills", format: "skill" },
    skills: ["skills"],
  },
  project: {
    server: mcpServers(".devin/mcp_config.json"),
    rules: PROJECT_RULES,
    commands: { folder: ".devin/skills", format: "skill" },
    skills: [PROJECT_SKILLS, ".devin/skills"],
  },
};
