import { tryJson } from "../../lib/json.ts";
import {
  mcpServers,
  PROJECT_SKILLS,
  SHARED_SKILLS,
  toolEvents,
  WRITING,
} from "../profile/conventions.ts";
import { type AgentFormat, type Harness, NAME } from "../profile/harness.ts";
import { WATCHED_TOOLS } from "../squad/tools.ts";

const CURSOR_AGENTS: AgentFormat = {
  extension: ".md",
  header: ({ name, description, access }) => ({ name, description, readonly: access !== "write" }),
};

/** Cursor. */
export const cursor: Harness = {
  id: "cursor",
  name: "Cursor",
  source: "cursor.com/docs",
  folder: "~/.cursor",
  fallback: true,
  guarded: ["~/.cursor"],
  user: {
    server: mcpServers("mcp.json"),
    rules: { file: `rules/${NAME}.mdc`, header: { alwaysApply: true } },
    agents: { folder: "agents", format: CURSOR_AGENTS },
    commands: { folder: "commands", format: "plain" },
    skills: [SHARED_SKILLS, "skills", "~/.claude/skills"],
    hooks: {
      files: ["hooks.json"],
      events: {
        "start": { name: "sessionStart" },
        "prompt": { name: "beforeSubmitPrompt" },
        ...toolEvents({
          before: "preToolUse",
          after: "postToolUse",
          ifFailed: "postToolUseFailure",
        }, {
          edits: "Write|Delete",
          shell: `Shell|MCP:${WRITING}`,
          reads: "Read",
          // Cursor names a tool without its server.
          ours: `MCP:(${WATCHED_TOOLS.join("|")})`,
        }),
        "stop": { name: "stop" },
      },
      flat: true,
      requires: { version: 1 },
    },
  },
  project: {
    server: mcpServers(".cursor/mcp.json"),
    rules: { file: `.cursor/rules/${NAME}.mdc`, header: { alwaysApply: true } },
    agents: { folder: ".cursor/agents", format: CURSOR_AGENTS },
    commands: { folder: ".cursor/commands", format: "plain" },
    skills: [PROJECT_SKILLS, ".cursor/skills", ".claude/skills"],
  },
  dialect: {
    read: (sent) => ({
      ...sent,
      session_id: sent.conversation_id || sent.session_id,
      prompt_id: sent.generation_id,
      cwd: sent.cwd || [sent.workspace_roots].flat()[0],
      tool_name: String(sent.tool_name).replace(/^MCP:/, ""),
      tool_response: tryJson(String(sent.tool_output)) ?? sent.tool_output,
      error: sent.error_message,
      stop_hook_active: Number(sent.loop_count) > 0,
    }),
    exitCode: (_, reply) => Object(reply).exitCode,
    // Its prompt hook can pass nothing on to the model.
    context: (text, event) =>
      event === "prompt" ? { continue: true } : { additional_context: text },
    deny: (text) => ({ permission: "deny", agent_message: text, user_message: text }),
    hold: (text) => ({ followup_message: text }),
  },
};
