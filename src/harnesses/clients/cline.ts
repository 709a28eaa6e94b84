import { mcpServers, PROJECT_SKILLS, RULES, SHARED_SKILLS } from "../profile/conventions.ts";
import type { Harness } from "../profile/harness.ts";

/** Cline. */
export const cline: Harness = {
  id: "cline",
  name: "Cline",
  tested: "CLI 3.0.76: tools, rules, commands and skills reach the model",
  source: "github.com/cline/cline",
  folder: "${CLINE_DIR:-~/.cline}",
  guarded: ["~/.cline"],
  user: {
    server: mcpServers("data/settings/cline_mcp_settings.json"),
    rules: { file: RULES },
    commands: { folder: "skills", format: "skill" },
    skills: [SHARED_SKILLS, "skills"],
  },
  project: {
    rules: { file: `.cline/${RULES}` },
    commands: { folder: ".cline/skills", format: "skill" },
    skills: [PROJECT_SKILLS, ".cline/skills"],
  },
};
