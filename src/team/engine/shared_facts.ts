import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import { clip } from "../../lib/text/phrases.ts";
import { episodeOf, isSkill, type Memory, trackRecordOf } from "../../memory/engine/mod.ts";
import { type Facts, MAX_CASE_FILES, MAX_CASE_QUERY, type RetrievalCase } from "./item.ts";

/** How a skill or an episode has fared in this project. */
export function ownFacts(store: Store, memory: Memory): Facts | undefined {
  if (isSkill(memory)) {
    return trackRecordOf(store, memory).class === "proven" ? { proven: true } : undefined;
  }
  const episode = episodeOf(store, memory.seq);
  if (!episode) return undefined;
  const { goal, outcome, files } = episode;
  const isCase = outcome === "verified" && files.length > 0 && files.length <= MAX_CASE_FILES;
  return isCase
    ? { outcome, case: { query: clip(goal, MAX_CASE_QUERY), gold: files } }
    : { outcome };
}

/** What came with another member's memory. */
export function receivedFacts(store: Store, { seq }: Memory): Facts | undefined {
  const row = store.get<{ facts: string }>("SELECT facts FROM shared_facts WHERE memory = ?", seq);
  return row && JSON.parse(row.facts);
}

/** Keeps what came with another member's memory. */
export function saveFacts(store: Store, { seq }: Memory, facts?: Facts): void {
  if (!facts) return void store.run("DELETE FROM shared_facts WHERE memory = ?", seq);
  store.run("INSERT OR REPLACE INTO shared_facts VALUES (?, ?)", seq, JSON.stringify(facts));
}

/** The retrieval cases of this project's verified runs, and of those that the team shared. */
export function retrievalCases({ store }: EngineContext): RetrievalCase[] {
  return store.read(() =>
    store.all<Memory>("SELECT * FROM memories WHERE type = 'episode' AND retired IS NULL")
      .flatMap((memory) => (ownFacts(store, memory) ?? receivedFacts(store, memory))?.case ?? [])
  );
}
