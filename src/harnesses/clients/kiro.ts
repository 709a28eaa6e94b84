import { mcpServers } from "../profile/conventions.ts";
import { type Harness, NAME } from "../profile/harness.ts";

/** Kiro. */
export const kiro: Harness = {
  id: "kiro",
  name: "Kiro",
  source: "kiro.dev/docs; github.com/dyoshikawa/rulesync",
  folder: "~/.kiro",
  guarded: ["~/.kiro"],
  user: {
    server: mcpServers("settings/mcp.json"),
    rules: { file: `steering/${NAME}.md` },
    commands: { folder: "skills", format: "skill" },
    skills: ["skills"],
  },
  project: {
    server: mcpServers(".kiro/settings/mcp.json"),
    rules: { file: `.kiro/steering/${NAME}.md` },
    commands: { folder: ".kiro/skills", format: "skill" },
    skills: [".kiro/skills"],
  },
};
