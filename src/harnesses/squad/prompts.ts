import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { decodeText } from "../../lib/text/decode.ts";
import { ASSET_ROOT } from "../../../embedded.ts";
import { splitFrontMatter } from "../../lib/text/front_matter.ts";

/** A slash command. Its body holds `$ARGUMENTS` where the user's words go. */
export interface Command {
  name: string;
  description: string;
  body: string;
}

/** A member of the squad. */
export interface Agent extends Command {
  /** `read` has neither edit nor shell tools, `run` has a shell only, and `write` has both. */
  access: "read" | "run" | "write";
  /** Whether it is the conductor, which talks to the user and dispatches the others. */
  primary?: boolean;
}

/** A skill folder. */
export interface SkillPrompt {
  name: string;
  description: string;
  /** Whole files, `SKILL.md` included, by their path in the folder with forward slashes. */
  files: Record<string, string>;
}

/** Every prompt, in a form that belongs to no harness. Lists are sorted by name. */
export interface Squad {
  rules: string;
  agents: Agent[];
  commands: Command[];
  skills: SkillPrompt[];
}

const described = z.strictObject({ description: z.string().min(1) });
const skillHeader = described.extend({ name: z.string() });
const agentHeader = described.extend({
  access: z.enum(["read", "run", "write"]),
  primary: z.boolean().optional(),
});

/** Reads the prompts from `agents/` and `workflow/` under `root`. A file's name is its prompt's. */
export function loadSquad(root: string = ASSET_ROOT): Squad {
  const skills = join(root, "workflow", "skills");
  // Not every harness shows a subagent the rules, so each writer carries the ones that protect work.
  const writers = readText(join(root, "workflow", "writers.md"));
  return {
    rules: readText(join(root, "workflow", "rules.md")),
    agents: readPrompts(join(root, "agents"), agentHeader).map((agent) =>
      agent.access === "read" || agent.primary
        ? agent
        : { ...agent, body: `${agent.body}\n${writers}` }
    ),
    commands: readPrompts(join(root, "workflow", "commands"), described),
    skills: namesIn(skills).map((name) => readSkill(join(skills, name))),
  };
}

function readPrompts<Header>(folder: string, header: z.ZodType<Header>) {
  return namesIn(folder).filter((file) => file.endsWith(".md"))
    .map((file) => ({ name: basename(file, ".md"), ...readPrompt(join(folder, file), header) }))
    .sort((a, b) => a.name < b.name ? -1 : 1);
}

function readSkill(folder: string): SkillPrompt {
  const { name, description } = readPrompt(join(folder, "SKILL.md"), skillHeader);
  return { name, description, files: Object.fromEntries(filesIn(folder)) };
}

function filesIn(folder: string, prefix = ""): [path: string, text: string][] {
  return namesIn(folder).flatMap((name) => {
    const path = join(folder, name);
    return statSync(path).isDirectory()
      ? filesIn(path, `${prefix}${name}/`)
      : [[prefix + name, readText(path)]];
  });
}

function readPrompt<Header>(path: string, schema: z.ZodType<Header>): Header & { body: string } {
  const { header: yaml = "", body } = splitFrontMatter(readText(path));
  const header = schema.safeParse(parse(yaml) ?? {});
  if (!header.success) {
    throw new Error(`Cannot read the front matter of "${path}": ${z.prettifyError(header.error)}`);
  }
  return { ...header.data, body: body.replace(/^\n+/, "") };
}

/** Leaves out what file managers and editors drop into a checkout, such as `.DS_Store`. */
function namesIn(folder: string): string[] {
  return readdirSync(folder).filter((name) => !name.startsWith(".")).sort();
}

/** A Windows checkout must install the same bytes as any other. */
function readText(path: string): string {
  return decodeText(Deno.readFileSync(path), path).replaceAll("\r\n", "\n");
}
