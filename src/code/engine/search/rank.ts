import type { CodeIndex, IndexedFile } from "../index/code_index.ts";
import type { SectionSpan } from "../parsing/sections.ts";
import type { FilePurpose } from "./file_purposes.ts";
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
    const { matches, worth } = matchFiles(index, query);
    const finder = new PassageFinder(index, query, worth);
    const shortlist = ranked(matches, Math.max(SHORTLIST, atLeast));
    const candidates = shortlist.map(({ signals, line, ...match }) => {
      const read = finder.read(match.file, line);
      return { ...match, passages: read.passages, signals: { ...signals, ...read.signals } };
    });
    return { candidates: ranked(candidates), worth };
  });
}

/** The best `kept` in order, scaling each signal in place to a share of its greatest value. */
function ranked<Item extends { prior: number; score: number; signals: Partial<Signals> }>(
  items: Item[],
  kept = items.length,
): Item[] {
  for (const item of items) item.score = 0;
  for (const name of Object.keys(items[0]?.signals ?? {}) as (keyof Signals)[]) {
    let most = 0;
    for (const { signals, prior } of items) most = Math.max(most, signals[name]! * prior);
    if (most === 0) continue;
    for (const item of items) {
      item.score += WEIGHTS[name] * (item.signals[name]! /= most) * item.prior;
    }
  }
  // Sorting bare numbers is far faster than sorting every file that matches.
  const least = new Float64Array(items.map(({ score }) => score)).sort().at(-kept) ?? -Infinity;
  return items.filter(({ score }) => score >= least).sort((a, b) => b.score - a.score).slice(
    0,
    kept,
  );
}
