import { mcpServers, PROJECT_RULES, PROJECT_SKILLS } from "../profile/conventions.ts";
import type { Harness } from "../profile/harness.ts";

/** Any other MCP client. */
export const generic: Harness = {
  id: "generic",
  name: "Any other MCP client",
  source: "modelcontextprotocol.io",
  folder: "~/.graphyloop/generic",
  byHand: true,
  guarded: [],
  user: { server: mcpServers("mcp.json"), rules: { file: "AGENTS.md" }, skills: ["skills"] },
  project: {
    server: mcpServers(".mcp.json"),
    rules: PROJECT_RULES,
    skills: [PROJECT_SKILLS],
    noLibrary: true,
  },
};
