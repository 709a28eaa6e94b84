import type { Project } from "../../core/project/project.ts";
import type { Doubt } from "../engine/citations/doubts.ts";
import type { Whereabouts } from "../engine/tidy.ts";
import { hiddenPaths } from "./hidden_paths.ts";
import { OtherCheckouts } from "./other_checkouts.ts";

/** Looks in the project's other checkouts for the cited code that this one lacks. All share memory. */
export async function whereabouts(project: Project): Promise<Whereabouts> {
  const { root, git, engine } = project;
  const found: Whereabouts = { alive: [], elsewhere: [] };
  const doubts = git ? await engine.memory.doubts() : [];
  if (doubts.length === 0) return found;
  const [isHidden, others] = await Promise.all([
    hiddenPaths(root),
    OtherCheckouts.of(root, git!.top),
  ]);
  for (const [path, ofFile] of Map.groupBy(doubts, ({ citation }) => citation.path)) {
    const there = isHidden(path)
      ? ofFile.map(() => Infinity)
      : await bestSupport(project, ofFile, others.versions(path));
    const better = ofFile.some(({ support }, at) => there[at]! > support) && !isHidden(path);
    // Code that this branch had, and then changed or removed, is its own to answer for.
    const before = better ? await bestSupport(project, ofFile, others.pastVersions(path)) : [];
    for (const [at, { key, support }] of ofFile.entries()) {
      if (there[at]! > 0) found.alive.push(key);
      if (there[at]! > Math.max(support, before[at] ?? 0)) found.elsewhere.push(key);
    }
  }
  return found;
}

async function bestSupport(
  { engine }: Project,
  doubts: Doubt[],
  versions: AsyncIterable<Uint8Array>,
): Promise<number[]> {
  const citations = doubts.map(({ citation }) => citation);
  // Files of secrets are cited by path alone, and their bytes have no business in the engine.
  const needsBytes = citations.some(({ kind }) => kind !== "path");
  let best = doubts.map(() => 0);
  for await (const bytes of versions) {
    const given = needsBytes ? bytes : new Uint8Array();
    const supports = await engine.memory.supportInVersion(citations, given);
    best = best.map((support, at) => Math.max(support, supports[at]!));
    if (best.every((support) => support === 2)) break;
  }
  return best;
}
