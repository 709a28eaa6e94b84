import { mcpServers, RULES } from "../profile/conventions.ts";
import type { Harness } from "../profile/harness.ts";

/** Amazon Q. */
export const amazonq: Harness = {
  id: "amazonq",
  name: "Amazon Q",
  source: "docs.aws.amazon.com/amazonq",
  folder: "~/.aws/amazonq",
  guarded: ["~/.aws"],
  // default.json is a whole agent, which is not ours to create; mcp.json is still read.
  user: { server: mcpServers("mcp.json") },
  project: { server: mcpServers(".amazonq/mcp.json"), rules: { file: `.amazonq/${RULES}` } },
};
