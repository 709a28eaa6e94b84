import { PROJECT_RULES, PROJECT_SKILLS } from "../profile/conventions.ts";
import { BIN, type Harness, NAME } from "../profile/harness.ts";

/** dsh. */
export const dsh: Harness = {
  id: "dsh",
  name: "dsh",
  source: "github.com/deepseek-ai/deepseek-harness",
  folder: "${GRAPHYLOOP_DSH_HOME:-${DSH_HOME:-~/.dsh}}",
  guarded: ["~/.dsh", "$DSH_HOME"],
  user: {
    server: {
      files: ["cordis.patch.yml"],
      format: "yaml",
      key: [],
      identity: `${NAME}-mcp`,
      value: {
        insert: [{
          id: `${NAME}-mcp`,
          name: "@deepseek-ai/dsh-mcp-client",
          config: { serverName: NAME, transport: "stdio", command: BIN, args: ["mcp"] },
        }],
      },
    },
    rules: { block: ["AGENTS.md"] },
    commands: { folder: "skills", format: "skill" },
    skills: ["${DSH_AGENTS_HOME:-~/.agents}/skills", "skills"],
  },
  project: {
    rules: PROJECT_RULES,
    commands: { folder: ".dsh/skills", format: "skill" },
    skills: [PROJECT_SKILLS, ".dsh/skills"],
  },
};
