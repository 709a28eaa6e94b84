import { mcpServers, RULES } from "../profile/conventions.ts";
import type { Harness } from "../profile/harness.ts";

/** Trae. */
export const trae: Harness = {
  id: "trae",
  name: "Trae",
  source: "github.com/dyoshikawa/rulesync",
  folder: "<app>/Trae/User",
  guarded: ["~/.trae"],
  user: {
    server: mcpServers("mcp.json"),
    commands: { folder: "~/.trae/commands", format: "plain" },
    skills: ["~/.trae/skills"],
  },
  project: {
    server: mcpServers(".trae/mcp.json"),
    rules: { file: `.trae/${RULES}`, header: { alwaysApply: true } },
    commands: { folder: ".trae/commands", format: "plain" },
    skills: [".trae/skills"],
  },
};
