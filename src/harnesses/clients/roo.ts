import { mcpServers, PROJECT_SKILLS, RULES, SHARED_SKILLS } from "../profile/conventions.ts";
import type { Harness } from "../profile/harness.ts";

/** Roo Code. */
export const roo: Harness = {
  id: "roo",
  name: "Roo Code",
  source: "github.com/RooCodeInc/Roo-Code",
  folder: "<app>/Code/User/globalStorage/rooveterinaryinc.roo-cline",
  guarded: ["~/.roo"],
  user: {
    server: mcpServers("settings/mcp_settings.json"),
    rules: { file: `~/.roo/${RULES}` },
    commands: { folder: "~/.roo/commands", format: "plain" },
    skills: [SHARED_SKILLS, "~/.roo/skills"],
  },
  project: {
    server: mcpServers(".roo/mcp.json"),
    rules: { file: `.roo/${RULES}`, hides: [".roorules", ".clinerules"] },
    commands: { folder: ".roo/commands", format: "plain" },
    skills: [PROJECT_SKILLS, ".roo/skills"],
  },
};
