import type { CodeIndex, IndexedFile } from "../index/code_index.ts";
import type { SectionSpan } from "../parsing/sections.ts";
import { FIRST_KEY, foldName, TERM_KIND, termStream } from "../index/term_keys.ts";
import type { Query } from "./query.ts";

/** A line that holds a term, with the position of that term in the query. */
export interface TermHit {
  line: number;
  term: number;
}

/** A part of a file that matches a query: a symbol, a section, or some lines outside any. */
export interface Passage {
  /** Its position in the file's spans. */
  span?: number;
  startLine: number;
  endLine: number;
  score: number;
  hits: TermHit[];
}

/** The evidence that comes from where in a file the query's terms stand. */
export interface PassageSignals {
  /** BM25 of its best symbol or section. */
  passage: number;
  /** Words that are neighbours in the query are neighbours here. */
  pairs: number;
  /** The most of the query that a few lines hold together. */
  nearness: number;
}

/** Lines outside any symbol are judged this many at a time, and shown with a margin. */
const LOOSE_LINES = 20;
const LOOSE_MARGIN = 4;
const NEAR_LINES = 3;
const TYPICAL_PASSAGE_TERMS = 120;
const NAME_BOOST = 3;
/** A function inside another is a passage of its own from this many lines. */
const LONG_LOCAL = 12;
/** Passages that are less worth showing than their words suggest, or more. */
const APPEAL = { loose: 0.7, oneLine: 0.7, inTests: 0.5, onlyInDoc: 0.75, namedByQuery: 1.5 };

/** Reads files' term streams for one query. */
export class PassageFinder {
  readonly #termOfKey: Map<number, number>;
  readonly #mayMatch = new Uint8Array(4096);
  readonly #identifiers: Set<string>;
  readonly #pairWorth: Float32Array;
  readonly #counts: Float64Array;

  /** `worth` is what each term of the query counts. */
  constructor(private readonly index: CodeIndex, query: Query, private readonly worth: number[]) {
    this.#termOfKey = new Map(query.spellings.map(({ key, term }) => [key >>> 2, term]));
    this.#counts = new Float64Array(worth.length);
    this.#identifiers = new Set([...query.identifiers.keys(), ...query.guesses].map(foldName));
    for (const { key } of query.spellings) this.#mayMatch[key >>> 2 & 4095] = 1;
    this.#pairWorth = new Float32Array(worth.length ** 2);
    for (const [first, second] of query.pairs) {
      const both = Math.min(worth[first]!, worth[second]!) + (worth[first]! + worth[second]!) / 4;
      this.#pairWorth[first * worth.length + second] = both;
    }
  }

  /** A file's matching passages, best first, and what they say about it. `line` comes first. */
  read(file: IndexedFile, line?: number): { passages: Passage[]; signals: PassageSignals } {
    const { hits, wordsBefore, pairs } = this.#scan(this.index.stream(file));
    const spans = this.index.spans(file.path);
    const owners = ownersOfLines(spans, wordsBefore.length - 2);
    const placeOf = ({ line }: TermHit) =>
      owners[line]! >= 0 ? owners[line]! : -1 - Math.floor((line - 1) / LOOSE_LINES);
    const signals = { passage: 0, pairs, nearness: this.#nearness(hits) };

    const passages = [...Map.groupBy(hits, placeOf)].map(([place, own]): Passage => {
      const passage = passageAt(spans, owners, place, own);
      let length = 0;
      for (let at = passage.startLine; at <= passage.endLine; at++) {
        if (owners[at] === place) length += wordsBefore[at + 1]! - wordsBefore[at]!;
      }
      const score = this.#score(own, spans[place], place < 0 ? TYPICAL_PASSAGE_TERMS : length);
      signals.passage = Math.max(signals.passage, score);
      passage.score = score * this.#appeal(spans, place, own);
      return passage;
    }).sort((a, b) => b.score - a.score);

    if (line !== undefined && line < owners.length - 1) {
      const hit = { line, term: 0 };
      const score = passages[0]?.score ?? 1;
      passages.unshift({ ...passageAt(spans, owners, placeOf(hit), [hit]), score });
    }
    return { passages, signals };
  }

  #scan(stream: Uint32Array) {
    const hits: TermHit[] = [];
    const wordsBefore = [0];
    const pairCounts = new Map<number, number>();
    const mayMatch = this.#mayMatch;
    let words = 0;
    let previous = 0;
    let previousAt = -9;
    for (let at = 0; at < stream.length; at++) {
      const entry = stream[at]!;
      if (entry < FIRST_KEY) {
        wordsBefore.push(words);
        continue;
      }
      const isWord = (entry & 3) === TERM_KIND.word;
      if (isWord) words++;
      const term = mayMatch[entry >>> 2 & 4095] ? this.#termOfKey.get(entry >>> 2) : undefined;
      if (term === undefined) continue;
      hits.push({ line: wordsBefore.length - 1, term });
      if (!isWord) continue;
      const pair = previous * this.worth.length + term;
      if (words - previousAt <= 2 && this.#pairWorth[pair]) {
        pairCounts.set(pair, (pairCounts.get(pair) ?? 0) + 1 / (words - previousAt) ** 2);
      }
      previous = term;
      previousAt = words;
    }
    wordsBefore.push(words);
    let pairs = 0;
    for (const [pair, count] of pairCounts) pairs += this.#pairWorth[pair]! * count / (count + 1.5);
    return { hits, wordsBefore, pairs };
  }

  #score(hits: TermHit[], span: SectionSpan | undefined, length: number): number {
    const counts = this.#counts.fill(0);
    for (const { term } of hits) counts[term]!++;
    if (span && hits.some(({ line }) => line >= span.startLine && line <= span.startLine + 3)) {
      for (const entry of termStream(span.name)) {
        const term = this.#termOfKey.get(entry >>> 2);
        if (term !== undefined) counts[term]! += NAME_BOOST;
      }
    }
    const saturation = 0.3 + 0.9 * length / TYPICAL_PASSAGE_TERMS;
    let score = 0;
    for (let at = 0; at < counts.length; at++) {
      score += this.worth[at]! * counts[at]! / (counts[at]! + saturation);
    }
    return score;
  }

  #appeal(spans: SectionSpan[], place: number, hits: TermHit[]): number {
    const span = spans[place];
    if (!span) return APPEAL.loose;
    if (this.#identifiers.size > 0 && this.#identifiers.has(foldName(span.name))) {
      return APPEAL.namedByQuery;
    }
    const holder = span.kind === "module" ? span : spans[span.parent ?? -1];
    if (/^tests?$/.test(holder?.name ?? "")) return APPEAL.inTests;
    if (hits.at(-1)!.line < span.startLine) return APPEAL.onlyInDoc;
    return span.startLine === span.endLine ? APPEAL.oneLine : 1;
  }

  #nearness(hits: TermHit[]): number {
    const held = new Uint32Array(this.worth.length);
    let [best, current, oldest] = [0, 0, 0];
    for (const { line, term } of hits) {
      if (held[term]!++ === 0) current += this.worth[term]!;
      for (; hits[oldest]!.line <= line - NEAR_LINES; oldest++) {
        if (--held[hits[oldest]!.term]! === 0) current -= this.worth[hits[oldest]!.term]!;
      }
      best = Math.max(best, current);
    }
    return best;
  }
}

/** For each line, the position of the innermost span around it, or -1. */
function ownersOfLines(spans: SectionSpan[], lineCount: number): Int32Array {
  const owners = new Int32Array(lineCount + 2).fill(-1);
  spans.forEach(({ docLine, endLine, visible }, at) => {
    if (!visible || endLine - docLine >= LONG_LOCAL) owners.fill(at, docLine, endLine + 1);
  });
  return owners;
}

function passageAt(
  spans: SectionSpan[],
  owners: Int32Array,
  place: number,
  hits: TermHit[],
): Passage {
  const lastLine = owners.length - 2;
  const span = spans[place];
  if (span) {
    const endLine = Math.min(span.endLine, lastLine);
    return { span: place, startLine: span.docLine, endLine, score: 0, hits };
  }
  const widened = (line: number, step: number) => {
    const isLoose = (next: number) => next >= 1 && next <= lastLine && owners[next]! < 0;
    for (let left = LOOSE_MARGIN; left > 0 && isLoose(line + step); left--) line += step;
    return line;
  };
  const [startLine, endLine] = [widened(hits[0]!.line, -1), widened(hits.at(-1)!.line, 1)];
  return { span: undefined, startLine, endLine, score: 0, hits };
}
