import { isWithin } from "../../lib/files.ts";
import {
  additionalContext,
  CLAUDE_DIALECT,
  mcpServers,
  PROJECT_SKILLS,
  toolEvents,
  toolListAgents,
  WRITING,
} from "../profile/conventions.ts";
import { type Harness, NAME } from "../profile/harness.ts";
import { flag, type Launch, toolLine, type WorkerJob } from "../profile/launch.ts";
import { workerTools } from "../squad/tools.ts";

type Event =
  | { type: "message"; role: string; content: string }
  | { type: "tool_use"; tool_name: string; parameters?: Record<string, unknown> }
  | { type: "result"; status: string; error?: { message: string }; stats?: Record<string, number> };

const MODES = { read: "default", write: "auto_edit", unrestricted: "yolo" };

function rule(decision: string, priority: number, fields: object): string {
  const lines = Object.entries({ ...fields, decision, priority })
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return `[[rule]]\n${lines.join("")}`;
}

function policyOf({ rights, commands }: WorkerJob): string {
  if (rights === "unrestricted") return "";
  const shell = "run_shell_command";
  // A headless model that enters plan mode and leaves it again has every permission.
  const denied = ["enter_plan_mode", "exit_plan_mode", shell];
  const ours = workerTools(rights === "write");
  return [
    rule("deny", 900, {
      toolName: rights === "read" ? [...denied, "write_file", "replace"] : denied,
    }),
    rule("deny", 900, { mcpName: "*", toolName: "*" }),
    ...ours.map((toolName) => rule("allow", 950, { mcpName: NAME, toolName })),
    ...commands.map((commandPrefix) => rule("allow", 950, { toolName: shell, commandPrefix })),
  ].join("\n");
}

/** Only a policy makes it read-only; none of its modes does. */
const launch: Launch<Event> = {
  program: "gemini",
  start: (job) => ({
    args: [
      ...["--skip-trust", "-o", "stream-json", "--approval-mode", MODES[job.rights]],
      ...["--policy", job.sideFile, ...flag("--model", job.model)],
    ],
    sideText: policyOf(job),
  }),
  read(event, transcript) {
    // A message comes in pieces, and is whole once something else follows.
    if (event.type === "message" && event.role === "assistant") transcript.answer += event.content;
    if (event.type === "tool_use") {
      const said = transcript.answer;
      transcript.answer = "";
      return `${said}\n${toolLine(event.tool_name, event.parameters)}`;
    }
    if (event.type !== "result") return;
    const { input_tokens: inputTokens, output_tokens: outputTokens } = event.stats ?? {};
    transcript.usage = [{ inputTokens, outputTokens }];
    transcript.finished = true;
    if (event.status !== "success") transcript.error = event.error?.message ?? event.status;
    return transcript.answer;
  },
};

const GEMINI_AGENTS = toolListAgents({
  read: ["read_file", "list_directory", "glob", "grep_search", "web_fetch", "google_web_search"],
  shell: "run_shell_command",
  ourPrefix: `mcp_${NAME}_`,
});

const VAULT_POLICY = String.raw`[[rule]]
toolName = ["read_file", "read_many_files", "list_directory", "glob", "grep_search", "write_file", "replace"]
argsPattern = '"(?:file_path|dir_path|include)":\[?"[^"]*\.graphyloop[/\\]+vault'
decision = "deny"
priority = 999
denyMessage = "The vault holds the user's secrets. Use secrets_status"
`;

/** Gemini CLI. */
export const gemini: Harness = {
  id: "gemini",
  name: "Gemini CLI",
  tested: "0.72.0: tools, rules, agents, a command and skills reach the model",
  source: "geminicli.com/docs",
  launch,
  folder: "${GEMINI_CLI_HOME:-~}/.gemini",
  guarded: ["~/.gemini"],
  user: {
    server: mcpServers("settings.json"),
    rules: { block: ["GEMINI.md"] },
    agents: { folder: "agents", format: GEMINI_AGENTS },
    commands: { folder: "commands", format: "toml" },
    skills: ["${GEMINI_CLI_HOME:-~}/.agents/skills", "skills"],
    deny: { file: `policies/${NAME}.toml`, text: VAULT_POLICY },
    hooks: {
      files: ["settings.json"],
      events: {
        "start": { name: "SessionStart" },
        "prompt": { name: "BeforeAgent" },
        ...toolEvents({ before: "BeforeTool", after: "AfterTool" }, {
          edits: "^(write_file|replace)$",
          shell: `^(run_shell_command|mcp_${WRITING})$`,
          reads: "^read_file$",
          ours: `mcp_${NAME}_.*`,
        }),
        "stop": { name: "AfterAgent" },
      },
      timeoutInMs: true,
    },
  },
  project: {
    server: mcpServers(".gemini/settings.json"),
    rules: { block: ["GEMINI.md"] },
    agents: { folder: ".gemini/agents", format: GEMINI_AGENTS },
    commands: { folder: ".gemini/commands", format: "toml" },
    skills: [PROJECT_SKILLS, ".gemini/skills"],
  },
  trust: {
    files: ["trustedFolders.json"],
    granted: (folders, { project }) =>
      Object.entries(folders ?? {}).some(([folder, level]) =>
        level !== "DO_NOT_TRUST" &&
        isWithin(level === "TRUST_PARENT" ? `${folder}/..` : folder, project)
      ),
    problem: "Gemini CLI disables servers in this folder until you trust it",
    repair: "Start it here and trust the folder",
  },
  dialect: {
    ...CLAUDE_DIALECT,
    read: (sent) => ({ ...sent, last_assistant_message: sent.prompt_response }),
    exitCode: (output) => Number(/^Exit Code: (\d+)$/m.exec(output)?.[1] ?? 0),
    context: additionalContext("BeforeAgent", "AfterTool"),
    deny: (reason) => ({ decision: "deny", reason }),
    // It puts a start hook's text before the prompt, where that hides a slash command.
    briefsAtPrompt: true,
  },
};
