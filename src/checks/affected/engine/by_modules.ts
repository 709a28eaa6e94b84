import { familyOf, type ReachedTests } from "../../../code/engine/mod.ts";
import type { RunsVerdict } from "./by_runs.ts";
import type { Inputs } from "./inputs.ts";
import type { Spared } from "./selection.ts";
import type { TestGraph } from "./test_graph.ts";

/** A check's test files, divided. One with some tests spared is among both. */
export interface Division {
  /** The nearest first. */
  due: string[];
  nearest: string[];
  spared: Spared;
  /** Whether some of the spared tests are within the change's reach, and left for later. */
  isDeferred?: true;
}

/** What is known besides the graph of files. */
export interface Knowledge {
  runs?: RunsVerdict;
  /** For a change in another package, if its symbols could be followed from there. */
  symbols?: ReachedTests;
  /** The tests that failed last. */
  failed: string[];
  /** Whether the whole suite is sure to follow. */
  defers: boolean;
}

/** Divides tests by what earlier runs showed of them, and the others by the graph. Or says why not. */
export function divideTests(
  graph: TestGraph,
  { code, readers }: Inputs,
  { runs, symbols, failed, defers }: Knowledge,
): Division | string {
  // A task may well add a module that a later one imports.
  const waiting = code.filter(({ path, before, lost }) =>
    defers && !before && !lost && graph.unfoundAmong([path])
  );
  const edited = code.filter((edit) => !waiting.includes(edit)).map(({ path }) => path);
  const changed = [...edited, ...readers];
  const setup = graph.setupReachedBy(changed).find((path) => !runs?.loaded.has(path));
  if (setup) return `the change reaches ${setup}, which every test may need`;
  const unseen = runs?.unseen.filter((path) => changed.includes(path)) ?? changed;
  const unfound = graph.unfoundAmong(unseen.filter((path) => edited.includes(path)));
  if (unfound) return `no test imports ${unfound}, so it is not known how they reach it`;

  const depths = graph.spread(changed);
  const byGraph = (paths: string[]) => [
    ...symbols?.tests.map(({ path }) => path) ?? graph.testsOf(paths),
    ...graph.blindTo(paths.filter((path) => edited.includes(path))),
  ];
  const isTest = (path: string) => graph.tests.has(path) || !!runs?.suites.has(path);
  const tests = new Set([...graph.tests, ...runs?.suites.keys() ?? []]);
  // Of a test that only the record knows, such as a doctest, the graph says nothing.
  const ifUnknown = graph.unfoundAmong(edited)
    ? tests
    : new Set([...byGraph(changed), ...tests.difference(graph.tests)]);
  const whole = new Set([
    ...failed,
    ...changed.filter(isTest),
    ...graph.testsOf(changed.filter((path) => graph.tests.has(path))),
    ...unseen.length > 0 ? byGraph(unseen) : [],
    // A test may list what a module exports, and so name none of it.
    ...runs?.reshaped.filter((path) => familyOf(path) === "script")
      .flatMap((path) => graph.importersOf(path)) ?? [],
    // One test is enough to show that a file still loads.
    ...runs?.untried.flatMap((path) => graph.testsOf([path]).slice(0, 1)) ?? [],
  ]);

  const division: Division = { due: [], nearest: [], spared: {} };
  for (const test of tests) {
    const own = runs?.suites.get(test) ?? [{ name: "", standing: "unknown" }];
    const spared = whole.has(test)
      ? []
      : own.filter(({ standing }) =>
        standing === "spared" || (standing === "unknown" && !ifUnknown.has(test))
      ).map(({ name }) => name);
    if (spared.length < own.length) division.due.push(test);
    if (spared.length > 0) division.spared[test] = spared.length === own.length || spared;
  }
  if (waiting.length > 0) division.isDeferred = true;
  const depthOf = (test: string) => failed.includes(test) ? -1 : depths.get(test) ?? depths.size;
  division.due.sort((a, b) => depthOf(a) - depthOf(b));
  const near = depthOf(division.due.find((test) => depthOf(test) > 0) ?? "");
  division.nearest = division.due.filter((test) =>
    depthOf(test) <= Math.min(near, depths.size - 1)
  );
  return division;
}
