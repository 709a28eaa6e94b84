import type { CodeGraph } from "../../graph/code_graph.ts";
import { folderOf, isBelow, nameOf, nearestTo, stemOf } from "../../graph/project_files.ts";
import { isNamedAsTest, isTestPath } from "../../graph/test_paths.ts";
import type { TimeLimit } from "../../graph/time_limit.ts";
import type { CodeIndex } from "../../index/code_index.ts";
import { familyOf } from "../../languages/languages.ts";
import type { Reached } from "./spread.ts";

const TEST_AFFIX = /^test_|[_-](?:test|spec|unittest)s?$|(?:Tests?|Spec|IT)$/;

const testPaths = new WeakMap<CodeIndex, Set<string>>();

/** The files that a test runner would run, going by their paths. */
export function testsOf(index: CodeIndex): Set<string> {
  return testPaths.getOrInsertComputed(index, () => new Set(index.paths().filter(isTestPath)));
}

/** Whether a convention may tie tests to a file. A test's name counts only near the change. */
export function mayTieTests({ path, depth }: Reached): boolean {
  return depth <= 1 || path.endsWith(".go") || path.endsWith("conftest.py");
}

/** Tests that a runner's conventions tie to the files reached, though no edge does. */
export function testsByConvention(index: CodeIndex, reached: Reached[]): Reached[] {
  const tests = testsOf(index);
  const byFolder = Map.groupBy(tests, folderOf);
  const bySubject = Map.groupBy(tests, (path) => stemOf(path).replace(TEST_AFFIX, ""));
  return reached.flatMap(({ path, depth, guessed }) => {
    const tied = (paths: string[], reason: string, guess = guessed) =>
      paths.map((test) => ({ path: test, reason, depth: depth + 1, guessed: guess }));
    const folder = folderOf(path);
    if (nameOf(path) === "conftest.py") {
      const below = [...tests].filter((test) => test.endsWith(".py") && isBelow(folder, test));
      return tied(below, `takes fixtures from ${path}`);
    }
    const family = familyOf(path);
    if (!family || tests.has(path)) return [];
    const akin = (paths: string[] = []) => paths.filter((test) => familyOf(test) === family);
    if (family === "go") {
      return tied(akin(byFolder.get(folder)), `tests the package of ${path}`, true);
    }
    const namesake = nearestTo(path, akin(bySubject.get(stemOf(path))));
    return namesake ? tied([namesake], `is named after ${path}`, true) : [];
  });
}

/** Whether running a file runs tests: it is a test file, or has a module of them, as in Rust. */
export function holdsTests(graph: CodeGraph, path: string, limit: TimeLimit): boolean {
  const { index } = graph.definitions;
  // What merely lies among the tests, and is imported, is a helper.
  if (testsOf(index).has(path)) {
    return isNamedAsTest(path) || path.endsWith(".rs") ||
      graph.importersOf(path, limit).length === 0;
  }
  return path.endsWith(".rs") &&
    index.spans(path).some(({ name, kind }) => kind === "module" && /^tests?$/.test(name));
}
