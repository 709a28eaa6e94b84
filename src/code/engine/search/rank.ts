import type { CodeIndex, IndexedFile } from "../index/code_index.ts";
import type { SectionSpan } from "../parsing/sections.ts";
import { type FilePurpose, purposesOf } from "./file_purposes.ts";
import { type FileSignals, matchFiles } from "./file_signals.ts";
import { type Passage, PassageFinder, type PassageSignals } from "./passages.ts";
import { parseQuery, type Query } from "./query.ts";

/** All the evidence about one file, each kind as a share of the most that any file has. */
export type Signals = FileSignals & PassageSignals;

/** How much each kind of evidence counts. `deno task bench code` fits them afresh. */
export const WEIGHTS: Signals = {
  text: 0.5,
  density: 0.8,
  coverage: 0.6,
  defines: 0.6,
  named: 1,
  path: 0.6,
  fileName: 0.25,
  size: 1,
  passage: 0.4,
  pairs: 0.4,
  nearness: 0.25,
};

/** Reading the terms of more files than this changes the first ten too seldom to pay. */
const SHORTLIST = 24;

/** A file that may answer a query. */
export interface Candidate {
  file: IndexedFile;
  purpose: FilePurpose;
  /** The factor that its purpose gives its score. */
  prior: number;
  signals: Signals;
  score: number;
  passages: Passage[];
}

/** A file that matches a query, with its best symbols or sections. */
export interface RankedFile {
  path: string;
  purpose: FilePurpose;
  /** Comparable only within one query. */
  score: number;
  symbols: Pick<SectionSpan, "name" | "kind" | "startLine" | "endLine">[];
}

/** The files that a task is most likely about, best first. */
export function rankFiles(index: CodeIndex, query: string, limit: number): RankedFile[] {
  const { candidates } = search(index, parseQuery(query), limit);
  return candidates.slice(0, limit).map(({ file: { path }, purpose, score, passages }) => {
    const symbols = passages.flatMap(({ span }) => index.spans(path)[span ?? -1] ?? []).slice(0, 3)
      .map(({ name, kind, startLine, endLine }) => ({ name, kind, startLine, endLine }));
    return { path, purpose, score, symbols };
  });
}

/** Ranks every file by its postings, then the best of them by where their terms stand. */
export function search(
  index: CodeIndex,
  query: Query,
  atLeast = 0,
): { candidates: Candidate[]; worth: number[] } {
  return index.database.transaction("read", () => {
    const { files, priors, signals, lines, worth } = matchFiles(index, query);
    const finder = new PassageFinder(index, query, worth);
    const shortlist = best(scoresOf(signals, priors), Math.max(SHORTLIST, atLeast)).map((row) => {
      const file = files[row]!;
      const read = finder.read(file, lines.get(file)?.line);
      const own = { ...rowOf(signals, row), ...read.signals };
      return { file, prior: priors[row]!, passages: read.passages, signals: own };
    });
    const columns = Object.fromEntries(
      Object.keys(WEIGHTS).map((name) => [
        name,
        Float64Array.from(shortlist, ({ signals }) => signals[name as keyof Signals]),
      ]),
    ) as Columns<Signals>;
    const scores = scoresOf(columns, Float64Array.from(shortlist, ({ prior }) => prior));
    const purposes = purposesOf(index);
    const candidates = best(scores, shortlist.length).map((row) => ({
      ...shortlist[row]!,
      purpose: purposes[shortlist[row]!.file.position]!,
      signals: rowOf(columns, row),
      score: scores[row]!,
    }));
    return { candidates, worth };
  });
}

type Columns<Row> = Record<keyof Row, Float64Array>;

function rowOf<Name extends string>(columns: Record<Name, Float64Array>, row: number) {
  const entries = Object.entries<Float64Array>(columns).map((
    [name, column],
  ) => [name, column[row]]);
  return Object.fromEntries(entries) as Record<Name, number>;
}

/** Each row's score. It scales each signal in place to a share of its greatest value. */
function scoresOf(signals: Partial<Columns<Signals>>, priors: Float64Array): Float64Array {
  const scores = new Float64Array(priors.length);
  for (const [name, column] of Object.entries(signals)) {
    const weight = WEIGHTS[name as keyof Signals];
    let most = 0;
    for (let row = 0; row < column.length; row++) {
      most = Math.max(most, column[row]! * priors[row]!);
    }
    for (let row = 0; row < column.length && most > 0; row++) {
      scores[row]! += weight * (column[row]! /= most) * priors[row]!;
    }
  }
  return scores;
}

/** The rows of the `kept` highest scores, in order. */
function best(scores: Float64Array, kept: number): number[] {
  // Sorting bare numbers is far faster than sorting every file that matches.
  const least = scores.toSorted().at(-kept) ?? -Infinity;
  const rows: number[] = [];
  scores.forEach((score, row) => score >= least && rows.push(row));
  return rows.sort((a, b) => scores[b]! - scores[a]!).slice(0, kept);
}
