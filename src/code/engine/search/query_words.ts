import { identifierWords, queryTerms, terms } from "../../../lib/text/analyser.ts";
import type { ReportLine, Zone } from "./report.ts";

/** A pasted log has thousands. Those that count most are kept. */
const MAX_TERMS = 64;
const MAX_WORDS = 3_000;

/** What a word counts in each part of a report. A request is all title. */
const ZONE_WEIGHTS: Record<Zone, number> = {
  title: 1,
  prose: 0.4,
  error: 0.35,
  code: 0.2,
  trace: 0.05,
};
/** Amid many words, a whole identifier says more than each of its parts. */
const COMPOUND_BOOST = 1.3;
const REPEAT_BOOST = 0.5;

/** These say what to do with code and not which code, so they count for little. */
const TASK_WORDS = new Set(terms(
  "add allow avoid bug change correct correctly don ensure fix handle implement improve incorrect " +
    "instead issue make new not only properly reduce refactor remove support update use work " +
    "doesn isn t s no code find show explain",
));
/** Reports have these whatever they are about. */
const REPORT_WORDS = new Set(terms(
  "think seem like just following example expect actual behavior behaviour result problem case " +
    "reproduce happen try get see look want need possible maybe probably however because since " +
    "still here now currently first same other some more one two way please thanks am ve ll " +
    "version error fail run call return import def class self const let var function print true " +
    "false none null test",
));
const TASK_WORD_WEIGHT = 0.3;
const JOINED_WEIGHT = 0.5;

const WORD = /[\p{L}\p{M}\p{N}_]+/gu;

/** How a word was met: its highest weight, and the sum of them all. */
type Tally = Map<string, { best: number; sum: number }>;

function note(tally: Tally, word: string, weight: number): void {
  const known = tally.getOrInsert(word, { best: 0, sum: 0 });
  known.best = Math.max(known.best, weight);
  known.sum += weight;
}

/** The words that count most. What a report keeps coming back to is what it is about. */
export function strongest(tally: Tally, countsRepeats: boolean): Map<string, number> {
  const weighed = [...tally].map(([word, { best, sum }]): [string, number] => [
    word,
    countsRepeats ? best * (1 + REPEAT_BOOST * Math.log(sum / best)) : best,
  ]);
  return new Map(
    weighed.length > MAX_TERMS ? weighed.sort((a, b) => b[1] - a[1]).slice(0, MAX_TERMS) : weighed,
  );
}

/** The terms and names of a query. */
export class Words {
  readonly terms: Tally = new Map();
  readonly identifiers: Tally = new Map();
  readonly pairs: [string, string][] = [];
  /** Of the title alone: its terms, and its words that are no identifiers. */
  readonly titleTerms = new Set<string>();
  readonly plainWords: string[] = [];
  #count = 0;

  constructor(lines: ReportLine[]) {
    const whole = lines.map(({ text }) => text).join("\n");
    const meaningful = new Set(queryTerms(whole));
    // A long log must not use up the words before the sentence that follows it is read.
    const ordered = (whole.match(WORD)?.length ?? 0) > MAX_WORDS
      ? lines.toSorted((a, b) => ZONE_WEIGHTS[b.zone] - ZONE_WEIGHTS[a.zone])
      : lines;
    for (const line of ordered) this.#read(line, meaningful);
  }

  #read({ text, zone }: ReportLine, meaningful: Set<string>): void {
    const weight = ZONE_WEIGHTS[zone];
    let previousTerm: string | undefined;
    let previousWord: string | undefined;
    for (const { 0: word, index } of text.matchAll(WORD)) {
      if (this.#count++ >= MAX_WORDS) return;
      if (zone !== "title" && /^(?:\d.*|.)$/.test(word)) continue;
      const compound = isCompound(word);
      const asCode = compound || isMarkedAsCode(text, index, word);
      if (asCode) note(this.identifiers, word, weight);
      const own = terms(word).slice(0, 2 * MAX_TERMS);
      if (compound) note(this.terms, own.pop()!, weight * (zone === "title" ? 1 : COMPOUND_BOOST));
      for (const term of own.filter((term) => compound || meaningful.has(term))) {
        const isVague = !asCode &&
          (TASK_WORDS.has(term) || zone !== "title" && REPORT_WORDS.has(term));
        note(this.terms, term, isVague ? weight * TASK_WORD_WEIGHT : weight);
        if (previousTerm !== undefined) this.pairs.push([previousTerm, term]);
        previousTerm = term;
      }
      if (zone !== "title") continue;
      for (const term of terms(word)) this.titleTerms.add(term);
      const isPlain = own.length === 1 && meaningful.has(own[0]!);
      if (isPlain) this.plainWords.push(word.toLowerCase());
      // People write "client conn" and "cross-reference" for `clientconn` and `crossReference`.
      const joins = isPlain && !TASK_WORDS.has(own[0]!);
      if (joins && previousWord) {
        note(this.terms, terms(previousWord + word.toLowerCase()).at(-1)!, JOINED_WEIGHT);
      }
      previousWord = joins ? word.toLowerCase() : undefined;
    }
  }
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
