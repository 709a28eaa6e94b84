import {
  COPILOT_AGENTS,
  COPILOT_PROJECT_RULES,
  PROJECT_SKILLS,
  serverUnder,
  SHARED_SKILLS,
} from "../profile/conventions.ts";
import type { Harness } from "../profile/harness.ts";

/** VS Code. */
export const vscode: Harness = {
  id: "vscode",
  name: "VS Code",
  source: "github.com/microsoft/vscode-docs",
  folder: "<app>/Code/User",
  guarded: ["~/.vscode"],
  user: {
    server: serverUnder("servers", "mcp.json", { type: "stdio" }),
    rules: { block: ["~/.copilot/copilot-instructions.md"] },
    agents: { folder: "~/.copilot/agents", format: COPILOT_AGENTS },
    commands: { folder: "~/.copilot/skills", format: "skill" },
    skills: [SHARED_SKILLS, "~/.copilot/skills"],
  },
  project: {
    server: serverUnder("servers", ".vscode/mcp.json", { type: "stdio" }),
    rules: COPILOT_PROJECT_RULES,
    agents: { folder: ".github/agents", format: COPILOT_AGENTS },
    commands: { folder: ".github/skills", format: "skill" },
    skills: [PROJECT_SKILLS, ".github/skills"],
  },
};
