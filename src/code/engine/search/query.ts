import { identifierWords, queryTerms, terms } from "../../../lib/text/analyser.ts";
import { keyOf } from "../index/term_keys.ts";
import { variantsOf } from "./variants.ts";

/** One thing to look for. */
export interface QueryTerm {
  text: string;
  /** 1 for a word of the query; less for one that says little or is only a guess. */
  weight: number;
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
  text: string;
  terms: QueryTerm[];
  spellings: Spelling[];
  /** Positions in `terms` of the words that stand side by side. */
  pairs: [number, number][];
  /** The words that are written as code is: quoted, called, dotted, capitalised or compound. */
  identifiers: string[];
  /** Names that its plain words may spell: "make a safe file name" has `makefilename`. */
  guesses: string[];
  /** The words that may be paths or the ends of paths, as in a stack trace. */
  paths: { path: string; line?: number }[];
}

/** A pasted log has thousands, and the first ones say what it is about. */
const MAX_TERMS = 64;

/** These say what to do with code and not which code, so they count for little. */
const TASK_WORDS = new Set(terms(
  "add allow avoid bug change correct correctly don ensure fix handle implement improve incorrect " +
    "instead issue make new not only properly reduce refactor remove support update use work " +
    "doesn isn t s no code find show explain",
));
const TASK_WORD_WEIGHT = 0.3;
const JOINED_WEIGHT = 0.5;
const GUESSED_WORDS = 12;
const VARIANT_SHARE = 0.3;

const WORD = /[\p{L}\p{M}\p{N}_]+/gu;
const PATH = /^(?:\.\/)?(.*?\w\.\w+)(?::(\d+))?[:\d.?]*$/;

/** Takes a query apart. */
export function parseQuery(text: string): Query {
  const meaningful = new Set(queryTerms(text));
  const found: QueryTerm[] = [];
  const add = (text: string, weight: number) => {
    const at = found.findIndex((known) => known.text === text);
    if (at < 0) return found.push({ text, weight }) - 1;
    found[at]!.weight = Math.max(found[at]!.weight, weight);
    return at;
  };
  const pairs: Query["pairs"] = [];
  const identifiers = new Set<string>();
  const plainWords: string[] = [];
  let previousTerm: number | undefined;
  let previousWord: string | undefined;

  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (found.length >= MAX_TERMS) break;
    const compound = isCompound(word);
    const asCode = compound || isMarkedAsCode(text, index, word);
    if (asCode) identifiers.add(word);
    const own = terms(word).slice(0, 2 * MAX_TERMS);
    if (compound) add(own.pop()!, 1);
    for (const term of own.filter((term) => compound || meaningful.has(term))) {
      const at = add(term, !asCode && TASK_WORDS.has(term) ? TASK_WORD_WEIGHT : 1);
      if (previousTerm !== undefined) pairs.push([previousTerm, at]);
      previousTerm = at;
    }
    if (own.length === 1 && meaningful.has(own[0]!)) plainWords.push(word.toLowerCase());
    // People write "client conn" and "cross-reference" for `clientconn` and `crossReference`.
    const plain = own.length === 1 && meaningful.has(own[0]!) && !TASK_WORDS.has(own[0]!);
    if (plain && previousWord) add(terms(previousWord + word.toLowerCase()).at(-1)!, JOINED_WEIGHT);
    previousWord = plain ? word.toLowerCase() : undefined;
  }
  return {
    text,
    terms: found,
    spellings: spellingsOf(found),
    pairs,
    identifiers: [...identifiers],
    guesses: guessesFrom(plainWords.slice(0, GUESSED_WORDS)),
    paths: pathsIn(text),
  };
}

/** Whether a word is an identifier of several words. */
export function isCompound(word: string): boolean {
  return identifierWords(word).length > 1 && !/[^\p{sc=Latin}\d_]/u.test(word);
}

function isMarkedAsCode(text: string, start: number, word: string): boolean {
  const before = text.slice(Math.max(0, start - 2), start);
  return /(`|\w\.|::)$/.test(before) || /[\w,] $/.test(before) && /^[A-Z]/.test(word) ||
    /^(`|\(\)|\.\w|::)/.test(text.slice(start + word.length, start + word.length + 2));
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
    if (weight === 1) variantsOf(text).forEach((other) => add(other, term, VARIANT_SHARE));
  });
  return [...spellings.values()];
}

function pathsIn(text: string): Query["paths"] {
  return text.replaceAll("\\", "/").replace(/", line (?=\d)/g, ":").split(/[\s`'"(),;]+/)
    .flatMap((word) => {
      const [, path, line] = word.length < 500 && PATH.exec(word) || [];
      return path ? [{ path, line: Number(line) || undefined }] : [];
    }).slice(0, MAX_TERMS);
}
