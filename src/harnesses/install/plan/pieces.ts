import { dirname, join } from "node:path";
import { ASSET_ROOT } from "../../../../embedded.ts";
import { readTextIfPresent } from "../../../lib/files.ts";
import { mapStrings } from "../../../lib/map_strings.ts";
import { type ConfigFormat, Document } from "../edit/document.ts";
import { BLOCK } from "../edit/markdown.ts";
import { hookItems } from "./hook_items.ts";
import type { Group, Part } from "../manifest.ts";
import { expand, harnessFolder, type Machine } from "../../profile/paths.ts";
import {
  BIN,
  type ConfigFile,
  type Harness,
  type HarnessLayout,
  NAME,
  type Server,
} from "../../profile/harness.ts";
import { renderAgent, renderCommand, renderLibrary, withHeader } from "../../squad/render.ts";
import type { Squad } from "../../squad/prompts.ts";
import type { Draft } from "./draft.ts";

/** A file that is wholly ours. */
export interface FilePiece {
  group: Group;
  path: string;
  text: string;
  /** For a skill's file: the `SKILL.md` of each skill that it would replace or shadow, ours first. */
  skill?: string[];
}

/** Something of ours inside a file of the user's. */
export interface PartPiece extends Omit<Part, "owners" | "previous"> {
  path: string;
  format: ConfigFormat;
}

/** All that a harness should have. */
interface Pieces {
  files: FilePiece[];
  parts: PartPiece[];
  notes: string[];
}

/** Where one harness is being wired, and to what. */
export interface InstallTarget {
  harness: Harness;
  machine: Machine;
  /** The repository, if this is an install for a team. */
  project?: string;
  /** The command that starts GraphyLoop. */
  bin: string;
}

/** The layout that applies at a site, and the resolver of its paths. */
export function layoutAt({ harness, machine, project }: Omit<InstallTarget, "bin">) {
  const base = project ?? harnessFolder(harness, machine);
  return {
    layout: project ? harness.project : harness.user,
    locate: (pattern: string) => expand(pattern, machine, base),
  };
}

/** A server's entry, starting `bin`. */
export function serverValue({ value }: Server, bin: string): Record<string, unknown> {
  return mapStrings(value, (text) => text === BIN ? bin : text);
}

/** The agents, commands and skills of a layout. */
export function promptFiles(
  { agents, commands, skills, noLibrary }: HarnessLayout,
  squad: Squad,
  locate: (pattern: string) => string,
): FilePiece[] {
  const files: FilePiece[] = [];
  const rivals = (name: string, own: string) =>
    [own, ...skills ?? []].map((folder) => join(locate(folder), name, "SKILL.md"));
  for (const agent of agents ? squad.agents : []) {
    const [name, text] = renderAgent(agent, agents!.format);
    files.push({ group: "agents", path: join(locate(agents!.folder), name), text });
  }
  for (const command of commands ? squad.commands : []) {
    const { folder, format } = commands!;
    const [name, text] = renderCommand(command, format);
    const skill = format === "skill" ? rivals(dirname(name), folder) : undefined;
    files.push({ group: "commands", path: join(locate(folder), name), text, skill });
  }
  const placed = skills
    ? squad.skills.map(({ name, files }) => ({ name, files, folder: skills[0]! }))
    : [];
  if (skills && !agents && !noLibrary) {
    placed.push({ ...renderLibrary(squad), folder: skills.at(-1)! });
  }
  for (const { name, files: texts, folder } of placed) {
    const skill = rivals(name, folder);
    for (const [file, text] of Object.entries(texts)) {
      files.push({ group: "skills", path: join(dirname(skill[0]!), file), text, skill });
    }
  }
  return files;
}

/** Works out what a harness should have. The draft tells which of the user's files exist. */
export function piecesFor(site: InstallTarget, squad: Squad, draft: Draft): Pieces {
  const { layout, locate } = layoutAt(site);
  const { server, rules, hooks, deny, plugin, defaultAgent } = layout;
  const pieces: Pieces = { files: promptFiles(layout, squad, locate), parts: [], notes: [] };
  const exists = (path: string) => draft.exists(path);
  const isFilled = (path: string) => draft.read(path)?.trim();

  /** Of merged files, the one that has the setting: a list in a stronger one would mask it. */
  const addPart = (
    { files, format = "jsonc" }: ConfigFile,
    part: Omit<PartPiece, "path" | "format">,
  ) => {
    const paths = files.map(locate);
    // Harnesses pass over an empty rules file, so filling it would hide the next one.
    const present = paths.filter(format === "markdown" ? isFilled : exists);
    const holds = (path: string) =>
      new Document(path, format, draft.read(path)).get(part.key.slice(0, 1)) !== undefined;
    const holder = present.length > 1 && format !== "markdown" ? present.find(holds) : undefined;
    pieces.parts.push({ ...part, format, path: holder ?? present[0] ?? paths.at(-1)! });
  };

  if (server) {
    const { key, identity } = server;
    const value = serverValue(server, site.bin);
    addPart(server, { group: "server", kind: identity ? "item" : "fields", key, value, identity });
  }
  const targets = !rules ? [] : "file" in rules ? [rules.file] : rules.block;
  const hidden = targets.map(locate).some(exists)
    ? undefined
    : rules?.hides?.map(locate).find(exists);
  if (hidden) {
    const target = locate(targets.at(-1)!);
    pieces.notes.push(
      `Left out the rules: creating "${target}" would hide "${hidden}". Create it yourself, then install again`,
    );
  } else if (rules && "block" in rules) {
    const part = { group: "rules", kind: "value", value: squad.rules.trim() } as const;
    addPart({ files: rules.block, format: "markdown" }, { ...part, key: [BLOCK] });
  } else if (rules) {
    const path = locate(rules.file);
    pieces.files.push({ group: "rules", path, text: withHeader(rules.header, squad.rules) });
    const listing = { value: site.project ? rules.file : path, identity: `${NAME}.md` };
    if (rules.listedIn) {
      addPart(rules.listedIn, { group: "rules", kind: "item", key: ["instructions"], ...listing });
    }
  }
  if (hooks) {
    for (const [name, value] of Object.entries(hooks.requires ?? {})) {
      addPart(hooks, { group: "hooks", kind: "required", key: [name], value });
    }
    for (const { event, ...item } of hookItems(site.harness.id, hooks, site.bin, site.machine.os)) {
      addPart(hooks, { group: "hooks", kind: "item", key: ["hooks", event], ...item });
    }
  }
  const group = "permissions";
  if (deny && "file" in deny) {
    pieces.files.push({ group, path: locate(deny.file), text: deny.text });
  } else if (deny && "verdict" in deny) {
    addPart(deny, { group, kind: "rule", key: deny.key, value: deny.verdict });
  } else if (deny) {
    for (const value of deny.items) {
      addPart(deny, { group, kind: "item", key: deny.key, value, identity: value });
    }
  }
  const script = plugin && readTextIfPresent(join(ASSET_ROOT, "templates", plugin.template));
  if (script) {
    const text = script.replaceAll('"__GRAPHYLOOP_BIN__"', () => JSON.stringify(site.bin));
    pieces.files.push({ group: "hooks", path: locate(plugin.file), text });
  }
  const conductor = squad.agents.find(({ primary }) => primary);
  if (defaultAgent && conductor) {
    const { key } = defaultAgent;
    addPart(defaultAgent, { group: "agents", kind: "default", key, value: conductor.name });
  }
  return pieces;
}
