import type { TimeLimit } from "../graph/time_limit.ts";
import type { Refreshed } from "../index/open.ts";
import { purposeOf } from "../search/file_purposes.ts";
import { type ChangedSymbols, compare, type FileChange } from "./changes.ts";
import { sourcesFor } from "./sources.ts";
import { AS_ENTRY_POINT } from "./uses/unnamed.ts";
import type { Sources } from "./uses/use.ts";
import { nearestFirst, onePerFile, withConventions } from "./walk/by_file.ts";
import { Dependants } from "./walk/dependants.ts";
import type { Reached, Step } from "./walk/spread.ts";
import { holdsTests, testsOf } from "./walk/tests_to_run.ts";

/** A test file that a change can reach. */
export interface ReachedTest {
  path: string;
  depth: number;
  guessed: boolean;
  reason: string;
  /** Whether it is tied to the change as a file, so that any of its tests may be affected. */
  whole: boolean;
  /** The symbols in it that are reached, and the lines that use what is reached. */
  symbols: string[];
  lines: number[];
}

/** What choosing tests needs to know of a change. */
export interface ReachedTests {
  /** Nearest first. */
  tests: ReachedTest[];
  /** The other files that are reached, nearest first, the changed ones included. */
  sources: string[];
  changes: ChangedSymbols[];
  /** Where the graph cannot tell who is affected, so that more tests should run. */
  unsure: { path: string; reason: string }[];
  /** Set if time ran out. */
  partial?: true;
}

const MOST_EFFORT = 200_000;

/** The tests that the changed symbols can reach. Every possible use is followed. */
export async function traceTests(
  root: string,
  refreshed: Refreshed,
  changed: FileChange[],
  time: TimeLimit,
): Promise<ReachedTests> {
  const { index } = refreshed;
  const sources = sourcesFor(root, refreshed, changed.map(({ path }) => path), time);
  const compared = [];
  for (const change of changed) compared.push(await compare(root, index, change));
  const subjects = compared.flatMap((file) => file.subjects);
  const walk = new Dependants(sources, subjects, {
    isThorough: true,
    mostEffort: MOST_EFFORT,
    deepest: Infinity,
  });
  // Importing a name runs none of its code, though the import fails if the name is gone.
  const running = walk.reached.filter(({ use, depth }) =>
    use?.kind !== "import" || depth === 1 && !use.resolved
  );
  const reached = withConventions(sources, running);
  const files = nearestFirst(sources, onePerFile(reached));
  const isTest = ({ path }: Reached) => holdsTests(sources.graph, path, time);
  const found = new Set(walk.reached.map(({ path }) => path));
  const conventional = reached.slice(running.length)
    .filter(({ path, reason }) => !found.has(path) || reason.startsWith("takes fixtures"));
  const ways = Map.groupBy(
    [...subjects as Step[], ...walk.steps.flat(), ...conventional],
    ({ path }) => path,
  );
  const partial = index.partial || time.wasReached;
  const changes = compared.map(({ change }) => change);
  const tests = files.filter(isTest).map((file) =>
    testOf(sources, file, ways.get(file.path) ?? [])
  );
  return {
    tests,
    sources: files.filter((file) => !isTest(file)).map(({ path }) => path),
    changes,
    unsure: partial
      ? changes.map(({ path }) => ({ path, reason: "time ran out before all was followed" }))
      : doubtsOf(sources, walk, changes, tests.length > 0),
    ...partial && { partial },
  };
}

function testOf(
  { graph }: Sources,
  { path, depth, guessed, reason }: Reached,
  ways: Step[],
): ReachedTest {
  const running = ways.filter(({ use, name }) => use?.kind !== "import" && name === undefined);
  const symbols = running.flatMap(({ symbol: index }) =>
    index === undefined ? [] : graph.definitions.fullName({ path, index })
  );
  return {
    path,
    depth,
    guessed,
    reason,
    whole: running.length === 0 || running.some(({ use, symbol }) => !use && symbol === undefined),
    symbols: [...new Set(symbols)],
    lines: [...new Set(running.flatMap(({ use }) => use?.line ?? []))].sort((a, b) => a - b),
  };
}

function doubtsOf(
  { graph, words, time }: Sources,
  walk: Dependants,
  changes: ChangedSymbols[],
  hasTests: boolean,
): ReachedTests["unsure"] {
  const { index } = words;
  const doubts = new Map<string, string>();
  const isSource = (path: string) =>
    !testsOf(index).has(path) && purposeOf({ path, language: "any" }) === "source";
  for (const { path, topLevel, symbols } of changes) {
    const file = index.file(path);
    if (file ? !file.language : symbols.length === 0) doubts.set(path, "it is not parsed as code");
    else if (!hasTests && (topLevel || symbols.length > 0)) {
      doubts.set(path, "no test is known to reach it");
    }
  }
  for (const { definition, why } of walk.unnamed) {
    if (why !== AS_ENTRY_POINT || !isSource(definition.path)) continue;
    doubts.getOrInsert(definition.path, "it is a program, which tests may start");
  }
  for (const { path, symbol, name, last } of walk.reached) {
    if (last || symbol !== undefined || name !== undefined || !index.file(path)?.language) continue;
    if (!isSource(path) || graph.importersOf(path, time).length > 0) continue;
    doubts.getOrInsert(path, "nothing imports it, so it may be started or loaded by convention");
  }
  return [...doubts].map(([path, reason]) => ({ path, reason }));
}
