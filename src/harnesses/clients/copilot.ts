import type { Usage } from "../../runs/engine/mod.ts";
import {
  CLAUDE_DIALECT,
  claudeEvents,
  COPILOT_AGENTS,
  COPILOT_PROJECT_RULES,
  mcpServers,
  PROJECT_SKILLS,
  SHARED_SKILLS,
  WRITING,
} from "../profile/conventions.ts";
import { type Harness, NAME } from "../profile/harness.ts";
import { flag, type Launch, toolLine, type WorkerJob } from "../profile/launch.ts";
import { workerTools } from "../squad/tools.ts";

type Event =
  | { type: "assistant.message"; data: { content: string } }
  | {
    type: "tool.execution_start";
    data: { toolName: string; arguments?: Record<string, unknown> };
  }
  | { type: "session.error"; data: { message: string } }
  | { type: "result"; exitCode: number };

/** Copilot knows a command by its program, and for these also by the word that follows. */
const WITH_SUBCOMMANDS = "bundle cargo dotnet gh git go gradle mvn npm npx pip pnpm poetry yarn"
  .split(" ");

function ruleFor(command: string): string {
  const words = command.split(/ +/);
  return words.slice(0, WITH_SUBCOMMANDS.includes(words[0]!) ? 2 : 1).join(" ");
}

function permissionsOf({ rights, commands }: WorkerJob): string[] {
  if (rights === "unrestricted") return ["--allow-all"];
  const ours = workerTools(rights === "write").map((tool) => `--allow-tool=${NAME}(${tool})`);
  // A denial outranks whatever the user's settings and variables allow.
  if (rights === "read") return [...ours, "--deny-tool=write", "--deny-tool=shell"];
  const shell = [...new Set(commands.map(ruleFor))].map((rule) => `--allow-tool=shell(${rule}:*)`);
  return [...ours, "--allow-tool=write", ...shell];
}

const launch: Launch<Event> = {
  program: "copilot",
  notInherited: ["COPILOT_ALLOW_ALL"],
  start: (job) => ({
    args: [
      ...["--output-format", "json", "--no-ask-user", "--usage-output-file", job.sideFile],
      ...[...permissionsOf(job), ...flag("--model", job.model)],
    ],
  }),
  read(event, transcript) {
    switch (event.type) {
      case "assistant.message":
        return transcript.answer = event.data.content;
      case "tool.execution_start":
        return toolLine(event.data.toolName, event.data.arguments);
      case "session.error":
        transcript.error = event.data.message;
        return;
      case "result":
        transcript.finished = true;
        // It gets over some errors by itself.
        if (event.exitCode === 0) transcript.error = undefined;
    }
  },
  usageFromSideFile(text) {
    const { modelMetrics }: { modelMetrics: Record<string, { usage: Usage }> } = JSON.parse(text);
    return Object.values(modelMetrics).map(({ usage }) => usage);
  },
};

/** Copilot CLI. */
export const copilot: Harness = {
  id: "copilot",
  name: "Copilot CLI",
  tested: "1.0.102: tools, rules, agents, a command and skills reach the model",
  source: "docs.github.com/copilot",
  launch,
  folder: "${COPILOT_HOME:-~/.copilot}",
  guarded: ["~/.copilot", "$COPILOT_HOME"],
  user: {
    server: mcpServers("mcp-config.json", { type: "local", tools: ["*"] }),
    rules: { block: ["copilot-instructions.md"] },
    agents: { folder: "agents", format: COPILOT_AGENTS },
    commands: { folder: "skills", format: "skill" },
    skills: [SHARED_SKILLS, "skills"],
    hooks: {
      files: [`hooks/${NAME}.json`],
      events: claudeEvents({
        edits: "Edit|Write",
        shell: `Bash|.+-${WRITING}`,
        reads: "Read",
        ours: `${NAME}-.*`,
      }, "PostToolUseFailure"),
    },
  },
  project: {
    server: mcpServers(".mcp.json"),
    rules: COPILOT_PROJECT_RULES,
    agents: { folder: ".github/agents", format: COPILOT_AGENTS },
    commands: { folder: ".github/skills", format: "skill" },
    skills: [PROJECT_SKILLS, ".github/skills", ".claude/skills"],
  },
  dialect: {
    read: (sent) => ({
      ...sent,
      session_id: sent.parent_agent_id || sent.session_id,
      tool_response: sent.tool_response ?? sent.tool_result,
    }),
    exitCode(output) {
      const code = /completed with exit code (\d+)>\s*$/.exec(output)?.[1];
      return code === undefined ? undefined : Number(code);
    },
    context: (additionalContext) => ({ additionalContext }),
    deny: CLAUDE_DIALECT.deny,
    hold: CLAUDE_DIALECT.hold,
  },
};
