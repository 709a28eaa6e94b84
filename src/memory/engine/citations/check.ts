import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { clip } from "../../../lib/text/phrases.ts";
import type { CitationState } from "./citation.ts";
import { type Cited, Judge } from "./judge.ts";
import type { Episode } from "../learning/episodes.ts";
import type { Memory } from "../model.ts";
import { citationsOf } from "../records.ts";
import { isSkill, trackRecordOf } from "../learning/track_record.ts";
import { totals } from "../search/term_index.ts";

/** A citation that is not fresh. `source` is a memory's id or a `path:line` of a document. */
export interface Finding extends Cited {
  source: string;
  /** The start of the memory. */
  content?: string;
}

/** How many citations are in each state, and those that are not fresh. */
export interface CheckReport {
  counts: Record<CitationState, number>;
  findings: Finding[];
}

/** What a release gate asks about memory. */
export type Health = Awaited<ReturnType<typeof health>>;

/** Judges every citation of the memories that briefs may use, and `withShared` of the team's. */
export async function checkMemories(
  { root, store }: EngineContext,
  { withShared = false } = {},
): Promise<CheckReport> {
  const judge = new Judge(root, { thorough: true });
  const judged: Finding[] = [];
  for (const { seq, id, content } of citingMemories(store, withShared)) {
    const { files } = await judge.all(citationsOf(store, seq));
    judged.push(...files.map((cited) => ({ source: id, ...cited, content: clip(content, 100) })));
  }
  return reportOf(judged);
}

/** Sums up judged citations. */
export function reportOf(judged: Finding[]): CheckReport {
  const counts = { fresh: 0, relocated: 0, stale: 0, missing: 0, refuted: 0 };
  for (const { state } of judged) counts[state]++;
  return { counts, findings: judged.filter(({ state }) => state !== "fresh") };
}

/** The ids of the memories whose cited code has changed or gone. */
export async function staleMemories(context: EngineContext, { withShared = false } = {}) {
  const { findings } = await checkMemories(context, { withShared });
  const doubted = findings.filter(({ state }) => state !== "relocated");
  return [...new Set(doubted.map(({ source }) => source))];
}

/** Counts stale memories, proven skills and episodes. */
export async function health(context: EngineContext) {
  const { store } = context;
  const tried = store.all<Memory>(
    "SELECT * FROM memories WHERE retired IS NULL AND seq IN (SELECT memory FROM memory_uses)",
  );
  const episodes = { verified: 0, unverified: 0, failed: 0 };
  const outcomes = store.all<Pick<Episode, "outcome">>("SELECT outcome FROM memory_episodes");
  for (const { outcome } of outcomes) episodes[outcome]++;
  return {
    memories: totals(store).memories,
    /** Trusted memories whose cited code has changed or gone. */
    stale: (await staleMemories(context)).length,
    provenSkills:
      tried.filter((m) => isSkill(m) && trackRecordOf(store, m).class === "proven").length,
    episodes,
  };
}

/** Grouped by file, so that each is read and parsed once however many cite it. */
function citingMemories(store: Store, withShared: boolean): Memory[] {
  return store.all<Memory>(
    `SELECT memories.* FROM memories JOIN memory_citations ON memory = seq AND position = 0
     WHERE retired IS NULL AND (trust != 'untrusted' OR shared AND ?) ORDER BY path, seq`,
    Number(withShared),
  );
}
