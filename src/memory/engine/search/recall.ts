import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { Judge } from "../citations/judge.ts";
import type { MemoryType } from "../model.ts";
import { citationsOf, ensureIndex, memoryAt } from "../records.ts";
import { meaningIfAny } from "./blend.ts";
import { citedPathMatcher, relatedMemories } from "./related.ts";
import { renamedCitations } from "../citations/renamed.ts";
import { isSkill, trackRecordOf } from "../learning/track_record.ts";
import { totals } from "./term_index.ts";
import { topicTerms } from "./topic_terms.ts";

const MAX_PATHS = 100;
const USABLE = "retired IS NULL AND trust != 'untrusted'";

/** A memory as a brief or a hook shows it. */
export interface Recalled {
  id: string;
  type: string;
  content: string;
  stale: boolean;
  /** Whether it is offered as something to avoid. */
  avoid?: boolean;
}

/** What some work is about. `paths` are files, folders or globs. */
export interface Topic {
  text: string;
  paths: string[];
  /** The ids of memories that the caller has already. They may still be returned. */
  known?: string[];
}

/** Trusted memories, lessons and episodes that bear on a topic. With no topic, the top ones. */
export async function recallFor(
  context: EngineContext,
  { text, paths, known = [] }: Topic,
  limit: number,
): Promise<Recalled[]> {
  const { root, store } = context;
  if (limit < 1 || totals(store).memories === 0) return [];
  ensureIndex(store);
  const matchers = paths.slice(0, MAX_PATHS).map(citedPathMatcher);
  const judge = new Judge(root);
  const moved = await renamedCitations(store, judge, matchers);
  // Loading a model takes a second, and an endpoint is paid for each question.
  const mayFind = context.embedder && topicTerms(text).length > 0 && hasOthers(store, known);
  const { meaning } = await meaningIfAny(context, mayFind ? text : "");
  const candidates = store.read(() => {
    const relevance = text.trim() === "" && paths.length === 0
      ? topMemories(store, limit)
      : relatedMemories(store, text, matchers, limit, moved, meaning);
    return [...relevance].flatMap(([seq, score]) => {
      const memory = memoryAt(store, seq);
      if (!memory) return [];
      const trackRecord = trackRecordOf(store, memory);
      if (!trackRecord.inBriefs) return [];
      const earned = isSkill(memory) && trackRecord.class === "proven" ? 1.5 : 1;
      const weight = { invariant: 1.5, episode: 0.6 }[memory.type as string] ?? earned;
      const avoid = trackRecord.class === "anti-pattern";
      return { memory, avoid, score: score * weight, citations: citationsOf(store, seq) };
    }).sort((a, b) => b.score - a.score || b.memory.seq - a.memory.seq);
  });

  const fresh: Recalled[] = [];
  const doubtful: Recalled[] = [];
  for (const { memory, avoid, citations } of candidates.slice(0, limit * 2)) {
    const { id, type, content } = memory;
    if (fresh.length === limit) break;
    const { stale } = await judge.all(citations);
    (stale ? doubtful : fresh).push({ id, type, content, stale, ...avoid && { avoid } });
  }
  return [...fresh, ...doubtful].slice(0, limit);
}

function hasOthers(store: Store, known: string[]): boolean {
  return store.get(
    `SELECT 1 FROM memories WHERE ${USABLE} AND id NOT IN (SELECT value FROM json_each(?)) LIMIT 1`,
    JSON.stringify(known),
  ) !== undefined;
}

/** Invariants, then what tasks were verified with, then the newest decisions and advice. */
function topMemories(store: Store, limit: number): Map<number, number> {
  const newest = (type: MemoryType) =>
    store.all<{ seq: number }>(
      `SELECT seq FROM memories WHERE type = ? AND ${USABLE} ORDER BY seq DESC LIMIT ?`,
      type,
      limit * 2,
    );
  const verified = store.all<{ seq: number }>(
    `SELECT seq FROM memory_uses CROSS JOIN memories ON seq = memory
     WHERE ${USABLE} AND outcome = 'verified' AND type IN ('lesson', 'pattern')
     GROUP BY seq HAVING count(DISTINCT run) > 1 ORDER BY max(at) DESC LIMIT ?`,
    limit * 2,
  );
  const tiers = [
    [...newest("decision"), ...newest("lesson"), ...newest("pattern")],
    verified,
    newest("invariant"),
  ];
  return new Map(tiers.flatMap((tier, at) => tier.map(({ seq }) => [seq, at + 1] as const)));
}
