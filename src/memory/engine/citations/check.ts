import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { clip } from "../../../lib/text/phrases.ts";
import { type Citation, type CitationState, keyOf, labelOf } from "./citation.ts";
import { type Cited, Judge } from "./judge.ts";
import { type Memory, WORK_ORIGIN } from "../model.ts";
import { citationsOf } from "../records.ts";

/** A citation that is not fresh. `source` is a memory's id or a `path:line` of a document. */
export interface Finding extends Omit<Cited, "state"> {
  /** `elsewhere` means that its code is not checked out here, and so cannot be judged. */
  state: CitationState | "elsewhere";
  source: string;
  /** The start of the memory. */
  content?: string;
}

/** How many citations are in each state, and those that are not fresh. */
export interface CheckReport {
  counts: Record<CitationState, number> & { elsewhere?: number };
  findings: Finding[];
}

/** Judges every citation of the memories that briefs may use, but for those keyed in `elsewhere`. */
export async function checkMemories(
  { root, store }: EngineContext,
  elsewhere: string[] = [],
): Promise<CheckReport> {
  const judge = new Judge(root, { thorough: true });
  const away = new Set(elsewhere);
  const judged: Finding[] = [];
  for (const { seq, id, content, origin } of citingMemories(store)) {
    if (origin === WORK_ORIGIN) continue;
    for (const citation of citationsOf(store, seq)) {
      const cited = away.has(keyOf(citation))
        ? { cites: labelOf(citation), state: "elsewhere" as const }
        : (await judge.all([citation])).files[0]!;
      judged.push({ source: id, ...cited, content: clip(content, 100) });
    }
  }
  return reportOf(judged);
}

/** Sums up judged citations. */
export function reportOf(judged: Finding[]): CheckReport {
  const counts: CheckReport["counts"] = {
    fresh: 0,
    relocated: 0,
    stale: 0,
    missing: 0,
    refuted: 0,
  };
  for (const { state } of judged) counts[state] = (counts[state] ?? 0) + 1;
  return { counts, findings: judged.filter(({ state }) => state !== "fresh") };
}

/** The ids of those of some memories whose cited code has changed or gone. */
export async function staleAmong(root: string, memories: { id: string; citations: Citation[] }[]) {
  const judge = new Judge(root, { thorough: true });
  const stale: string[] = [];
  for (const inFile of Map.groupBy(memories, ({ citations }) => citations[0]?.path).values()) {
    for (const { id, citations } of inFile) if ((await judge.all(citations)).stale) stale.push(id);
  }
  return stale;
}

/** The usable memories that cite something, by file, so that each file is parsed once. */
export function citingMemories(store: Store): Memory[] {
  return store.all<Memory>(
    `SELECT memories.* FROM memories JOIN memory_citations ON memory = seq AND position = 0
     WHERE retired IS NULL AND trust != 'untrusted' ORDER BY path, seq`,
  );
}
