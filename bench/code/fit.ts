// The shipped weights have seen every corpus. To learn how the ranking does on one it has not,
// this fits them on all the others.

import { join } from "node:path";
import { withIndex } from "../../src/code/engine/index/open.ts";
import { parseQuery } from "../../src/code/engine/search/query.ts";
import { search, type Signals, WEIGHTS } from "../../src/code/engine/search/rank.ts";
import { git } from "../../src/lib/git.ts";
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

/** Prints each project's ranks under weights that were fitted without it. A project may have several corpora. */
export async function printLeaveOneOut(all: Corpus[]): Promise<void> {
  const projects = Map.groupBy(all, ({ name }) => name);
  const examples: Example[][] = [];
  for (const corpora of projects.values()) {
    examples.push([]);
    for (const corpus of corpora) examples.at(-1)!.push(...await examplesOf(corpus));
  }
  const ranks = examples.map((own) => {
    const weights = fit(examples.filter((other) => other !== own));
    return own.map((example) => rankOfGold(example, weights));
  });
  printTable(["Left out of the fit", ...RANK_HEADER], [
    ...[...projects.keys()].map((name, at) => [name, ...rankColumns(ranks[at]!)]),
    ["all", ...rankColumns(ranks.flat())],
  ]);
  const weights = fit(examples);
  const shares = NAMES.map((name, at) =>
    `${name} ${(weights[at]! / Math.max(...weights)).toFixed(2)}`
  );
  console.log(`Weights fitted on all: ${shares.join(", ")}\n`);
}

async function examplesOf({ root, cases }: Corpus): Promise<Example[]> {
  const common = (await git(root, ["rev-parse", "--path-format=absolute", "--git-common-dir"]))
    .trim();
  using context = await engineContext(root, join(common, "graphyloop"));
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

/**
 * Climbs the likelihood that a softmax over the scores picks a gold file. A project counts by the
 * root of its number of cases, so that the largest does not decide alone.
 */
function fit(projects: Example[][]): number[] {
  const found = projects.map((own) => own.filter((example) => example.some(({ gold }) => gold)));
  const votes = found.reduce((sum, own) => sum + Math.sqrt(own.length), 0);
  const examples = found.flatMap((own) =>
    own.map((example) => ({ example, vote: 1 / Math.sqrt(own.length) / votes }))
  );
  const isUsed = NAMES.map((_, at) =>
    examples.some(({ example }) => example.some(({ signals }) => signals[at]))
  );
  let weights = isUsed.map(Number);
  for (let step = 0; step < STEPS; step++) {
    const slope = NAMES.map(() => 0);
    for (const { example, vote } of examples) {
      const odds = scoresOf(example, weights).map(Math.exp);
      const total = odds.reduce((sum, own) => sum + own);
      const ofGold = odds.reduce((sum, own, at) => sum + own * +example[at]!.gold, 0);
      example.forEach(({ signals, gold }, at) => {
        const pull = odds[at]! * (+gold / ofGold - 1 / total) * vote;
        signals.forEach((signal, name) => slope[name]! += pull * signal);
      });
    }
    const mean = weights.reduce((sum, weight) => sum + weight) / isUsed.filter(Boolean).length;
    weights = weights.map((weight, at) =>
      !isUsed[at] ? 0 : Math.max(0, weight + STEP_SIZE * (slope[at]! - SHRINKAGE * (weight - mean)))
    );
  }
  return weights;
}
