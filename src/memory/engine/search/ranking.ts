import type { Store } from "../../../core/engine/store.ts";
import { queryTerms, terms } from "../../../lib/text/analyser.ts";
import { frequencyIn, type Indexed, indexedAt, posting, postingsOf, totals } from "./term_index.ts";

const SATURATION = 1.2;
const LENGTH_BIAS = 0.9;
/** Above BM25's 1, since one rare word says more of a short note than several common ones. */
const RARITY_POWER = 1.5;
/** What a longer word is worth that only starts with a term: "authentication" for "auth". */
const PREFIX_WEIGHT = 0.4;
const SHORTEST_PREFIX = 3;
/** Longer words are looked for only when fewer memories than this have the term itself. */
const FEW_HOLDERS = 10;
/** The index says only that a term is repeated, so the estimate takes it to occur this often. */
const TYPICAL_REPEATS = 3;
/** What two words of the query are worth for standing together in a memory as well. */
const PAIR_WEIGHT = 0.3;
const MAX_PAIRS = 200;
/** How many more memories than were asked for get an exact score. */
const SHORTLIST_MARGIN = 20;

/** Options of {@linkcode rank}. */
export interface RankOptions {
  limit: number;
  /** Which postings may answer. */
  accept?: (value: number) => boolean;
  /** The terms to look for, if not all those of the query. */
  wanted?: string[];
}

/** What the words of a query found. Shares of a query go by how rare each of its words is. */
export interface Ranking {
  matches: {
    indexed: Indexed;
    score: number;
    /** The score, as a share of what a memory of usual length with every word would get. */
    strength: number;
    /** The share of the query that the memory holds. */
    coverage: number;
  }[];
  /** The share of the query that any memory holds. */
  known: number;
}

/** A term of the query, with what it is worth in this store. */
interface Weighted {
  term: string;
  weight: number;
  /** What a longer word that starts with it is worth. */
  prefixWeight: number;
  /** How much of the query it is, also if no memory has it. */
  share: number;
}

/**
 * Ranks memories by BM25, plus a little for words that stand together as in the query. Posting
 * lists give a close estimate for all matches, and the best of those are scored from their text.
 * Returns somewhat more than `limit`, best first, so that the caller can settle near ties.
 */
export function rank(
  store: Store,
  query: string,
  { limit, accept = () => true, wanted = queryTerms(query) }: RankOptions,
): Ranking {
  const all = totals(store);
  if (all.memories === 0) return { matches: [], known: 0 };
  const averageLength = all.terms / all.memories;
  const saturate = (frequency: number, length: number) =>
    frequency * (SATURATION + 1) /
    (frequency + SATURATION * (1 - LENGTH_BIAS + LENGTH_BIAS * length / averageLength));

  const rarity = (holders: number) =>
    Math.log(1 + (all.memories - holders + 0.5) / (holders + 0.5)) ** RARITY_POWER;

  const estimates = new Map<number, number>();
  const credit = (value: number, weight: number, frequency: number) => {
    if (!accept(value)) return;
    const gain = weight * saturate(frequency, posting.length(value));
    estimates.set(value, (estimates.get(value) ?? 0) + gain);
  };
  let [whole, known] = [0, 0];
  const weighted = wanted.map((term): Weighted => {
    const holders = postingsOf(store, term, "once");
    const weight = holders.length > 0 ? rarity(holders.length) : 0;
    const repeaters = holders.length > 0 ? postingsOf(store, term, "again") : [];
    // Both lists ascend, and the second is part of the first.
    let next = 0;
    for (const value of holders) {
      const repeats = repeaters[next] === value;
      if (repeats) next++;
      credit(value, weight, repeats ? TYPICAL_REPEATS : 1);
    }
    const widen = holders.length < FEW_HOLDERS && term.length >= SHORTEST_PREFIX;
    const longer = widen ? postingsOf(store, term, "prefix") : [];
    const prefixWeight = widen ? PREFIX_WEIGHT * rarity(longer.length) : 0;
    for (const value of longer) if (!holders.includes(value)) credit(value, prefixWeight, 1);
    const share = rarity(holders.length || longer.length || 1);
    whole += share;
    if (holders.length + longer.length > 0) known += share;
    return { term, weight, prefixWeight, share };
  });

  const pairs = weightedPairs(terms(query), weighted);
  const best = shortlist(estimates, limit + SHORTLIST_MARGIN).map(posting.seq);
  const matches = indexedAt(store, best).map((indexed) => {
    let [score, held] = [0, 0];
    for (const { term, weight, prefixWeight, share } of weighted) {
      const frequency = frequencyIn(indexed, term);
      if (frequency > 0) score += weight * saturate(frequency, indexed.size);
      else if (prefixWeight > 0 && indexed.terms.includes(` ${term}`)) {
        score += prefixWeight * saturate(1, indexed.size);
      } else continue;
      held += share;
    }
    for (const [pair, worth] of pairs) if (indexed.terms.includes(pair)) score += worth;
    return { indexed, score, strength: score / whole, coverage: held / whole };
  }).sort((a, b) => b.score - a.score || b.indexed.seq - a.indexed.seq);
  return { matches, known: known && known / whole };
}

/** The postings with the highest estimates, the newer of equals first. */
function shortlist(estimates: Map<number, number>, size: number): number[] {
  let best: [value: number, estimate: number][] = [];
  let floor = 0;
  const trim = () => best = best.sort((a, b) => b[1] - a[1] || b[0] - a[0]).slice(0, size);
  estimates.forEach((estimate, value) => {
    if (estimate < floor) return;
    if (best.push([value, estimate]) === size * 4) floor = trim().at(-1)![1];
  });
  return trim().map(([value]) => value);
}

/** Each two neighbouring words of the query, spaced as in the index, and what they are worth. */
function weightedPairs(sequence: string[], weighted: Weighted[]): Map<string, number> {
  const weights = new Map(weighted.map(({ term, weight }) => [term, weight]));
  return new Map(
    sequence.slice(1, MAX_PAIRS + 1).map((second, at) => {
      const first = sequence[at]!;
      // A stop word weighs nothing alone, yet "before deploy" should prefer itself to "after deploy".
      const worth = ((weights.get(first) ?? 0) + (weights.get(second) ?? 0)) / 2;
      return [` ${first} ${second} `, PAIR_WEIGHT * worth];
    }),
  );
}
