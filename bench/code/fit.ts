// The shipped weights have seen every corpus. To learn how the ranking does on one it has not,
// this fits them on all the others.

import { join } from "node:path";
import { withIndex } from "../../src/code/engine/index/open.ts";
import { parseQuery } from "../../src/code/engine/search/query.ts";
import { search, type Signals, WEIGHTS } from "../../src/code/engine/search/rank.ts";
import { engineContext } from "../../tests/support/engine.ts";
import { printTable } from "../measure.ts";
import type { Corpus } from "./corpora.ts";
import { RANK_HEADER, rankColumns } from "./quality.ts";

/** The candidates of one case. */
type Example = { signals: number[]; gold: boolean }[];

const NAMES = Object.keys(WEIGHTS) as (keyof Signals)[];
const STEPS = 200;
const STEP_SIZE = 3;
/** Draws the weights towards each other, since a few hundred cases cannot fix them all. */
const SHRINKAGE = 0.01;

/** Prints each corpus's ranks under weights that were fitted without it. */
export async function printLeaveOneOut(corpora: Corpus[]): Promise<void> {
  const examples: Example[][] = [];
  for (const corpus of corpora) examples.push(await examplesOf(corpus));
  const ranks = examples.map((own) => {
    const weights = fit(examples.filter((other) => other !== own).flat());
    return own.map((example) => rankOfGold(example, weights));
  });
  printTable(["Left out of the fit", ...RANK_HEADER], [
    ...corpora.map(({ name }, at) => [name, ...rankColumns(ranks[at]!)]),
    ["all", ...rankColumns(ranks.flat())],
  ]);
  const weights = fit(examples.flat());
  const shares = NAMES.map((name, at) =>
    `${name} ${(weights[at]! / Math.max(...weights)).toFixed(2)}`
  );
  console.log(`Weights fitted on all: ${shares.join(", ")}\n`);
}

async function examplesOf({ root, cases }: Corpus): Promise<Example[]> {
  using context = await engineContext(root, join(root, ".git", "graphyloop"));
  const index = await withIndex(context, { exclude: [".codegraph"] }, ({ index }) => index);
  return cases.map(({ query, gold }) =>
    search(index, parseQuery(query)).candidates.map(({ file, signals, prior }) => ({
      signals: NAMES.map((name) => signals[name] * prior),
      gold: gold.includes(file.path),
    }))
  );
}

function scoresOf(example: Example, weights: number[]): number[] {
  return example.map(({ signals }) => signals.reduce((sum, x, at) => sum + x * weights[at]!, 0));
}

function rankOfGold(example: Example, weights: number[]): number {
  const scores = scoresOf(example, weights);
  const ranked = [...example.keys()].sort((a, b) => scores[b]! - scores[a]!);
  return ranked.findIndex((at) => example[at]!.gold) + 1 || Infinity;
}

/** Climbs the likelihood that a softmax over the scores picks a gold file. */
function fit(all: Example[]): number[] {
  const examples = all.filter((example) => example.some(({ gold }) => gold));
  let weights = NAMES.map(() => 1);
  for (let step = 0; step < STEPS; step++) {
    const slope = NAMES.map(() => 0);
    for (const example of examples) {
      const odds = scoresOf(example, weights).map(Math.exp);
      const total = odds.reduce((sum, own) => sum + own);
      const ofGold = odds.reduce((sum, own, at) => sum + own * +example[at]!.gold, 0);
      example.forEach(({ signals, gold }, at) => {
        const pull = odds[at]! * (+gold / ofGold - 1 / total) / examples.length;
        signals.forEach((signal, name) => slope[name]! += pull * signal);
      });
    }
    const mean = weights.reduce((sum, weight) => sum + weight) / weights.length;
    weights = weights.map((weight, at) =>
      Math.max(0, weight + STEP_SIZE * (slope[at]! - SHRINKAGE * (weight - mean)))
    );
  }
  return weights;
}
