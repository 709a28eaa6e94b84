// The shipped weights have seen every project. To learn how the choice of files does on one it has
// not, this fits them on all the others.

import {
  type Candidate,
  likeliest,
  type Signals,
  WEIGHTS,
} from "../../src/runs/engine/planning/owning/likely_files.ts";
import { median } from "../measure.ts";

/** The candidates of one case, and the files that it changed. */
export interface Example {
  candidates: Candidate[];
  gold: string[];
}

const NAMES = Object.keys(WEIGHTS) as (keyof Signals)[];
const STEPS = 300;
const STEP_SIZE = 0.3;
const MOMENTUM = 0.9;
/** Draws the weights towards zero, since a few hundred cases cannot fix them all. */
const SHRINKAGE = 0.002;
const MEDIAN_SIZE = 11;

/** The weights under which the changed files are likeliest, and the least share worth owning. */
export function fit(examples: Example[]): { weights: Signals; least: number } {
  const tables = examples.map(({ candidates, gold }) => ({
    rows: candidates.map(({ signals }) => NAMES.map((name) => signals[name])),
    changed: candidates.flatMap(({ path }, at) => gold.includes(path) ? at : []),
  })).filter(({ changed }) => changed.length > 0);
  const [values, speed] = [NAMES.map(() => 0), NAMES.map(() => 0)];
  for (let step = 0; step < STEPS; step++) {
    const slope = values.map((value) => -SHRINKAGE * value * tables.length);
    for (const { rows, changed } of tables) {
      const odds = rows.map((row) =>
        Math.exp(row.reduce((sum, x, at) => sum + x * values[at]!, 0))
      );
      const total = odds.reduce((sum, own) => sum + own);
      rows.forEach((row, at) => {
        const pull = Number(changed.includes(at)) - changed.length * odds[at]! / total;
        for (let name = 0; name < row.length; name++) slope[name]! += pull * row[name]!;
      });
    }
    slope.forEach((own, at) => {
      speed[at] = MOMENTUM * speed[at]! + STEP_SIZE * own / tables.length;
      values[at] = Math.max(0, values[at]! + speed[at]!);
    });
  }
  const weights = Object.fromEntries(NAMES.map((name, at) => [name, values[at]!])) as Signals;
  const firstLeftOut = examples.map(({ candidates }) =>
    likeliest(candidates, weights, 0)[MEDIAN_SIZE]?.[1] ?? 0
  );
  return { weights, least: median(firstLeftOut) };
}
