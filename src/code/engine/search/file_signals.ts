import type { CodeIndex, IndexedFile } from "../index/code_index.ts";
import { FIELD, foldName, keyOf } from "../index/term_keys.ts";
import { type FilePurpose, priorsFor, purposesOf } from "./file_purposes.ts";
import { namedFiles, type PathMatch, pathMatcher } from "./path_matches.ts";
import type { Query } from "./query.ts";

/** The evidence that postings and paths give, without opening a file's terms. */
export interface FileSignals {
  /** BM25F over its text, the names it defines and its path. */
  text: number;
  /** How much of it is about the query, which BM25's saturation hides. */
  density: number;
  /** How much of the query it holds at all. */
  coverage: number;
  /** It defines an identifier of the query. */
  defines: number;
  /** Its path holds words of the query. */
  path: number;
  /** Its own name does, the more of the name the better. */
  fileName: number;
  /** More code is more often the code to change. */
  size: number;
  /** The query gives its path. */
  named: number;
}

/** A file that matches a query at all. */
export interface FileMatch {
  file: IndexedFile;
  purpose: FilePurpose;
  prior: number;
  signals: FileSignals;
  score: number;
  /** The line that the query gives with its path. */
  line?: number;
}

const SATURATION = 2;
const LENGTH_PENALTY = 0.5;
/** An occurrence in a defined name, and one in the path, count as this many in the text. */
const NAME_BOOST = 3;
const PATH_BOOST = 8;
/** Below 1, because a word can be rare in code merely by being English. */
const RARITY_POWER = 0.7;
/** What a word gains if the project names things after it, which makes it one of its concepts. */
const CONCEPT_BONUS = 0.4;
/** What defining a name counts if the query only spells it in plain words. */
const GUESS_SHARE = 0.4;
/** The sizes, in terms, of a small file and of an ordinary path. */
const SMALL_FILE = 500;
const ORDINARY_PATH = 8;

interface Occurrences {
  /** For each term of the query: how often it is in the text, then in defined names. */
  counts: number[];
  path?: PathMatch;
  defines: number;
}

/** Every file that holds a term of the query, and how much each term tells. */
export function matchFiles(
  index: CodeIndex,
  query: Query,
): { matches: FileMatch[]; worth: number[] } {
  const priors = priorsFor(query.text);
  const purposes = purposesOf(index);
  // Thousands of small fixtures must not decide what is rare or long, so they count for less.
  const voteOf = (file: IndexedFile) => priors[purposes.get(file)!] ** 2;
  let [population, totalTerms] = [0, 0];
  for (const file of index.files) {
    const vote = voteOf(file);
    population += vote;
    totalTerms += vote * file.terms;
  }
  const rarity = (holders: number) =>
    Math.log(1 + (Math.max(0, population - holders) + 0.5) / (holders + 0.5)) ** RARITY_POWER;

  const width = query.terms.length;
  const found = occurrencesOf(index, query, (files) => {
    const holders = files.reduce((sum, file) => sum + voteOf(file), 0);
    return rarity(holders) / Math.max(1, holders) ** 0.5;
  });
  const holders = new Float64Array(width * 3);
  for (const [file, { counts, path }] of found) {
    const vote = voteOf(file);
    for (let at = 0; at < 2 * width; at++) {
      if (counts[at]) holders[at]! += vote * Math.min(1, counts[at]!);
    }
    for (const { term, share } of path?.anywhere ?? []) holders[2 * width + term]! += vote * share;
  }
  const worth = query.terms.map(({ weight }, at) =>
    weight * rarity(holders[at]!) * (1 + CONCEPT_BONUS * Math.min(1, holders[width + at]!))
  );
  const pathWorth = query.terms.map(({ weight }, at) => weight * rarity(holders[2 * width + at]!));

  const named = namedFiles(index.files, query);
  const matches = [...found].map(([file, occurrences]): FileMatch => {
    const purpose = purposes.get(file)!;
    const mention = named.get(file);
    const prior = mention?.certainty === 1 ? 1 : priors[purpose];
    const signals = signalsOf(file, occurrences, worth, pathWorth, totalTerms / population || 1);
    signals.named = mention?.certainty ?? 0;
    return { file, purpose, prior, signals, score: 0, line: mention?.line };
  });
  return { matches, worth };
}

function occurrencesOf(
  index: CodeIndex,
  query: Query,
  worthOfDefining: (definers: IndexedFile[]) => number,
): Map<IndexedFile, Occurrences> {
  const width = query.terms.length;
  const found = new Map<IndexedFile, Occurrences>();
  // A typed array for each of thousands of files is slow to make.
  const zeros = Array<number>(2 * width).fill(0);
  const blank = () => ({ counts: zeros.slice(), path: undefined, defines: 0 });
  const entryOf = (file: IndexedFile) => found.getOrInsertComputed(file, blank);
  const keys = query.spellings.flatMap(({ key }) => [key | FIELD.text, key | FIELD.name]);
  index.visit(keys, (position, file, count) => {
    const { term, share } = query.spellings[position >> 1]!;
    entryOf(file).counts[(position & 1) * width + term]! += count * share;
  });
  const matchPath = pathMatcher(query);
  for (const file of index.files) {
    const path = matchPath(file.path);
    if (path) entryOf(file).path = path;
  }
  const names = [...query.identifiers, ...query.guesses];
  const definers = names.map((): IndexedFile[] => []);
  const nameKeys = names.map((name) => keyOf(foldName(name)) | FIELD.defines);
  index.visit(nameKeys, (at, file) => definers[at]!.push(file));
  definers.forEach((files, at) => {
    const worth = worthOfDefining(files) * (at < query.identifiers.length ? 1 : GUESS_SHARE);
    for (const file of files) entryOf(file).defines += worth;
  });
  return found;
}

function signalsOf(
  file: IndexedFile,
  { counts, path, defines }: Occurrences,
  worth: number[],
  pathWorth: number[],
  averageTerms: number,
): FileSignals {
  const size = sizeOf(file);
  const signals = {
    text: 0,
    density: 0,
    coverage: 0,
    defines,
    path: 0,
    fileName: 0,
    size,
    named: 0,
  };
  const length = 1 - LENGTH_PENALTY + LENGTH_PENALTY * file.terms / averageTerms;
  for (let at = 0; at < worth.length; at++) {
    const inPath = path?.anywhere.find(({ term }) => term === at)?.share ?? 0;
    const count = (counts[at]! + NAME_BOOST * counts[worth.length + at]!) / length +
      PATH_BOOST * inPath;
    if (count === 0) continue;
    signals.text += worth[at]! * count / (count + SATURATION);
    signals.density += worth[at]! *
      Math.log(1 + counts[at]! * SMALL_FILE / (file.terms + SMALL_FILE));
    signals.coverage += worth[at]! * Math.min(1, counts[at]! + inPath);
    if (inPath) signals.path += pathWorth[at]! * inPath / (1 + path!.length / ORDINARY_PATH);
  }
  for (const { term, share } of path?.inName ?? []) {
    signals.fileName += pathWorth[term]! * share * path!.inName.length / path!.nameLength;
  }
  return signals;
}

/** Comments do not count, and a long manual or table is no likelier the answer than a short one. */
function sizeOf({ language, terms, codeTerms }: IndexedFile): number {
  const counted = language ? codeTerms : Math.min(terms, 2 * SMALL_FILE);
  return Math.log(1 + counted / SMALL_FILE) * Math.sqrt(codeTerms / (terms + 1));
}
