import { pathAndFolders } from "../../../lib/files.ts";
import { coveredBy } from "../../../lib/globs.ts";
import type { Store } from "../../../core/engine/store.ts";
import { blend, type Meaning } from "./blend.ts";
import { rank, type Ranking } from "./ranking.ts";
import { memoryAt } from "../records.ts";
import { frequencyIn, type Indexed, indexedAt, posting, postingsOf, totals } from "./term_index.ts";
import { topicTerms } from "./topic_terms.ts";

const MAX_TOPIC_TERMS = 48;
/** How much of a memory is read to tell how wide its subject is. */
const SUBJECT_CHARACTERS = 2000;
/** Rarity is reckoned as if there were this many more memories, since a few cannot show it. */
const IMAGINED_MEMORIES = 50;
/** Nobody asked for these memories, so a doubtful one costs more than it does in a search. */
const UNASKED_MARGIN = 0.05;
/**
 * How like a topic a memory must be that shares its words, and one that does not. The latter must
 * also be nearer than chance brings the nearest, which grows with each e-fold of memories.
 */
const LIKENESS = { withWords: 0.25, alone: 0.42, chance: 0.25, growth: 0.035 };
/** Owning one of these says nothing about which part of the project a task touches. */
export const BROAD_FOLDER = /^(?:src|lib|app|apps|packages|pkg|internal|source|tests?|docs?)?$/;

/** A file, folder or glob that some work touches. */
export interface CitedPathMatcher {
  /** The path, or the folder before a glob's first wildcard. */
  base: string;
  covers(path: string): boolean;
}

/** A memory, and a path at which something that it cites is. */
export interface CitedPath {
  seq: number;
  path: string;
  type?: string;
}

/**
 * The trusted memories that bear on some work, scored from 0 to 1 for sharing its subject, plus up
 * to 1 for citing one of its files. Unlike a search, this may well find nothing.
 */
export function relatedMemories(
  store: Store,
  text: string,
  matchers: CitedPathMatcher[],
  limit: number,
  moved: CitedPath[],
  meaning?: Meaning,
): Map<number, number> {
  const wanted = topicTerms(text).slice(0, MAX_TOPIC_TERMS);
  const related = bySubject(store, text, wanted, limit, meaning);
  for (const [seq, score] of byCitation(store, matchers, wanted, limit, moved)) {
    related.set(seq, (related.get(seq) ?? 0) + score);
  }
  return new Map([...related].sort((a, b) => b[1] - a[1] || b[0] - a[0]).slice(0, limit * 4 + 20));
}

/** Reads a path or a glob. */
export function citedPathMatcher(written: string): CitedPathMatcher {
  const pattern = written.replaceAll("\\", "/").replace(/^\.(?:\/|$)|\/+$/g, "");
  const wildcard = pattern.search(/[*?{]/);
  const end = wildcard < 0 ? undefined : Math.max(0, pattern.lastIndexOf("/", wildcard));
  return { base: pattern.slice(0, end), covers: coveredBy([pattern || "**"]) };
}

function bySubject(store: Store, text: string, wanted: string[], limit: number, meaning?: Meaning) {
  const accept = (value: number) => !posting.untrusted(value);
  const ranking = rank(store, text, { limit, wanted, accept });
  const worded = byWords(store, ranking, wanted);
  // A text of nothing but workaday words has no subject, however like a memory it sounds.
  if (!meaning || wanted.length === 0) return worded;
  const among = totals(store).memories;
  const unaided = Math.max(LIKENESS.alone, LIKENESS.chance + LIKENESS.growth * Math.log(among));
  const found = blend(ranking, meaning, { limit, accept, among, margin: UNASKED_MARGIN })
    .filter(({ seq, likeness }) =>
      worded.has(seq) ? (likeness ?? 1) >= LIKENESS.withWords : (likeness ?? 0) >= unaided
    );
  return new Map(found.map(({ seq, score }) => [seq, score / found[0]!.score]));
}

function byWords(store: Store, { matches: ranked }: Ranking, wanted: string[]) {
  const { memories } = totals(store);
  const rarities = new Map(wanted.map((term) => {
    const holders = Math.max(1, postingsOf(store, term, "once").length);
    return [term, Math.log((memories + IMAGINED_MEMORIES) / holders)];
  }));
  const weightOf = (terms: string[]) => terms.reduce((sum, term) => sum + rarities.get(term)!, 0);
  // The more memories there are, the likelier it is that one shares a few words by chance.
  const leastOverlap = Math.min(0.35, 0.15 + 0.03 * Math.log(memories));

  return new Map(
    ranked.filter(({ indexed }) => {
      const shared = sharedTerms(indexed, wanted);
      const { content } = memoryAt(store, indexed.seq)!;
      const shorter = Math.min(
        wanted.length,
        topicTerms(content.slice(0, SUBJECT_CHARACTERS)).length,
      );
      // One shared word is chance, unless it is all that one of them is about.
      if (shared.length < (shorter === 1 ? 1 : 2)) return false;
      return weightOf(shared) / weightOf(wanted) * wanted.length >= leastOverlap * shorter;
    }).map(({ indexed, score }) => [indexed.seq, score / ranked[0]!.score]),
  );
}

function byCitation(
  store: Store,
  matchers: CitedPathMatcher[],
  wanted: string[],
  limit: number,
  moved: CitedPath[],
) {
  const scores = new Map<number, number>();
  for (const { base, covers } of matchers) {
    for (const { seq, path, type } of [...citationsNear(store, base, limit * 20), ...moved]) {
      const isAbove = base.startsWith(`${path}/`);
      if (path !== base && !isAbove && !covers(path)) continue;
      const isBroad = BROAD_FOLDER.test(isAbove ? path : base);
      const sharesTerm = (indexed: Indexed) => sharedTerms(indexed, wanted).length > 0;
      if (isBroad && !indexedAt(store, [seq]).some(sharesTerm)) continue;
      // Records of work pile up on a busy file, and must not push out its rules.
      const score = type === "episode" ? 0.4 : path === base ? 1 : 0.5;
      scores.set(seq, Math.max(scores.get(seq) ?? 0, score));
    }
  }
  return scores;
}

function sharedTerms(indexed: Indexed, wanted: string[]): string[] {
  return wanted.filter((term) => frequencyIn(indexed, term) > 0);
}

/** The newest usable citations of a path, of what lies below it, and of the folders above it. */
function citationsNear(store: Store, base: string, limit: number) {
  return store.all<CitedPath>(
    `SELECT seq, path, type FROM memory_citations CROSS JOIN memories ON seq = memory
     WHERE (path IN (SELECT value FROM json_each(?)) OR (path > ? AND path < ?))
       AND retired IS NULL AND trust != 'untrusted'
     ORDER BY type = 'episode', seq DESC LIMIT ?`,
    JSON.stringify(pathAndFolders(base)),
    base && `${base}/`,
    // "0" is the character after "/".
    base ? `${base}0` : "\u{10ffff}",
    limit,
  );
}
