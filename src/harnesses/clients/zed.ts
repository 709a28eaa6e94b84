import { PROJECT_SKILLS, serverUnder, SHARED_SKILLS } from "../profile/conventions.ts";
import type { Harness } from "../profile/harness.ts";

/** Zed. */
export const zed: Harness = {
  id: "zed",
  name: "Zed",
  source: "zed.dev/docs/ai",
  folder: "${XDG_CONFIG_HOME:-~/.config}/zed",
  windowsFolder: "<app>/Zed",
  guarded: ["~/.config/zed"],
  user: {
    server: serverUnder("context_servers", "settings.json"),
    rules: { block: ["AGENTS.md"] },
    skills: [SHARED_SKILLS],
  },
  project: {
    server: serverUnder("context_servers", ".zed/settings.json"),
    // Zed reads only the first of these that exists.
    rules: {
      block: [".rules", ".cursorrules", ".windsurfrules", ".github/copilot-instructions.md"]
        .concat("AGENT.md", "AGENTS.md"),
      hides: ["CLAUDE.md", "GEMINI.md"],
    },
    skills: [PROJECT_SKILLS],
  },
};
