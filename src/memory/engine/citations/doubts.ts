import type { EngineContext } from "../../../core/engine/context.ts";
import { citationsOf } from "../records.ts";
import { citingMemories } from "./check.ts";
import { type Citation, keyOf } from "./citation.ts";
import { CitedFile, entryAt, readCitedFile } from "./cited_file.ts";
import { isUnreadable, supportIn } from "./judge.ts";

/** A citation that its file does not wholly bear out in this worktree. */
export interface Doubt {
  key: string;
  citation: Citation;
  /** As {@linkcode supportIn} gives it. */
  support: number;
}

/** The doubts about the memories that briefs may use. */
export async function doubts({ root, store }: EngineContext): Promise<Doubt[]> {
  const cited = citingMemories(store).flatMap(({ seq }) => citationsOf(store, seq));
  const found: Doubt[] = [];
  for (const [key, citation] of new Map(cited.map((citation) => [keyOf(citation), citation]))) {
    if (citation.kind === "path" && entryAt(root, citation.path)) continue;
    const support = await supportOf(() => readCitedFile(root, citation.path), citation);
    if (support < 2) found.push({ key, citation, support });
  }
  return found;
}

/** How well another version of a file bears out each of some citations of it. */
export async function supportInVersion(_: EngineContext, citations: Citation[], bytes: Uint8Array) {
  const source = new CitedFile(citations[0]!.path, bytes);
  const supports: number[] = [];
  for (const citation of citations) supports.push(await supportOf(() => source, citation));
  return supports;
}

async function supportOf(read: () => CitedFile | undefined, citation: Citation): Promise<number> {
  try {
    return await supportIn(read(), citation);
  } catch (error) {
    if (isUnreadable(error)) return 1;
    throw error;
  }
}
