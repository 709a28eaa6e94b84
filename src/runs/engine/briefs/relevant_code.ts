import { existingIndex, rankFiles } from "../../../code/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { realPathWithin } from "../../../lib/files.ts";
import { coveredBy } from "../../../lib/globs.ts";

const CANDIDATES = 15;
const MAX_FILES = 5;

/**
 * The files and symbols that best match a task, its own first, if the project has been indexed. A claim must be
 * quick, so the index is taken as it is, and line numbers, which may have moved, are left out.
 */
export function relevantCode(
  context: EngineContext,
  about: string,
  owns: string[],
): string[] {
  const index = existingIndex(context);
  if (!index) return [];
  const isOwned = coveredBy(owns);
  return rankFiles(context, index, about, CANDIDATES)
    .sort((a, b) => Number(isOwned(b.path)) - Number(isOwned(a.path))).slice(0, MAX_FILES)
    .filter(({ path }) => realPathWithin(context.root, path))
    .map(({ path, symbols }) =>
      symbols.length > 0 ? `${path}: ${symbols.map(({ name }) => name).join(", ")}` : path
    );
}
