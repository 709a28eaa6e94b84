import {
  mcpServers,
  PROJECT_RULES,
  PROJECT_SKILLS,
  SHARED_SKILLS,
} from "../profile/conventions.ts";
import type { Harness } from "../profile/harness.ts";

/** Command Code. */
export const commandcode: Harness = {
  id: "commandcode",
  name: "Command Code",
  source: "github.com/dyoshikawa/rulesync",
  folder: "~/.commandcode",
  guarded: ["~/.commandcode"],
  user: {
    server: mcpServers("mcp.json"),
    rules: { block: ["AGENTS.md"] },
    commands: { folder: "commands", format: "markdown" },
    skills: [SHARED_SKILLS, "skills"],
  },
  project: {
    server: mcpServers(".mcp.json"),
    rules: PROJECT_RULES,
    commands: { folder: ".commandcode/commands", format: "markdown" },
    skills: [PROJECT_SKILLS, ".commandcode/skills"],
  },
};
