import { keyOf } from "../index/term_keys.ts";
import { type Frame, isReport, readReport } from "./report.ts";
import { strongest, Words } from "./query_words.ts";
import { variantsOf } from "./variants.ts";

/** One thing to look for. */
export interface QueryTerm {
  text: string;
  /** 1 for a word of the query; less for one that says little or is only a guess. */
  weight: number;
  /** Whether a report's title has it. */
  inTitle?: boolean;
}

/** One way of writing a term of the query. */
export interface Spelling {
  text: string;
  key: number;
  /** The position of its term. */
  term: number;
  /** What an occurrence counts: 1 as the query has it, less for a variant. */
  share: number;
}

/** A query, taken apart. */
export interface Query {
  /** What says which kind of file is wanted: all of a request, or a report's title. */
  text: string;
  /** For a report: its stack frames, innermost first, and the lines that may be quoted from the project. */
  report?: { frames: Frame[]; quotable: string[] };
  terms: QueryTerm[];
  spellings: Spelling[];
  /** Positions in `terms` of the words that stand side by side. */
  pairs: [number, number][];
  /** The words that are written as code is: quoted, called, dotted, capitalised or compound, with their weights. */
  identifiers: Map<string, number>;
  /** Names that its plain words may spell: "make a safe file name" has `makefilename`. */
  guesses: string[];
  /** The words that may be paths or the ends of paths, as in a stack trace. */
  paths: { path: string; line?: number }[];
  /** Dotted names, which may be modules, each as a path. */
  modules: string[];
}

const MAX_FRAMES = 200;
const MAX_NAMES = 64;

const GUESSED_WORDS = 12;
const VARIANT_SHARE = 0.3;

const DOTTED = /(?<![\w./])[a-z_]\w*(?:(?:\.|::)\w+)+/g;
const PATH = /^(?:\.\/)?(.*?\w\.\w+)(?::(\d+))?[:\d.?]*$/;

/** Takes a query apart. */
export function parseQuery(text: string): Query {
  const report = isReport(text) ? readReport(text) : undefined;
  const lines = report?.lines ?? [{ text, zone: "title" }];
  const found = new Words(lines);
  const kept = strongest(found.terms, report !== undefined);
  const positions = new Map([...kept.keys()].map((term, at) => [term, at]));
  const terms = [...kept].map(([text, weight]): QueryTerm => (
    { text, weight, inTitle: report && found.titleTerms.has(text) }
  ));
  const said = lines.filter(({ zone }) => zone !== "trace").map(({ text }) => text).join("\n");
  return {
    text: lines[0]?.zone === "title" ? lines[0].text : text,
    report: report && {
      frames: report.frames.toSorted((a, b) => a.depth - b.depth).slice(0, MAX_FRAMES),
      quotable: lines.filter(({ zone }) => zone !== "trace" && zone !== "title").map(({ text }) =>
        text
      ),
    },
    terms,
    spellings: spellingsOf(terms),
    pairs: found.pairs.filter((pair) => pair.every((term) => positions.has(term)))
      .map(([first, second]) => [positions.get(first)!, positions.get(second)!]),
    identifiers: strongest(found.identifiers, report !== undefined),
    guesses: guessesFrom(found.plainWords.slice(0, GUESSED_WORDS)),
    paths: pathsIn(said),
    modules: [...new Set(said.match(DOTTED))].slice(0, MAX_NAMES)
      .map((name) => name.replace(/\.|::/g, "/")),
  };
}

/** Two neighbours joined, and three words joined of which the first may stand one word apart. */
function guessesFrom(words: string[]): string[] {
  const guesses = words.slice(1).flatMap((word, at) => {
    const pair = words[at] + word;
    return [pair, ...words.slice(Math.max(0, at - 2), at).map((first) => first + pair)];
  });
  return [...new Set(guesses)];
}

function spellingsOf(found: QueryTerm[]): Spelling[] {
  const spellings = new Map<string, Spelling>();
  const add = (text: string, term: number, share: number) => {
    if (!spellings.has(text)) spellings.set(text, { text, key: keyOf(text), term, share });
  };
  found.forEach(({ text }, term) => add(text, term, 1));
  found.forEach(({ text, weight }, term) => {
    if (weight >= 1) variantsOf(text).forEach((other) => add(other, term, VARIANT_SHARE));
  });
  return [...spellings.values()];
}

function pathsIn(text: string): Query["paths"] {
  return text.replaceAll("\\", "/").replace(/", line (?=\d)/g, ":").split(/[\s`'"(),;]+/)
    .flatMap((word) => {
      const [, path, line] = word.length < 500 && PATH.exec(word) || [];
      return path ? [{ path, line: Number(line) || undefined }] : [];
    }).slice(0, MAX_NAMES);
}
