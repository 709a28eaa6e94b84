import type { CodeIndex, IndexedFile } from "../index/code_index.ts";
import { FIELD, foldName, keyOf } from "../index/term_keys.ts";
import { priorsFor, purposesOf } from "./file_purposes.ts";
import { namedFiles } from "./named_files.ts";
import { type PathMatch, pathMatcher } from "./path_matches.ts";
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
  /** The query gives its path or its module's name. */
  named: number;
  /** A stack trace leads through it. */
  frame: number;
  /** BM25F of a report's title alone. */
  title: number;
}

/**
 * The files that match a query at all. There may be tens of thousands, so what is known of them is
 * kept in columns, in the order of `files`.
 */
export interface FileMatches {
  files: IndexedFile[];
  /** The factor that each file's purpose gives its score. */
  priors: Float64Array;
  signals: Record<keyof FileSignals, Float64Array>;
  /** The lines that the query gives with their paths. */
  lines: Map<IndexedFile, { line?: number }>;
  /** How much each term of the query tells. */
  worth: number[];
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

/** Megabytes of fresh arrays for each query would keep the garbage collector busy. */
let spareCounts = new Float64Array(1024);

/** What a query finds in each file, a row a file. */
class Occurrences {
  readonly files: IndexedFile[] = [];
  readonly paths: (PathMatch | undefined)[] = [];
  readonly defines: number[] = [];
  /** In each row, for each term: how often it is in the text, then in defined names. */
  counts = spareCounts;
  readonly #rows: Int32Array;

  constructor(index: CodeIndex, readonly width: number) {
    this.#rows = new Int32Array(index.files.length).fill(-1);
  }

  /** A file's row, which is added if need be. */
  rowOf(file: IndexedFile): number {
    const known = this.#rows[file.position]!;
    if (known >= 0) return known;
    this.paths.push(undefined);
    this.defines.push(0);
    const needed = this.files.push(file) * 2 * this.width;
    if (needed > this.counts.length) {
      const { counts } = this;
      (this.counts = spareCounts = new Float64Array(2 * needed)).set(counts);
    }
    this.counts.fill(0, needed - 2 * this.width, needed);
    return this.#rows[file.position] = this.files.length - 1;
  }
}

/** Every file that holds a term of the query, with its evidence. */
export function matchFiles(index: CodeIndex, query: Query): FileMatches {
  const byPurpose = priorsFor(query.text, query.report !== undefined);
  const purposes = purposesOf(index);
  // Thousands of small fixtures must not decide what is rare or long, so they count for less.
  const votes = new Float64Array(index.files.length);
  let [population, totalTerms] = [0, 0];
  for (let at = 0; at < votes.length; at++) {
    const prior = byPurpose[purposes[at]!];
    population += votes[at] = prior * prior;
    totalTerms += votes[at]! * index.files[at]!.terms;
  }
  const rarity = (holders: number) =>
    Math.log(1 + (Math.max(0, population - holders) + 0.5) / (holders + 0.5)) ** RARITY_POWER;

  const width = query.terms.length;
  const found = occurrencesOf(index, query, (files) => {
    const holders = files.reduce((sum, file) => sum + votes[file.position]!, 0);
    return rarity(holders) / Math.max(1, holders) ** 0.5;
  });
  const named = namedFiles(index, query);
  for (const file of named.keys()) found.rowOf(file);
  const { files, counts, paths } = found;
  const holders = new Float64Array(width * 3);
  for (let row = 0; row < files.length; row++) {
    const vote = votes[files[row]!.position]!;
    for (let at = 0; at < 2 * width; at++) {
      const count = counts[row * 2 * width + at]!;
      if (count) holders[at]! += vote * Math.min(1, count);
    }
    if (!paths[row]) continue;
    for (const { term, share } of paths[row]!.anywhere) holders[2 * width + term]! += vote * share;
  }
  const worth = query.terms.map(({ weight }, at) =>
    weight * rarity(holders[at]!) * (1 + CONCEPT_BONUS * Math.min(1, holders[width + at]!))
  );
  const pathWorth = query.terms.map(({ weight }, at) => weight * rarity(holders[2 * width + at]!));

  const signals = signalsOf(found, query, worth, pathWorth, totalTerms / population || 1);
  const priors = new Float64Array(files.length);
  files.forEach((file, row) => {
    const naming = named.get(file);
    if (naming) {
      signals.named[row] = naming.named;
      signals.frame[row] = naming.frame;
    }
    // A report also names the script that shows the fault.
    priors[row] = naming?.named === 1 && !query.report ? 1 : byPurpose[purposes[file.position]!];
  });
  return { files, priors, signals, lines: named, worth };
}

function occurrencesOf(
  index: CodeIndex,
  query: Query,
  worthOfDefining: (definers: IndexedFile[]) => number,
): Occurrences {
  const width = query.terms.length;
  const found = new Occurrences(index, width);
  const keys = query.spellings.flatMap(({ key }) => [key | FIELD.text, key | FIELD.name]);
  index.visit(keys, (position, file, count) => {
    const { term, share } = query.spellings[position >> 1]!;
    const at = (2 * found.rowOf(file) + (position & 1)) * width + term;
    found.counts[at]! += count * share;
  });
  const matchPath = pathMatcher(query);
  for (const file of index.files) {
    const path = matchPath(file.path);
    if (path) found.paths[found.rowOf(file)] = path;
  }
  const names = [...query.identifiers.keys(), ...query.guesses];
  const definers = names.map((): IndexedFile[] => []);
  const nameKeys = names.map((name) => keyOf(foldName(name)) | FIELD.defines);
  index.visit(nameKeys, (at, file) => definers[at]!.push(file));
  definers.forEach((files, at) => {
    const worth = worthOfDefining(files) * (query.identifiers.get(names[at]!) ?? GUESS_SHARE);
    for (const file of files) found.defines[found.rowOf(file)]! += worth;
  });
  return found;
}

function signalsOf(
  { files, counts, paths, defines, width }: Occurrences,
  { terms }: Query,
  worth: number[],
  pathWorth: number[],
  averageTerms: number,
): FileMatches["signals"] {
  const column = () => new Float64Array(files.length);
  const signals = {
    text: column(),
    density: column(),
    coverage: column(),
    defines: new Float64Array(defines),
    path: column(),
    fileName: column(),
    size: column(),
    named: column(),
    frame: column(),
    title: column(),
  };
  for (let row = 0; row < files.length; row++) {
    const file = files[row]!;
    const path = paths[row];
    signals.size[row] = sizeOf(file);
    const length = 1 - LENGTH_PENALTY + LENGTH_PENALTY * file.terms / averageTerms;
    for (let at = 0; at < width; at++) {
      const inPath = path ? shareOf(path, at) : 0;
      const inText = counts[2 * row * width + at]!;
      const count = (inText + NAME_BOOST * counts[(2 * row + 1) * width + at]!) / length +
        PATH_BOOST * inPath;
      if (count === 0) continue;
      const match = worth[at]! * count / (count + SATURATION);
      signals.text[row]! += match;
      if (terms[at]!.inTitle) signals.title[row]! += match;
      signals.density[row]! += worth[at]! *
        Math.log(1 + inText * SMALL_FILE / (file.terms + SMALL_FILE));
      signals.coverage[row]! += worth[at]! * Math.min(1, inText + inPath);
      if (inPath) {
        signals.path[row]! += pathWorth[at]! * inPath / (1 + path!.length / ORDINARY_PATH);
      }
    }
    if (!path) continue;
    for (const { term, share } of path.inName) {
      signals.fileName[row]! += pathWorth[term]! * share * path.inName.length / path.nameLength;
    }
  }
  return signals;
}

function shareOf({ anywhere }: PathMatch, wanted: number): number {
  return anywhere.find(({ term }) => term === wanted)?.share ?? 0;
}

/** Comments do not count, and a long manual or table is no likelier the answer than a short one. */
function sizeOf({ language, terms, codeTerms }: IndexedFile): number {
  const counted = language ? codeTerms : Math.min(terms, 2 * SMALL_FILE);
  return Math.log(1 + counted / SMALL_FILE) * Math.sqrt(codeTerms / (terms + 1));
}
