import { mcpServers, RULES } from "../profile/conventions.ts";
import type { Harness } from "../profile/harness.ts";

/** Windsurf. */
export const windsurf: Harness = {
  id: "windsurf",
  name: "Windsurf",
  source: "docs.devin.ai; github.com/dyoshikawa/rulesync",
  folder: "~/.codeium/windsurf",
  guarded: ["~/.codeium"],
  user: {
    server: mcpServers("mcp_config.json"),
    rules: { block: ["memories/global_rules.md"] },
    commands: { folder: "global_workflows", format: "plain" },
    skills: ["skills"],
  },
  project: {
    rules: { file: `.windsurf/${RULES}`, header: { trigger: "always_on" } },
    commands: { folder: ".windsurf/workflows", format: "plain" },
    skills: [".windsurf/skills"],
  },
};
