import { auditFeature } from "./audit/feature.ts";
import { checksFeature } from "./checks/feature.ts";
import { codeFeature } from "./code/feature.ts";
import { HEADINGS, type OperationGroup } from "./core/feature.ts";
import type { Operation } from "./core/operation.ts";
import { crewFeature } from "./crew/feature.ts";
import { deployFeature } from "./deploy/feature.ts";
import { embeddingsFeature } from "./embeddings/feature.ts";
import { harnessesFeature } from "./harnesses/feature.ts";
import { memoryFeature } from "./memory/feature.ts";
import { modelsFeature } from "./models/feature.ts";
import { runsFeature } from "./runs/feature.ts";
import { secretsFeature } from "./secrets/feature.ts";
import { setupFeature } from "./setup/feature.ts";
import { teamFeature } from "./team/feature.ts";

/** Every feature that has operations, in the order of the help. */
const FEATURES = [
  harnessesFeature,
  setupFeature,
  codeFeature,
  runsFeature,
  checksFeature,
  crewFeature,
  modelsFeature,
  memoryFeature,
  embeddingsFeature,
  secretsFeature,
  deployFeature,
  teamFeature,
  auditFeature,
];

const GROUPS = FEATURES.flatMap(({ groups }) => groups);

async function load(groups: OperationGroup[]): Promise<Operation[]> {
  return (await Promise.all(groups.map((group) => group.load()))).flatMap((m) => m.operations);
}

/** Every operation. */
export function allOperations(): Promise<Operation[]> {
  return load(GROUPS);
}

/** The operations that are MCP tools. */
export async function toolOperations(): Promise<Operation[]> {
  return (await load(GROUPS.filter((group) => group.hasTools))).filter(({ tool }) => tool);
}

/** The commands that start with a word. */
export async function commandsStartingWith(word: string): Promise<Operation[]> {
  const operations = await load(GROUPS.filter((group) => group.words?.includes(word)));
  return operations.filter(({ command }) => command?.split(" ")[0] === word);
}

/** The engine module that the commands starting with a word will call, if their feature says. */
export function engineOf(word: string): OperationGroup["engine"] {
  return GROUPS.find(({ words, engine }) => engine && words?.includes(word))?.engine;
}

/** Every command, under its heading in the help. */
export async function commandsByHeading(): Promise<Map<string, Operation[]>> {
  const sections = new Map<string, Operation[]>();
  for (const heading of HEADINGS) {
    const groups = FEATURES.flatMap((feature) => feature.heading === heading ? feature.groups : []);
    sections.set(heading, (await load(groups)).filter(({ command }) => command));
  }
  return sections;
}
