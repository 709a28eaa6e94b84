import { join, resolve } from "node:path";
import { ASSET_ROOT, VERSION } from "../../../embedded.ts";
import { Refusal } from "../../core/errors.ts";
import { entriesIfPresent } from "../../lib/files.ts";
import { claude } from "../clients/claude.ts";
import { gemini } from "../clients/gemini.ts";
import { withValue } from "./edit/editor.ts";
import { hookItems } from "./plan/hook_items.ts";
import { promptFiles } from "./plan/pieces.ts";
import { type Harness, type HarnessLayout, NAME } from "../profile/harness.ts";
import { claudeAgents } from "../profile/conventions.ts";
import { withHeader } from "../squad/render.ts";
import { loadSquad, type Squad } from "../squad/prompts.ts";

/** Text, or a value to be written as JSON, by path. */
type Files = Record<string, string | object>;

const ABOUT = {
  name: NAME,
  version: VERSION,
  description: "A squad, a task graph, a code index, verified results and lasting memory",
};
const SERVER = { command: NAME, args: ["mcp"] };
const SCHEMAS = "https://agent-plugins.org/schemas/1.0.0";

function prompts(layout: HarnessLayout, squad: Squad): Files {
  const files = promptFiles(layout, squad, (folder) => folder);
  return Object.fromEntries(files.map(({ path, text }) => [path, text]));
}

function hooksOf({ id, user }: Harness): object {
  const items = hookItems(id, user.hooks!, NAME, "linux");
  const hooks: Record<string, object[]> = {};
  for (const { event, value } of items) (hooks[event] ??= []).push(value);
  return { hooks };
}

function under(folder: string, files: Files): Files {
  const entries = Object.entries(files).map(([path, file]) => [join(folder, path), file]);
  return Object.fromEntries(entries);
}

function agentPlugin(squad: Squad): Files {
  const name = `${NAME}-workflow`;
  const description = "Use before changing code, to follow GraphyLoop's five gates.";
  const commands = { folder: "skills", format: "skill" } as const;
  return {
    "plugin.json": { $schema: `${SCHEMAS}/plugin.schema.json`, ...ABOUT },
    "mcp.json": {
      $schema: `${SCHEMAS}/mcp.schema.json`,
      // The server starts in the plugin's folder, which it must not take for the project.
      mcpServers: {
        [NAME]: { type: "stdio", ...SERVER, env: { GRAPHYLOOP_PLUGIN_ROOT: "${PLUGIN_ROOT}" } },
      },
    },
    // The format has only skills and servers.
    [`skills/${name}/SKILL.md`]: withHeader({ name, description }, squad.rules),
    ...prompts({ commands, skills: ["skills"] }, squad),
  };
}

function claudeMarketplace(squad: Squad): Files {
  const agents = { folder: "agents", format: claudeAgents(`mcp__plugin_${NAME}_${NAME}__`) };
  // A plugin has no rules, but what a start hook prints is read like them.
  const rules = { hooks: [{ type: "command", command: 'cat "${CLAUDE_PLUGIN_ROOT}/rules.md"' }] };
  return {
    ".claude-plugin/marketplace.json": {
      name: NAME,
      description: ABOUT.description,
      owner: { name: "GraphyLoop" },
      plugins: [{ name: NAME, source: `./${NAME}`, description: ABOUT.description }],
    },
    ...under(NAME, {
      ".claude-plugin/plugin.json": { ...ABOUT, author: { name: "GraphyLoop" } },
      ".mcp.json": { mcpServers: { [NAME]: { ...claude.user.server!.value, ...SERVER } } },
      "hooks/hooks.json": withValue(hooksOf(claude), ["hooks", "SessionStart", 1], rules) as object,
      "rules.md": squad.rules,
      ...prompts({ ...claude.user, agents }, squad),
    }),
  };
}

function geminiExtension(squad: Squad): Files {
  return {
    "gemini-extension.json": { ...ABOUT, mcpServers: { [NAME]: SERVER } },
    "GEMINI.md": squad.rules,
    "hooks/hooks.json": hooksOf(gemini),
    ...prompts({ ...gemini.user, skills: ["skills"] }, squad),
  };
}

const PACKAGES = {
  "agent-plugin": agentPlugin,
  claude: claudeMarketplace,
  gemini: geminiExtension,
};

/** Writes every plugin package into a folder, which must be new or empty. */
export function buildPlugins(folder: string): { packages: { path: string; files: number }[] } {
  const root = resolve(folder);
  if (entriesIfPresent(root).length > 0) {
    throw new Refusal(
      "conflict",
      `Cannot build into "${root}": it is not empty, so name a new folder`,
    );
  }
  const squad = loadSquad();
  const packages = Object.entries(PACKAGES).map(([name, build]) => {
    const files = Object.entries(under(join(root, name), build(squad)));
    for (const [path, file] of files) {
      const text = typeof file === "string" ? file : `${JSON.stringify(file, null, 2)}\n`;
      Deno.mkdirSync(join(path, ".."), { recursive: true });
      Deno.writeTextFileSync(path, text);
    }
    return { path: join(root, name), files: files.length };
  });
  const readme = Deno.readTextFileSync(join(ASSET_ROOT, "templates", "plugins", "README.md"));
  Deno.writeTextFileSync(join(root, "README.md"), readme);
  return { packages };
}
