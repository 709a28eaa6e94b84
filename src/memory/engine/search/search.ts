import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { DAY_MS } from "../../../lib/time.ts";
import { Judge } from "../citations/judge.ts";
import { blend, type Blended, meaningIfAny } from "./blend.ts";
import { type Hit, toHit } from "./hits.ts";
import type { Memory, MemoryType } from "../model.ts";
import { rank } from "./ranking.ts";
import { ensureIndex, memoryAt } from "../records.ts";
import { indexedAt, posting, totals } from "./term_index.ts";

/** Small enough to decide only between memories that answer about equally well. */
const RECENCY_BONUS = 0.04;
const RECENCY_HALF_LIFE_MS = 30 * DAY_MS;
const STALE_FACTOR = 0.6;

/** The memories that best answer a query. A stale one ranks lower and says what changed. */
export async function search(
  context: EngineContext,
  { query, limit, type }: { query: string; limit: number; type?: MemoryType },
): Promise<{ total: number; searched: number; results: Hit[]; note?: string }> {
  const { root, store } = context;
  ensureIndex(store);
  const { meaning, note } = await meaningIfAny(context, query);
  const accept = (value: number) => !type || posting.type(value) === type;
  const { candidates, searched } = store.read(() => {
    const searched = totals(store, type).memories;
    const ranking = rank(store, query, { limit, accept });
    const found = meaning
      ? withIndexed(store, blend(ranking, meaning, { limit, accept, among: searched }))
      : ranking.matches;
    const candidates = found.map(({ indexed, score }) => ({
      seq: indexed.seq,
      score: score * (1 + RECENCY_BONUS * recency(indexed.updatedAt)),
    })).sort((a, b) => b.score - a.score);
    return { candidates, searched };
  });

  const judge = new Judge(root);
  const results: (Hit & { score: number })[] = [];
  for (const { seq, score } of candidates) {
    // Judging only lowers a score, so the rest need not be read once they cannot get in.
    if (score <= (results[limit - 1]?.score ?? 0)) break;
    const memory = memoryAt(store, seq);
    if (!memory) continue;
    const hit = await toHit(store, judge, memory);
    const final = hit.stale ? score * STALE_FACTOR : score;
    const place = results.findLastIndex((other) => other.score >= final) + 1;
    results.splice(place, 0, { ...hit, score: final });
  }
  const shown = results.slice(0, limit)
    .map((hit) => ({ ...hit, score: Number(hit.score.toPrecision(3)) }));
  return { total: shown.length, searched, results: shown, ...note && { note } };
}

/** Makes the vectors that memories lack. Returns how many memories there are, if there is a model. */
export async function makeVectors(context: EngineContext): Promise<number | undefined> {
  ensureIndex(context.store);
  return await (await import("./meaning.ts")).makeAllVectors(context);
}

/** The newest memories, or the newest retired ones. `total` counts all that fit the filter. */
export async function list(
  { root, store }: EngineContext,
  filter: { limit: number; type?: MemoryType; retired?: boolean; untrusted?: boolean },
): Promise<{ total: number; results: Hit[] }> {
  const from = `FROM memories WHERE type = coalesce(?, type) AND (retired IS NOT NULL) = ?
    AND (trust = 'untrusted' OR NOT ?)`;
  const values = [filter.type ?? null, filter.retired ? 1 : 0, filter.untrusted ? 1 : 0];
  const { total } = store.get<{ total: number }>(`SELECT count(*) AS total ${from}`, ...values)!;
  const newest = `SELECT * ${from} ORDER BY updated_at DESC, seq DESC LIMIT ?`;
  const judge = new Judge(root);
  const results: Hit[] = [];
  for (const memory of store.all<Memory>(newest, ...values, filter.limit)) {
    results.push(await toHit(store, judge, memory));
  }
  return { total, results };
}

function withIndexed(store: Store, found: Blended[]) {
  const scores = new Map(found.map(({ seq, score }) => [seq, score]));
  return indexedAt(store, [...scores.keys()])
    .map((indexed) => ({ indexed, score: scores.get(indexed.seq)! }));
}

function recency(updatedAt: number): number {
  return 0.5 ** (Math.max(0, Date.now() - updatedAt) / RECENCY_HALF_LIFE_MS);
}
