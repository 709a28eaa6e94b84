import type { Sources } from "../uses/use.ts";
import type { Reached } from "./spread.ts";
import { mayTieTests, testsByConvention, testsOf } from "./tests_to_run.ts";

/** Whether a way ends in a line that only imports or declares, so that nothing runs there. */
function isInert({ use, last }: Reached): boolean {
  return !!last && (!use || use.kind === "import" || use.kind === "type");
}

/** Direct users come first. Then sure ways come before guesses, and short ones before long. */
function costOf(way: Reached): number {
  const { depth, guessed } = way;
  return (depth > 1 && guessed ? 1e6 : 0) + 4 * depth + 2 * +guessed + +isInert(way);
}

/** For each file, the best way in which it is reached. */
export function onePerFile(reached: Reached[]): Reached[] {
  const best = new Map<string, Reached>();
  for (const way of reached) {
    const known = best.get(way.path);
    if (!known || costOf(way) < costOf(known)) best.set(way.path, way);
  }
  return [...best.values()];
}

/** The ways, and those to the tests that only a runner's conventions tie to them. */
export function withConventions({ words }: Sources, reached: Reached[]): Reached[] {
  const running = onePerFile(
    reached.filter((way) => mayTieTests(way) && (!way.use || !isInert(way))),
  );
  return [...reached, ...testsByConvention(words.index, running)];
}

/** At one distance: code that runs before imports and types, sure before guessed, source before tests. */
export function nearestFirst({ words }: Sources, reached: Reached[]): Reached[] {
  const tests = testsOf(words.index);
  const rankOf = (way: Reached) =>
    8 * way.depth + 4 * +(!!way.use && isInert(way)) + 2 * +way.guessed + +tests.has(way.path);
  return [...Map.groupBy(reached, rankOf)].sort(([a], [b]) => a - b).flatMap(([, alike]) => alike);
}
