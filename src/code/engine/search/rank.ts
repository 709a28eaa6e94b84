import type { CodeIndex, IndexedFile } from "../index/code_index.ts";
import type { SectionSpan } from "../parsing/sections.ts";
import { type FilePurpose, purposesOf } from "./file_purposes.ts";
import { type FileSignals, matchFiles } from "./file_signals.ts";
import { type Passage, PassageFinder, type PassageSignals } from "./passages.ts";
import { codeGraph } from "../graph/code_graph.ts";
import { calledFrom, testedBy } from "./leads.ts";
import { quotedShares } from "./quotes.ts";
import { parseQuery, type Query } from "./query.ts";

/** The evidence that only a report gives. */
interface ReportSignals {
  /** It holds code or a message that the report quotes. */
  quoted: number;
  /** The best matches call it. */
  called: number;
  /** The tests that match best import it. */
  tested: number;
}

/** All the evidence about one file, each kind as a share of the most that any file has. */
export type Signals = FileSignals & PassageSignals & ReportSignals;

/** How much each kind of evidence counts for a request. `deno task bench code` fits them afresh. */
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
  frame: 1,
  title: 0,
  quoted: 0,
  called: 0,
  tested: 0,
};

/** And for a report, whose many words favour large files as it is. `deno task bench issues` fits these. */
export const REPORT_WEIGHTS: Signals = {
  text: 0.5,
  density: 0.45,
  coverage: 0.1,
  defines: 0.3,
  named: 0.8,
  path: 0.5,
  fileName: 0.1,
  size: 0.1,
  passage: 0.9,
  pairs: 0.4,
  nearness: 0.4,
  frame: 1,
  title: 0.55,
  quoted: 0.8,
  called: 0.4,
  tested: 0.3,
};

/** These say how sure they are, so the best of a weak lot is not scaled up. */
const ABSOLUTE = new Set(["named", "frame", "quoted"]);
/** How many of the best files, and of the best tests, are followed to what they use. */
const STARTS = 3;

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
    const weights = query.report ? REPORT_WEIGHTS : WEIGHTS;
    const purposes = purposesOf(index);
    const first = scoresOf(signals, priors, weights);
    const chosen = best(first, Math.max(SHORTLIST, atLeast));
    const shortlist = chosen.map((row) => {
      const file = files[row]!;
      const read = finder.read(file, lines.get(file)?.line);
      const own = { ...rowOf(signals, row), ...read.signals, quoted: 0, called: 0, tested: 0 };
      return { file, prior: priors[row]!, passages: read.passages, signals: own };
    });
    if (query.report) {
      const startsAmong = (rows: number[]) =>
        rows.slice(0, STARTS)
          .map((row) => ({
            path: files[row]!.path,
            strength: (first[row]! / first[rows[0]!]!) ** 3,
          }));
      const isTest = (row: number) => purposes[files[row]!.position] === "test";
      const tests = best(first.map((score, row) => isTest(row) ? score : 0), STARTS).filter(isTest);
      const starts = startsAmong(chosen).map((start, at) => ({
        ...start,
        passages: shortlist[at]!.passages,
      }));
      const graph = codeGraph(index, index);
      const [called, tested] = [
        calledFrom(index, graph, starts),
        testedBy(graph, startsAmong(tests)),
      ];
      const quoted = quotedShares(
        shortlist.map(({ file }) => index.stream(file)),
        query.report.quotable,
      );
      shortlist.forEach(({ file: { path }, signals }, at) => {
        signals.quoted = quoted[at]!;
        signals.called = called.get(path) ?? 0;
        signals.tested = tested.get(path) ?? 0;
      });
    }
    const columns = Object.fromEntries(
      Object.keys(WEIGHTS).map((name) => [
        name,
        Float64Array.from(shortlist, ({ signals }) => signals[name as keyof Signals]),
      ]),
    ) as Columns<Signals>;
    const scores = scoresOf(columns, Float64Array.from(shortlist, ({ prior }) => prior), weights);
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
function scoresOf(
  signals: Partial<Columns<Signals>>,
  priors: Float64Array,
  weights: Signals,
): Float64Array {
  const scores = new Float64Array(priors.length);
  for (const [name, column] of Object.entries(signals)) {
    const weight = weights[name as keyof Signals];
    if (weight === 0) continue;
    let most = ABSOLUTE.has(name) ? 1 : 0;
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
