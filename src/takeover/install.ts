// GraphyLoop 0.4 kept no record of what it wrote, so its files are known by name. An edit is known
// by its time, since the installer wrote several folders within moments and a person does not, or
// by its text, where other harnesses got the same file.
import { basename, dirname, join, relative } from "node:path";
import { ifPresent, readTextIfPresent, statIfPresent } from "../lib/files.ts";
import { decodeLossily } from "../lib/text/decode.ts";
import { userFolder } from "../core/project/home.ts";
import {
  type Command,
  Document,
  type Group,
  harnessNamed,
  hashOf,
  type InstallTarget,
  isEmpty,
  type Key,
  layoutAt,
  type Planning,
  type Squad,
} from "../harnesses/mod.ts";

/** Where 0.4 put each kind of file, from the harness's folder. */
const PLACES: Record<string, Partial<Record<Group, string>>> = {
  claude: { rules: "AGENTS.md", agents: "agents", commands: "commands", skills: "skills" },
  codex: { rules: "AGENTS.md", commands: "prompts" },
  cursor: { rules: "rules/AGENTS.md" },
  opencode: { rules: "AGENTS.md", agents: "agents", skills: "skills", hooks: "plugins/graphyloop" },
  dsh: {
    rules: "AGENTS.md",
    agents: "graphyloop/agents",
    commands: "graphyloop/commands",
    skills: "skills",
  },
};
const LEGACY_SERVER = "mcp-server.mjs";
const CORE = [LEGACY_SERVER, "package.json", "graphyloop", "lib", "plugins/graphyloop"];
const PLUGIN = "plugins/graphyloop/plugin.js";
const COMMENTS = /^# (graphyloop MCP server.*managed|`npx graphyloop uninstall`\.).*\r?\n/gm;
/** A command in opencode.json with any other field, such as a model, has been edited. */
const COMMAND_FIELDS = ["description", "template", "agent"];
const SAME_INSTALL_MS = 5000;
/** A file written this long after its creation was written twice. */
const ONE_WRITE_MS = 20;

interface Found {
  path: string;
  /** Files of one unit go or stay together: a skill, or a single file. */
  unit: string;
  group: Group;
}

/** The steps before and after the planning of each installation, within one command. */
export class InstallTakeover {
  /** Found once, because taking over one harness removes the copies that the next is judged by. */
  #edits?: Set<string>;

  /** Whether a config entry starts 0.4's server. */
  isObsolete(entry: object): boolean {
    return JSON.stringify(entry).includes(LEGACY_SERVER);
  }

  /** Clears away what 0.4 installed for a harness, apart from files edited since. */
  clearHarness(planning: Planning, site: InstallTarget, squad: Squad): void {
    const { manifest, owner, skip } = planning;
    if (!hasLegacy(site)) return;
    const edits = this.#edits ??= findEdits(planning, site, squad);
    if (!PLACES[site.harness.id] || manifest.installations[owner]) return;
    const found = findFiles(planning, site, squad);
    const active = found.filter(({ group }) => !skip.includes(group));
    for (const [unit, files] of Map.groupBy(active, ({ unit }) => unit)) {
      const untouched = !files.some(({ path }) => edits.has(path));
      if (untouched) files.forEach(({ path }) => discard(planning, path));
      else planning.notes.push(`Kept "${unit}" from GraphyLoop 0.4, since it seems edited`);
      if (files[0]!.group === "rules") pointToOwnRules(planning, unit);
    }
    if (!skip.includes("config")) cleanConfig(planning, site, squad);
    planning.notes.unshift("Took over from GraphyLoop 0.4; what was replaced is in the backup");
  }

  /** Removes 0.4's own program once no harness starts it any more. */
  clearProgram(planning: Planning, { machine, project }: InstallTarget): void {
    const folder = userFolder(machine.home);
    if (project || planning.draft.read(join(folder, LEGACY_SERVER)) === undefined) return;
    const stillUsed = Object.keys(PLACES).some((id) => {
      const { layout, locate } = layoutAt({ harness: harnessNamed(id), machine });
      return layout.server!.files.map((file) => planning.draft.read(locate(file)) ?? "")
        .some((text) => text.includes(LEGACY_SERVER) || text.includes(PLUGIN));
    });
    if (stillUsed) return;
    for (const path of CORE.flatMap((name) => filesAt(join(folder, name)))) discard(planning, path);
  }
}

/** Those of 0.4's files, in all harnesses, that seem edited. */
function findEdits(planning: Planning, site: InstallTarget, squad: Squad): Set<string> {
  const found = Object.keys(PLACES).flatMap((id) =>
    findFiles(planning, { ...site, harness: harnessNamed(id) }, squad).map((file) => ({
      ...file,
      id,
    }))
  );
  const core = CORE.flatMap((name) => filesAt(join(userFolder(site.machine.home), name)));
  const witnesses = [...core, ...found.map(({ path }) => path)].map(historyOf);
  const late = found.filter(({ path }) => !isUntouched(historyOf(path), witnesses));
  // Commands, and Claude Code's agents, were converted for each harness. The rest were copied.
  const copied = found.filter((file) =>
    !late.includes(file) && file.group !== "commands" &&
    !(file.group === "agents" && file.id === "claude")
  );
  const odd = Map.groupBy(copied, ({ path, unit }) => relative(dirname(unit), path))
    .values().flatMap(inMinority);
  return new Set([...late, ...odd].map(({ path }) => path));
}

function hasLegacy({ machine, project }: InstallTarget): boolean {
  return !project && !!statIfPresent(join(userFolder(machine.home), LEGACY_SERVER));
}

/** The copies of a file that differ from most. Of two that differ, either may be the edit. */
function inMinority(copies: Found[]): Found[] {
  const versions = Map.groupBy(
    copies,
    ({ path }) => hashOf(readTextIfPresent(path, decodeLossily)!),
  );
  return [...versions.values()].filter(({ length }) => length <= copies.length / 2).flat();
}

function filesAt(path: string): string[] {
  const info = ifPresent(() => Deno.lstatSync(path));
  if (!info?.isDirectory) return info?.isFile && /\.(md|m?js|json)$/.test(path) ? [path] : [];
  return [...Deno.readDirSync(path)].flatMap(({ name }) => filesAt(join(path, name)));
}

function findFiles(
  { draft, manifest }: Planning,
  site: InstallTarget,
  { agents, commands, skills }: Squad,
): Found[] {
  const { locate } = layoutAt(site);
  const names: Partial<Record<Group, string[]>> = {
    agents: [...agents.map(({ name }) => name), "operating-rules"].map((name) => `${name}.md`),
    commands: commands.filter(isLegacyCommand).map(({ name }) => `${name}.md`),
    // Its other skills duplicate none of ours, so they stay.
    skills: [...skills.map(({ name }) => name), "graphyloop-squad"],
  };
  return Object.entries(PLACES[site.harness.id]!).flatMap(([kind, place]) => {
    const group = kind as Group;
    const units = names[group]?.map((name) => join(locate(place), name)) ?? [locate(place)];
    return units.flatMap((unit) => filesAt(unit).map((path) => ({ path, unit, group })));
  }).filter(({ path, group }) =>
    !manifest.files[draft.name(path)] && (group !== "rules" || isLegacyRules(path))
  );
}

function isLegacyCommand({ name }: Command): boolean {
  return name.startsWith("chadi-");
}

function isLegacyRules(path: string): boolean {
  const text = readTextIfPresent(path, decodeLossily) ?? "";
  return text.includes("agent-chadi") && /graphyloop/i.test(text);
}

function historyOf(path: string) {
  const { mtime, birthtime } = statIfPresent(path)!;
  const written = Number(mtime);
  const rewritten = Number(birthtime) > 0 && written - Number(birthtime) > ONE_WRITE_MS;
  return { folder: dirname(path), written, rewritten };
}

function isUntouched(file: ReturnType<typeof historyOf>, others: (typeof file)[]): boolean {
  return others.some(({ folder, written, rewritten }) =>
    folder !== file.folder && rewritten === file.rewritten &&
    Math.abs(written - file.written) <= SAME_INSTALL_MS
  );
}

function discard({ draft, manifest }: Planning, path: string): void {
  draft.write(path, undefined, { precious: true });
  // As ours, these folders go once they are empty.
  manifest.folders.push(draft.name(dirname(path)), draft.name(dirname(dirname(path))));
}

/** 0.4's update replaced the user's own rules, leaving them only in a backup. */
function pointToOwnRules({ notes }: Planning, rules: string): void {
  const own = [...Deno.readDirSync(dirname(rules))]
    .filter(({ name }) => name.startsWith(`${basename(rules)}.bak-`))
    .map(({ name }) => join(dirname(rules), name))
    .sort().findLast((path) => !isLegacyRules(path));
  if (own) {
    notes.push(`GraphyLoop 0.4 had moved your own rules to "${own}": copy back what you want`);
  }
}

/** The server's entry needs no cleaning: installing replaces its command. */
function cleanConfig({ draft }: Planning, site: InstallTarget, { commands }: Squad): void {
  const { layout: { server, defaultAgent }, locate } = layoutAt(site);
  for (const path of server!.files.map(locate)) {
    const text = draft.read(path);
    if (text === undefined) continue;
    const document = new Document(path, server!.format ?? "jsonc", text.replace(COMMENTS, ""));
    const drop = (key: Key) => {
      if (document.get(key) === undefined) return;
      document.remove(key);
      if (isEmpty(document.get(key.slice(0, 1)))) document.remove(key.slice(0, 1));
    };
    if (defaultAgent) {
      drop(["plugin", document.list(["plugin"]).indexOf(`./${PLUGIN}`)]);
      for (const { name } of commands.filter(isLegacyCommand)) {
        const fields = Object.keys(document.get(["command", name]) ?? {});
        if (fields.every((field) => COMMAND_FIELDS.includes(field))) drop(["command", name]);
      }
      // Set again as ours, it will be removed along with the agent that it names.
      if (document.get(defaultAgent.key) === "agent-chadi") drop(defaultAgent.key);
    }
    draft.write(path, document.text, { precious: true });
  }
}
