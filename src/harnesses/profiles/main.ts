// The harnesses that get everything: tools, rules, squad, commands, skills and hooks.
import { isWithin } from "../../lib/files.ts";
import { valueAt } from "../edit/editor.ts";
import { claude } from "../launch/claude.ts";
import { codex } from "../launch/codex.ts";
import { copilot } from "../launch/copilot.ts";
import { gemini } from "../launch/gemini.ts";
import { opencode } from "../launch/opencode.ts";
import { type AgentFormat, BIN, type Harness, type Hooks, NAME, type Server } from "../profile.ts";
import { TOOLS } from "../tools.ts";
import {
  claudeAgents,
  COPILOT_AGENTS,
  COPILOT_PROJECT_RULES,
  mcpServers,
  OPENCODE_AGENTS,
  openCodeServer,
  PROJECT_RULES,
  PROJECT_SKILLS,
  SHARED_SKILLS,
  toolListAgents,
} from "./common.ts";

const HOOK_SECONDS = 10;

function claudeEvents(edits: string, ours: string): Hooks["events"] {
  return {
    "start": { name: "SessionStart" },
    "prompt": { name: "UserPromptSubmit" },
    "pre-edit": { name: "PreToolUse", matcher: edits },
    "post-tool": { name: "PostToolUse", matcher: ours },
    "stop": { name: "Stop" },
  };
}

const CLAUDE: Harness = {
  id: "claude",
  name: "Claude Code",
  tested: "2.1.358: tools, rules, agents, a command and skills reach the model",
  source: "code.claude.com/docs",
  launch: claude,
  folder: "${CLAUDE_CONFIG_DIR:-~/.claude}",
  fallback: true,
  user: {
    // Without alwaysLoad, a conversation can begin before the server has started.
    server: mcpServers("${CLAUDE_CONFIG_DIR:-~}/.claude.json", { type: "stdio", alwaysLoad: true }),
    rules: { file: `rules/${NAME}.md` },
    agents: { folder: "agents", format: claudeAgents() },
    commands: { folder: "commands", format: "markdown" },
    skills: ["skills"],
    hooks: {
      files: ["settings.json"],
      events: claudeEvents("Edit|Write|MultiEdit|NotebookEdit", `mcp__.*${NAME}__.*`),
      timeout: HOOK_SECONDS,
      windows: "arguments",
    },
  },
  project: {
    server: mcpServers(".mcp.json"),
    rules: { file: `.claude/rules/${NAME}.md` },
    agents: { folder: ".claude/agents", format: claudeAgents() },
    commands: { folder: ".claude/commands", format: "markdown" },
    skills: [".claude/skills"],
  },
};

const CODEX_AGENTS: AgentFormat = {
  extension: ".toml",
  header: ({ name, description, access }) => ({
    name,
    description,
    // Codex 0.177 ignores an agent's sandbox, so the shell is switched off and our hook denies edits.
    ...access !== "write" && { sandbox_mode: "read-only" },
    ...access === "read" && { features: { shell_tool: false } },
  }),
};

function codexServer(file: string): Server {
  // Codex passes a server only the variables that are named here.
  const env_vars = [
    "GRAPHYLOOP_HOME",
    "GRAPHYLOOP_PROJECT_ROOT",
    "GRAPHYLOOP_WORKER",
    "XDG_CACHE_HOME",
  ];
  const value = { command: BIN, args: ["mcp"], env_vars };
  return { files: [file], format: "toml", key: ["mcp_servers", NAME], value };
}

const CODEX: Harness = {
  id: "codex",
  name: "Codex",
  tested: "0.177.4: tools, rules, agents, a command and skills reach the model",
  source: "developers.openai.com/codex",
  launch: codex,
  note: "Approve the hooks once: start Codex and run /hooks",
  folder: "${CODEX_HOME:-~/.codex}",
  fallback: true,
  user: {
    server: codexServer("config.toml"),
    rules: { block: ["AGENTS.override.md", "AGENTS.md"] },
    agents: { folder: "agents", format: CODEX_AGENTS },
    // Not the shared folder: harnesses with real commands would list each of them twice.
    commands: { folder: "skills", format: "skill" },
    skills: [SHARED_SKILLS, "skills"],
    hooks: {
      files: ["hooks.json"],
      events: claudeEvents("Edit|Write", `mcp__${NAME}__.*`),
      timeout: HOOK_SECONDS,
      windows: "powershell",
    },
  },
  project: {
    server: codexServer(".codex/config.toml"),
    rules: PROJECT_RULES,
    agents: { folder: ".codex/agents", format: CODEX_AGENTS },
    commands: { folder: ".codex/skills", format: "skill" },
    skills: [PROJECT_SKILLS, ".codex/skills"],
  },
  trust: {
    files: ["config.toml"],
    format: "toml",
    granted: (config, { hookKeys }) =>
      hookKeys.every((key) => valueAt(config, ["hooks", "state", key, "trusted_hash"])),
    problem: "Codex skips hooks until you approve them",
    repair: "Start Codex and run /hooks",
  },
  projectTrust: {
    files: ["config.toml"],
    format: "toml",
    granted: (config, { project }) =>
      valueAt(config, ["projects", project, "trust_level"]) === "trusted",
    problem: "Codex ignores this repository's config until you trust it",
    repair: "Start it here and trust the folder",
  },
};

const OPENCODE_FILES = ["opencode.jsonc", "opencode.json"];

const OPENCODE: Harness = {
  id: "opencode",
  name: "OpenCode",
  tested: "1.19.5: tools, rules, agents, a command and skills reach the model",
  source: "opencode.ai/docs",
  launch: opencode,
  folder: "${OPENCODE_CONFIG_DIR:-${XDG_CONFIG_HOME:-~/.config}/opencode}",
  fallback: true,
  user: {
    server: openCodeServer(OPENCODE_FILES),
    // Not AGENTS.md: once that exists, OpenCode stops reading the user's CLAUDE.md.
    rules: { file: `${NAME}.md`, listedIn: { files: OPENCODE_FILES } },
    agents: { folder: "agents", format: OPENCODE_AGENTS },
    commands: { folder: "commands", format: "markdown" },
    skills: [SHARED_SKILLS, "skills", "~/.claude/skills"],
    plugin: { file: `plugins/${NAME}.js`, template: "opencode/plugin.js" },
    defaultAgent: { files: OPENCODE_FILES, key: ["default_agent"] },
  },
  project: {
    server: openCodeServer(OPENCODE_FILES),
    rules: { file: `.opencode/${NAME}.md`, listedIn: { files: OPENCODE_FILES } },
    agents: { folder: ".opencode/agents", format: OPENCODE_AGENTS },
    commands: { folder: ".opencode/commands", format: "markdown" },
    skills: [PROJECT_SKILLS, ".opencode/skills", ".claude/skills"],
  },
};

const GEMINI_AGENTS = toolListAgents({
  read: ["read_file", "list_directory", "glob", "grep_search", "web_fetch", "google_web_search"],
  shell: "run_shell_command",
  ourPrefix: `mcp_${NAME}_`,
});

const GEMINI: Harness = {
  id: "gemini",
  name: "Gemini CLI",
  tested: "0.72.0: tools, rules, agents, a command and skills reach the model",
  source: "geminicli.com/docs",
  launch: gemini,
  folder: "${GEMINI_CLI_HOME:-~}/.gemini",
  user: {
    server: mcpServers("settings.json"),
    rules: { block: ["GEMINI.md"] },
    agents: { folder: "agents", format: GEMINI_AGENTS },
    commands: { folder: "commands", format: "toml" },
    skills: ["${GEMINI_CLI_HOME:-~}/.agents/skills", "skills"],
    hooks: {
      files: ["settings.json"],
      events: {
        "start": { name: "SessionStart" },
        "prompt": { name: "BeforeAgent" },
        "pre-edit": { name: "BeforeTool", matcher: "^(write_file|replace)$" },
        "post-tool": { name: "AfterTool", matcher: `mcp_${NAME}_.*` },
        "stop": { name: "AfterAgent" },
      },
      timeout: HOOK_SECONDS * 1000,
      windows: "powershell",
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
};

const COPILOT: Harness = {
  id: "copilot",
  name: "Copilot CLI",
  tested: "1.0.102: tools, rules, agents, a command and skills reach the model",
  source: "docs.github.com/copilot",
  launch: copilot,
  folder: "${COPILOT_HOME:-~/.copilot}",
  user: {
    server: mcpServers("mcp-config.json", { type: "local", tools: ["*"] }),
    rules: { block: ["copilot-instructions.md"] },
    agents: { folder: "agents", format: COPILOT_AGENTS },
    commands: { folder: "skills", format: "skill" },
    skills: [SHARED_SKILLS, "skills"],
    hooks: {
      files: [`hooks/${NAME}.json`],
      events: claudeEvents("Edit|Write", `${NAME}-.*`),
      timeout: HOOK_SECONDS,
      windows: "powershell",
    },
  },
  project: {
    server: mcpServers(".mcp.json"),
    rules: COPILOT_PROJECT_RULES,
    agents: { folder: ".github/agents", format: COPILOT_AGENTS },
    commands: { folder: ".github/skills", format: "skill" },
    skills: [PROJECT_SKILLS, ".github/skills", ".claude/skills"],
  },
};

const CURSOR_AGENTS: AgentFormat = {
  extension: ".md",
  header: ({ name, description, access }) => ({ name, description, readonly: access !== "write" }),
};

const CURSOR: Harness = {
  id: "cursor",
  name: "Cursor",
  source: "cursor.com/docs",
  folder: "~/.cursor",
  fallback: true,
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
        "pre-edit": { name: "preToolUse", matcher: "Write|Delete" },
        // Cursor names a tool without its server.
        "post-tool": { name: "postToolUse", matcher: `MCP:(${TOOLS.join("|")})` },
        "stop": { name: "stop" },
      },
      flat: true,
      timeout: HOOK_SECONDS,
      windows: "powershell",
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
};

/** These profiles, in the order they are listed. */
export const MAIN: Harness[] = [CLAUDE, CODEX, OPENCODE, GEMINI, COPILOT, CURSOR];
