import type { EngineContext } from "../../../core/engine/context.ts";
import type { Ranking } from "./ranking.ts";

/** What having all of a question's words is worth, beside a likeness of 1. */
const WORDS_WEIGHT = 0.7;
/** Short memories and repeated words can score several times what a usual full match does. */
const STRONGEST = 1.5;
/** A memory with this much of a question's words answers it, whatever the model says. */
const MOST_WORDS = 0.6;
/** Under this, a memory that shares no word with a question is not worth showing. */
const LEAST_LIKENESS = 0.22;
/** Nor is it under this share of the nearest one's likeness. */
const LEAST_OF_BEST = 0.6;
/** A question's neighbourhood is the nearest twentieth of the memories, up to this many. */
const NEIGHBOURS = 100;
const KNOWN_WORDS_WEIGHT = 0.3;
/** What chance gives a question on another subject, with one memory and for each e-fold more. */
const CHANCE = { base: 0.42, growth: 0.07 };

/** How alike a question and the memories are, from about 0 for unrelated texts to 1. */
export interface Meaning {
  /** `undefined` if the memory has no vector. */
  to(seq: number): number | undefined;
  /** The nearest of those whose postings are accepted, best first. */
  nearest(most: number, accept: (value: number) => boolean): { seq: number; likeness: number }[];
}

/** A memory that words, meaning or both have found. */
export interface Blended {
  seq: number;
  score: number;
  likeness?: number;
}

/** Options of {@linkcode blend}. */
export interface BlendOptions {
  limit: number;
  accept: (value: number) => boolean;
  /** How many memories were searched. */
  among: number;
  /** How much surer than for a search it must be that the question is on a subject of theirs. */
  margin?: number;
}

/** A text's meaning, if the call has a model. Without one, none of that code is loaded. */
export async function meaningIfAny(
  context: EngineContext,
  text: string,
): Promise<{ meaning?: Meaning; note?: string }> {
  if (!context.embedder || text.trim() === "") return {};
  return await (await import("./meaning.ts")).meaningOf(context, text);
}

/**
 * Ranks memories by words and meaning together, best first. A question on none of their subjects
 * finds only those that have most of its words, and those that the model could not judge.
 */
export function blend(
  { matches, known }: Ranking,
  meaning: Meaning,
  { limit, accept, among, margin = 0 }: BlendOptions,
): Blended[] {
  const neighbours = Math.max(1, Math.min(NEIGHBOURS, Math.floor(among / 20)));
  const nearest = meaning.nearest(Math.max(neighbours, 2 * limit), accept);
  // One near memory may be a pun, such as a stepper motor and a quantity stepper. A question on a
  // subject of the project is also fairly near to others, and uses words that they use.
  const around = nearest.slice(0, neighbours);
  const best = nearest[0]?.likeness ?? 0;
  const evidence = best + KNOWN_WORDS_WEIGHT * known +
    around.reduce((sum, { likeness }) => sum + likeness / around.length, 0);
  const isOnSubject = evidence > CHANCE.base + CHANCE.growth * Math.log(among) + margin;

  const found = new Map<number, Blended>();
  for (const { seq, likeness } of isOnSubject ? nearest : []) {
    if (likeness < Math.max(LEAST_LIKENESS, LEAST_OF_BEST * best)) break;
    found.set(seq, { seq, score: likeness, likeness });
  }
  for (const { indexed: { seq }, strength, coverage } of matches) {
    const likeness = meaning.to(seq);
    if (!isOnSubject && likeness !== undefined && coverage < MOST_WORDS) continue;
    // Squared, since one word of several is mostly chance, and the model has counted it already.
    const score = Math.max(0, likeness ?? typicalLikeness(coverage)) +
      WORDS_WEIGHT * Math.min(strength, STRONGEST) ** 2;
    found.set(seq, { seq, score, likeness });
  }
  return [...found.values()].sort((a, b) => b.score - a.score || b.seq - a.seq);
}

/** Stands in for the likeness of a memory that has no vector. */
function typicalLikeness(coverage: number): number {
  return LEAST_LIKENESS + 0.4 * coverage;
}
