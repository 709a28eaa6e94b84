import type { ConfigFormat } from "../install/edit/document.ts";
import type { EventName, HookDialect } from "./hook_dialect.ts";
import type { Launch } from "./launch.ts";
import type { Agent } from "../squad/prompts.ts";

/**
 * A path with forward slashes. It may start with `~`, with `${VARIABLE:-default}`, or with `<app>`,
 * the system's folder for application settings. Otherwise it is relative: to the harness's folder
 * in a user layout, and to the repository in a project layout.
 */
export type PathPattern = string;

/** Stands for the executable's path in a profile's values. */
export const BIN = "$BIN";

/** The name of our MCP server, and of whatever else we add under one name. */
export const NAME = "graphyloop";

/** A config file that the harness and its user also write. */
export interface ConfigFile {
  /** Files that the harness merges, strongest first. The last is created if none exists. */
  files: PathPattern[];
  /** By default JSON with comments. */
  format?: ConfigFormat;
}

/** Where and how the MCP server is registered. */
export interface Server extends ConfigFile {
  /** The key of our entry, or of the list that holds it. */
  key: string[];
  value: Record<string, unknown>;
  /** If `key` is a list: text by which our item is known. */
  identity?: string;
}

/** Where the rules go: a file of our own, or a marked block in one of the user's. */
export type Rules =
  | {
    file: PathPattern;
    header?: Record<string, unknown>;
    listedIn?: ConfigFile;
    hides?: PathPattern[];
  }
  | { block: PathPattern[]; hides?: PathPattern[] };

/** How a harness describes a subagent. */
export interface AgentFormat {
  /** A `.toml` file holds the prompt as `developer_instructions`; others are Markdown. */
  extension: string;
  /** The fields beside the prompt. `tools` are those of ours that a restricted agent gets. */
  header(agent: Agent, tools: string[]): Record<string, unknown>;
}

/** How hooks are registered. */
export interface Hooks extends ConfigFile {
  /** The harness's name for each event, another if the tool failed, and the tools that it is for. */
  events: Partial<Record<EventName, { name: string; ifFailed?: string; matcher?: string }>>;
  /** Whether handlers are listed directly, and not in `{ matcher, hooks }` groups. */
  flat?: boolean;
  /** Whether it takes a time limit in milliseconds, and not in seconds. */
  timeoutInMs?: boolean;
  /** Whether Windows starts a hook from a program and its arguments, and not through PowerShell. */
  directOnWindows?: boolean;
  /** Top-level settings that the file must have. */
  requires?: Record<string, unknown>;
}

/** The vault's folder, as harnesses' rules spell it. */
export const VAULT = "~/.graphyloop/vault";

/** How file tools are kept from the vault: items of a list, a rule by pattern, or a file of ours. */
export type DenyRules =
  | ConfigFile & { key: string[]; items: string[] }
  | ConfigFile & { key: string[]; verdict: string }
  | { file: PathPattern; text: string };

/** Where a harness looks for each thing. It gets only those that are named. */
export interface HarnessLayout {
  server?: Server;
  rules?: Rules;
  agents?: { folder: PathPattern; format: AgentFormat };
  /** `skill` is for harnesses without commands, and `plain` for those without arguments. */
  commands?: { folder: PathPattern; format: "markdown" | "plain" | "toml" | "skill" };
  /**
   * Skill folders that it reads. Ours go into the first. Without `agents`, the last gets the
   * library: one skill that holds the agents and commands as files.
   */
  skills?: PathPattern[];
  noLibrary?: boolean;
  hooks?: Hooks;
  deny?: DenyRules;
  /** A script that stands in for hooks, from `templates/`. */
  plugin?: { file: PathPattern; template: string };
  /** The setting that makes the conductor the main agent. It is set only when absent. */
  defaultAgent?: ConfigFile & { key: string[] };
}

/** An approval that only the user can give, inside the harness. */
export interface TrustStep extends ConfigFile {
  /** Whether the parsed file grants it, for work in `project` and for our registered `hooks`. */
  granted(
    config: unknown,
    facts: { project: string; hooks: { file: string; event: string; position: number }[] },
  ): boolean;
  problem: string;
  repair: string;
}

/** One coding tool. */
export interface Harness {
  id: string;
  name: string;
  /** What was seen with the real program. Without it, the profile rests on `source` alone. */
  tested?: string;
  /** Where its paths and formats are documented. */
  source: string;
  /** Its settings folder, whose presence shows that it is in use. */
  folder: PathPattern;
  /** Its settings folder on Windows, if that differs. */
  windowsFolder?: PathPattern;
  /** Settings folders that are never taken for a project, each as `~/PATH` or `$VARIABLE`. */
  guarded: string[];
  /** Whether it is wired when no harness is detected. */
  fallback?: boolean;
  user: HarnessLayout;
  project: HarnessLayout;
  trust?: TrustStep;
  /** How to run it as a worker of a crew. */
  launch?: Launch;
  /** How it talks to its `hooks` or its `plugin`. */
  dialect?: HookDialect;
  /** What takes the place of `trust` for a repository's files. */
  projectTrust?: TrustStep;
  /** What the user still has to do after the first install. */
  note?: string;
  /** Whether no program reads its folder, so that the user must copy things from there. */
  byHand?: boolean;
}
