import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Census, Declared, Draw, Mention, Place } from "./oracles/census.ts";
import { ORACLES } from "./oracles/oracles.ts";
import { type Project, scripts, sourceFiles } from "./projects.ts";

const SEED = "callers 1";
const SAMPLE_SIZE = 150;

/** The two samples, which share no function. */
export const SAMPLES = ["development", "held-out"] as const;

/** How a file may stand to a function, strongest first. The method defines each. */
const KINDS = ["direct", "dispatched", "unknown", "related", "overload"] as const;

/** How a file stands to a function. */
export type Kind = typeof KINDS[number];

/** A drawn function, and every file that has to do with it. */
export interface Case extends Place {
  files: Record<string, { kind: Kind; line: number }>;
}

/** Asks a project's oracle for both samples. */
export async function truthOf(project: Project): Promise<Record<string, Case[]>> {
  const paths = await sourceFiles(project);
  const census = await ORACLES[project.language](project, paths, drawIn(project));
  const compiled = new Set(census.compiled);
  const unread = [...paths.filter((path) => !compiled.has(path)), ...await scripts(project)]
    .flatMap((path) => wordsOf(path, Deno.readTextFileSync(join(project.path, path))));
  const mentions = [...census.mentions, ...unread.map((word) => ({ ...word, targets: [] }))];
  const cases = census.drawn.map((drawn) => caseOf(drawn, { ...census, mentions }));
  return Object.fromEntries(
    SAMPLES.map((sample, turn) => [sample, cases.filter((_, at) => at % SAMPLES.length === turn)]),
  );
}

function wordsOf(path: string, text: string): Place[] {
  return text.split("\n").flatMap((content, at) =>
    [...new Set(content.match(/[\w$]+/g))].map((name) => ({ path, line: at + 1, name }))
  );
}

function drawIn({ source, except }: Project): Draw {
  const lotOf = ({ path, line, name }: Place) =>
    createHash("sha256").update(`${SEED} ${path} ${line} ${name}`).digest("hex");
  return async (candidates, accepts) => {
    const shuffled = candidates.filter(({ path }) => source.test(path) && !except?.test(path))
      .map((candidate) => ({ candidate, lot: lotOf(candidate) }))
      .sort((a, b) => a.lot < b.lot ? -1 : 1);
    const drawn = [];
    for (const { candidate } of shuffled) {
      if (drawn.length === SAMPLES.length * SAMPLE_SIZE) break;
      if (await accepts?.(candidate) ?? true) drawn.push(candidate);
    }
    return drawn;
  };
}

/** Sorts the files that have to do with a function by the method's rules. */
function caseOf(drawn: Declared, { functions, mentions }: Omit<Census, "compiled">): Case {
  const { id, path, line, name, overrides, lineage = [], overloads = [] } = drawn;
  const names = new Set(functions.filter((other) => other.id === id).map((it) => it.name));
  const overriders = functions.filter((other) => other.overrides.includes(id));

  function kindOf(mention: Mention): Kind | undefined {
    const { targets, receiver, reaches, isIndirect } = mention;
    if (targets.includes(id)) return isIndirect ? "related" : "direct";
    if (!names.has(mention.name)) return undefined;
    if (targets.length === 0) return isIndirect ? "related" : "unknown";
    const bases = targets.filter((it) => overrides.includes(it) || reaches?.includes(id));
    const canReach = reaches?.includes(id) ?? (!receiver || lineage.includes(receiver));
    if (canReach && !isIndirect && bases.some((base) => !base.startsWith("library:"))) {
      return "dispatched";
    }
    if (bases.length > 0 || overriders.some((it) => targets.includes(it.id))) return "related";
    return overloads.some((it) => targets.includes(it)) ? "overload" : undefined;
  }

  const files: Case["files"] = {};
  const note = ({ path, line }: Place, kind?: Kind) => {
    const known = files[path];
    if (kind && (!known || KINDS.indexOf(kind) < KINDS.indexOf(known.kind))) {
      files[path] = { kind, line };
    }
  };
  for (const mention of mentions) note(mention, kindOf(mention));
  const overridden = functions.filter((other) => overrides.includes(other.id));
  for (const relative of [...overriders, ...overridden]) note(relative, "related");
  return { path, line, name, files };
}
