// What several harnesses have in common.
import {
  type AgentFormat,
  BIN,
  type DenyRules,
  type Hooks,
  NAME,
  type PathPattern,
  type Server,
  VAULT,
} from "./harness.ts";
import type { HookDialect } from "./hook_dialect.ts";

/** Our file in a folder of rules. */
export const RULES = `rules/${NAME}.md`;

/** Many harnesses read this one folder, and some list a skill twice if they also have a copy. */
export const SHARED_SKILLS = "~/.agents/skills";

/** The same folder in a repository. */
export const PROJECT_SKILLS = ".agents/skills";

/** Creating `AGENTS.md` makes OpenCode and others stop reading `CLAUDE.md`. */
export const PROJECT_RULES = { block: ["AGENTS.md"], hides: ["CLAUDE.md"] };

/** Copilot reads both files, but creating its own would make Zed stop reading `AGENTS.md`. */
export const COPILOT_PROJECT_RULES = {
  ...PROJECT_RULES,
  block: [".github/copilot-instructions.md", "AGENTS.md"],
};

/** The usual entry in the table of servers named `key`, with any further fields. */
export function serverUnder(key: string, file: PathPattern, fields = {}): Server {
  return { files: [file], key: [key, NAME], value: { command: BIN, args: ["mcp"], ...fields } };
}

/** The same in `mcpServers`, as most call that table. */
export function mcpServers(file: PathPattern, fields = {}): Server {
  return serverUnder("mcpServers", file, fields);
}

/** OpenCode's entry, which its forks share. */
export function openCodeServer(files: PathPattern[]): Server {
  return { files, key: ["mcp", NAME], value: { type: "local", command: [BIN, "mcp"] } };
}

/** OpenCode's rule against the vault. Each of its file tools asks it before leaving the project. */
export function openCodeDeny(files: PathPattern[]): DenyRules {
  return { files, key: ["permission", "external_directory", `${VAULT}/*`], verdict: "deny" };
}

/** Agents that are restricted by a list of tools, given the harness's names for them. */
export function toolListAgents(
  names: { read: string[]; shell: string; ourPrefix: string; separator?: string },
  extension = ".md",
): AgentFormat {
  return {
    extension,
    header({ name, description, access }, tools) {
      if (access === "write") return { name, description };
      const shell = access === "run" ? [names.shell] : [];
      const list = [...names.read, ...shell, ...tools.map((tool) => names.ourPrefix + tool)];
      return { name, description, tools: names.separator ? list.join(names.separator) : list };
    },
  };
}

/** Claude Code's agents, given the prefix of our tools, which differs in a plugin. */
export function claudeAgents(ourPrefix = `mcp__${NAME}__`): AgentFormat {
  const read = ["Read", "Grep", "Glob", "WebFetch", "WebSearch"];
  return toolListAgents({ read, shell: "Bash", ourPrefix, separator: ", " });
}

/** Agents of Copilot, in the terminal and in VS Code. */
export const COPILOT_AGENTS = toolListAgents(
  { read: ["read", "search", "web"], shell: "execute", ourPrefix: `${NAME}/` },
  ".agent.md",
);

/** Agents of OpenCode and its forks. One field that it dislikes stops the whole harness. */
export const OPENCODE_AGENTS: AgentFormat = {
  extension: ".md",
  header({ description, access, primary }, tools) {
    const mode = primary ? "primary" : "subagent";
    if (access === "write") return { description, mode };
    const permission = {
      edit: "deny",
      ...access === "read" && { bash: "deny" },
      task: "deny",
      [`${NAME}_*`]: "deny",
      ...Object.fromEntries(tools.map((tool) => [`${NAME}_${tool}`, "allow"])),
    };
    return { description, mode, permission };
  },
};

/** Ends a pattern for other servers' tools that may write files, which are watched as commands are. */
export const WRITING =
  ".*(write|edit|replace|insert|create|delete|rename|move|patch|refactor|execute).*";

/** What matches a harness's tools of each kind. Some read files only through their shell. */
interface ToolMatchers {
  edits: string;
  shell: string;
  reads?: string;
  ours: string;
}

/** The hooks around tools, given the names of the events before one, after it, and if it failed. */
export function toolEvents(
  { before, after, ifFailed }: { before: string; after: string; ifFailed?: string },
  { edits, shell, reads, ours }: ToolMatchers,
): Hooks["events"] {
  // Codex trusts a hook by its place in a list, so those that were released stay first.
  return {
    "pre-edit": { name: before, matcher: edits },
    "post-tool": { name: after, matcher: ours },
    "post-edit": { name: after, ifFailed, matcher: edits },
    "pre-shell": { name: before, matcher: shell },
    "post-shell": { name: after, ifFailed, matcher: shell },
    ...reads && { "post-read": { name: after, matcher: reads } },
  };
}

/** Claude Code's names for the events. */
export function claudeEvents(tools: ToolMatchers, ifFailed?: string): Hooks["events"] {
  return {
    "start": { name: "SessionStart" },
    "prompt": { name: "UserPromptSubmit" },
    ...toolEvents({ before: "PreToolUse", after: "PostToolUse", ifFailed }, tools),
    "stop": { name: "Stop" },
  };
}

/** Claude Code's way to tell the model something, given the events at a prompt and after a tool. */
export function additionalContext(atPrompt: string, afterTool: string): HookDialect["context"] {
  return (text, event) => ({
    hookSpecificOutput: {
      hookEventName: { start: "SessionStart", prompt: atPrompt }[event as string] ?? afterTool,
      additionalContext: text,
    },
  });
}

/** Claude Code's answers to hooks, which others have adopted. */
export const CLAUDE_DIALECT: HookDialect = {
  context: additionalContext("UserPromptSubmit", "PostToolUse"),
  notice: (systemMessage) => ({ systemMessage }),
  deny: (permissionDecisionReason) => ({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason,
    },
  }),
  hold: (reason) => ({ decision: "block", reason }),
};
