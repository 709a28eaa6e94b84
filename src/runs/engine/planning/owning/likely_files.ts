import { posix } from "node:path";
import { type RankedFile, rankFiles } from "../../../../code/engine/mod.ts";
import type { Survey } from "../survey.ts";
import { add } from "../../../../lib/tally.ts";
import { packageOf } from "./layers.ts";

/** How much each kind of evidence counts. `deno task bench plans` fits them afresh. */
export const WEIGHTS = {
  /** Its search score, as a share of the best. */
  match: 5.4,
  /** Its place in the search, which matters most among the first. */
  place: 0.4,
  /** The best matches import it. */
  imported: 1,
  /** They import it, and little else does. */
  helper: 1.5,
  /** It calls their matching symbols, or those call it. */
  calls: 0.8,
  /** It lies in their folder. */
  beside: 0.2,
  /** It is in their package. */
  samePackage: 1,
  /** It changed for a goal like this one. */
  precedent: 2.8,
};

/** All the evidence that a goal will change one file. */
export type Signals = typeof WEIGHTS;

/** A file of the product that a goal may change. */
export interface Candidate {
  path: string;
  signals: Signals;
}

/** A file, and its share of the likelihood of all candidates. */
export type Likely = [path: string, share: number];

const SEARCHED = 60;
/** The best matches, from which the graph and the history are followed. */
const SEEDS = 5;
/** A file less likely than this costs more to read past than it saves. */
const LEAST_SHARE = 0.008;
/** About how well a file matches that the search did not list. */
const UNLISTED_MATCH = 0.25;
/** A name that more files call is slow to resolve, and says nothing of any of them. */
const MOST_CALLERS = 100;
const MOST_FILES = 20;

/** The files that match a goal, best first, less what nobody edits. */
export function matchesOf({ index, isOutput }: Survey, goal: string): RankedFile[] {
  return rankFiles(index, goal, SEARCHED).filter(({ path }) => !isOutput(path));
}

/** The product's files that match a goal, and those that are tied to the best of them. */
export function candidatesOf(survey: Survey, goal: string, found: RankedFile[]): Candidate[] {
  const { code, graph, history, stack } = survey;
  const matches = found.filter(({ path }) => code.has(path));
  const best = matches[0]?.score || 1;
  const seeds = sharesOf(
    matches.slice(0, SEEDS).map(({ path, score }) => [path, WEIGHTS.match * score / best]),
  );
  /** A seed's share goes to its neighbours, and less to each if it has many. */
  const spread = (neighboursOf: (seed: string) => { path: string }[]) => {
    const tally = new Map<string, number>();
    for (const [seed, share] of seeds) {
      const paths = new Set(neighboursOf(seed).map(({ path }) => path).filter((p) => code.has(p)));
      paths.delete(seed);
      for (const path of paths) add(tally, path, share / Math.sqrt(paths.size));
    }
    return tally;
  };
  const folders = Map.groupBy(code.keys(), (path) => posix.dirname(path));
  const helper = new Map<string, number>();
  for (const [seed, share] of seeds) {
    for (const { path } of graph.importsOf(seed)) {
      const users = graph.importersOf(path).filter((user) => code.has(user.path));
      add(helper, path, share / Math.max(1, users.length));
    }
  }
  const ties = {
    helper,
    imported: spread((seed) => graph.importsOf(seed)),
    calls: spread((seed) => callsAround(survey, matches.find(({ path }) => path === seed)!)),
    beside: spread((seed) => folders.get(posix.dirname(seed))!.map((path) => ({ path }))),
    precedent: history.changedFor(goal),
  };
  const places = new Map(matches.map(({ path }, at) => [path, at]));
  const paths = new Set([places, ...Object.values(ties)].flatMap((tally) => [...tally.keys()]));
  const packages = new Map<unknown, number>();
  for (const [seed, share] of seeds) add(packages, packageOf(seed, stack), share);
  return [...seeds.length > 0 ? paths : []].filter((path) => code.has(path)).map((path) => {
    const place = places.get(path);
    const tie = (kind: keyof typeof ties) => Math.sqrt(ties[kind].get(path) ?? 0);
    const signals = {
      match: place === undefined ? UNLISTED_MATCH : matches[place]!.score / best,
      place: -Math.log(1 + (place ?? 2 * SEARCHED)),
      imported: tie("imported"),
      helper: tie("helper"),
      calls: tie("calls"),
      beside: tie("beside"),
      samePackage: packages.get(packageOf(path, stack)) ?? 0,
      precedent: ties.precedent.get(path) ?? 0,
    };
    return { path, signals };
  });
}

/** The candidates worth owning, likeliest first. A clear goal has few, and a vague one more. */
export function likeliest(
  candidates: Candidate[],
  weights = WEIGHTS,
  least = LEAST_SHARE,
): Likely[] {
  const names = Object.keys(weights) as (keyof Signals)[];
  const scoreOf = (signals: Signals) =>
    names.reduce((sum, name) => sum + weights[name] * signals[name], 0);
  return sharesOf(candidates.map(({ path, signals }) => [path, scoreOf(signals)]))
    .filter(([, share], at) => at === 0 || share >= least).slice(0, MOST_FILES);
}

/** Turns scores, which are logarithms of odds, into shares of 1, greatest first. */
function sharesOf(scores: [string, number][]): Likely[] {
  const total = scores.reduce((sum, [, score]) => sum + Math.exp(score), 0);
  return scores.map(([path, score]): Likely => [path, Math.exp(score) / total])
    .sort((a, b) => b[1] - a[1]);
}

function callsAround({ index, graph }: Survey, { path, symbols }: RankedFile): { path: string }[] {
  return (index.file(path)!.language ? symbols : []).flatMap(({ name, startLine }) => {
    const at = index.spans(path).findIndex((s) => s.name === name && s.startLine === startLine);
    const isCommon = index.filesReferencing(name).length > MOST_CALLERS;
    return [...graph.calleesOf(path, at), ...isCommon ? [] : graph.callersOf(path, at)];
  }).filter(({ resolved }) => resolved);
}
