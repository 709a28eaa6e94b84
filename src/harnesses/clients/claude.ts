import { executablePath } from "../../../embedded.ts";
import {
  CLAUDE_DIALECT,
  claudeAgents,
  claudeEvents,
  mcpServers,
  WRITING,
} from "../profile/conventions.ts";
import { type Harness, NAME, VAULT } from "../profile/harness.ts";
import { flag, type Launch, toolLine } from "../profile/launch.ts";
import { workerTools } from "../squad/tools.ts";

type Block = { type: string; text?: string; name: string; input?: Record<string, unknown> };
type Event =
  | { type: "assistant"; message: { content: Block[] } }
  | {
    type: "result";
    subtype?: string;
    is_error?: boolean;
    result?: string;
    total_cost_usd?: number;
    usage?: Record<string, number>;
  };

const READING = "Read,Grep,Glob";

/** It gets our server and no other, since the user's may be allowed to write. */
const launch: Launch<Event> = {
  program: "claude",
  notInherited: ["CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_PROJECT_DIR"],
  billingKeys: ["ANTHROPIC_API_KEY"],
  start({ rights, commands, model, budgetUsd, sideFile }) {
    const allowed = [
      ...workerTools(rights !== "read").map((tool) => `mcp__${NAME}__${tool}`),
      ...commands.flatMap((command) => [`Bash(${command})`, `Bash(${command} *)`]),
    ];
    const limited = (mode: string, tools: string) => [
      ...["--permission-mode", mode, "--tools", tools, "--strict-mcp-config"],
      ...["--allowedTools", allowed.join(",")],
    ];
    const permissions = {
      // A repository's own settings hold hooks, which would run whatever they like for a reader.
      read: [...limited("dontAsk", READING), "--setting-sources", "user"],
      write: limited("acceptEdits", `${READING},Edit,Write,NotebookEdit,Bash`),
      unrestricted: ["--dangerously-skip-permissions"],
    };
    const server = { command: executablePath(), args: ["mcp"], alwaysLoad: true };
    return {
      args: [
        ...["-p", "--output-format", "stream-json", "--verbose", "--mcp-config", sideFile],
        ...permissions[rights],
        ...flag("--model", model),
        ...flag("--max-budget-usd", budgetUsd?.toFixed(4)),
      ],
      sideText: JSON.stringify({ mcpServers: { [NAME]: server } }),
    };
  },
  read(event, transcript) {
    if (event.type === "assistant") {
      return event.message.content
        .flatMap((part) =>
          part.type === "tool_use" ? toolLine(part.name, part.input) : part.text ?? []
        )
        .join("\n");
    }
    if (event.type !== "result") return;
    const { usage, result = "" } = event;
    transcript.finished = true;
    transcript.answer = result;
    // An API error has the subtype "success".
    if (event.is_error) transcript.error = result || event.subtype;
    const cached = (usage?.cache_creation_input_tokens ?? 0) +
      (usage?.cache_read_input_tokens ?? 0);
    transcript.usage = [{
      inputTokens: usage && (usage.input_tokens ?? 0) + cached,
      outputTokens: usage?.output_tokens,
      costUsd: event.total_cost_usd,
    }];
  },
};

/** Claude Code. */
export const claude: Harness = {
  id: "claude",
  name: "Claude Code",
  tested: "2.1.358: tools, rules, agents, a command and skills reach the model",
  source: "code.claude.com/docs",
  launch,
  folder: "${CLAUDE_CONFIG_DIR:-~/.claude}",
  fallback: true,
  guarded: ["~/.claude", "$CLAUDE_CONFIG_DIR"],
  user: {
    // Without alwaysLoad, a conversation can begin before the server has started.
    server: mcpServers("${CLAUDE_CONFIG_DIR:-~}/.claude.json", { type: "stdio", alwaysLoad: true }),
    rules: { file: `rules/${NAME}.md` },
    agents: { folder: "agents", format: claudeAgents() },
    commands: { folder: "commands", format: "markdown" },
    skills: ["skills"],
    deny: {
      files: ["settings.json"],
      key: ["permissions", "deny"],
      items: [`Read(${VAULT}/**)`, `Edit(${VAULT}/**)`],
    },
    hooks: {
      files: ["settings.json"],
      events: claudeEvents({
        edits: "Edit|Write|MultiEdit|NotebookEdit",
        shell: `^(Bash|PowerShell|mcp__.*__${WRITING})$`,
        reads: "Read",
        ours: `mcp__.*${NAME}__.*`,
      }, "PostToolUseFailure"),
      directOnWindows: true,
    },
  },
  project: {
    server: mcpServers(".mcp.json"),
    rules: { file: `.claude/rules/${NAME}.md` },
    agents: { folder: ".claude/agents", format: claudeAgents() },
    commands: { folder: ".claude/commands", format: "markdown" },
    skills: [".claude/skills"],
  },
  dialect: {
    ...CLAUDE_DIALECT,
    exitCode: (_, reply) => Object(reply).interrupted ? undefined : 0,
    // Cursor runs Claude Code's hooks as well as its own.
    read: (sent) => sent.cursor_version ? undefined : sent,
  },
};
