import { familyOf } from "../languages/languages.ts";
import type { CodeGraph } from "../graph/code_graph.ts";
import { folderOf, isBelow, nameOf, nearestTo, stemOf } from "../graph/project_files.ts";
import type { TimeLimit } from "../graph/time_limit.ts";
import type { Reached } from "./spread.ts";
import { isNamedAsTest, isTestPath } from "../graph/test_paths.ts";

const TEST_AFFIX = /^test_|[_-](?:test|spec|unittest)s?$|(?:Tests?|Spec|IT)$/;

/** Tests that a runner's conventions tie to the files reached, though no edge does. */
export function testsByConvention(tests: string[], reached: Reached[]): Reached[] {
  const byFolder = Map.groupBy(tests, folderOf);
  const bySubject = Map.groupBy(tests, (path) => stemOf(path).replace(TEST_AFFIX, ""));
  return reached.flatMap(({ path, depth, guessed }) => {
    const tied = (paths: string[], reason: string, guess = guessed) =>
      paths.map((test) => ({ path: test, reason, depth: depth + 1, guessed: guess }));
    const folder = folderOf(path);
    if (nameOf(path) === "conftest.py") {
      const below = tests.filter((test) => test.endsWith(".py") && isBelow(folder, test));
      return tied(below, `takes fixtures from ${path}`);
    }
    const family = familyOf(path);
    if (!family || (family !== "go" && depth > 1) || isTestPath(path)) return [];
    const akin = (paths: string[] = []) => paths.filter((test) => familyOf(test) === family);
    if (family === "go") {
      return tied(akin(byFolder.get(folder)), `tests the package of ${path}`);
    }
    const namesake = nearestTo(path, akin(bySubject.get(stemOf(path))));
    return namesake ? tied([namesake], `is named after ${path}`, true) : [];
  });
}

/** Whether running a file runs tests: it is a test file, or has a module of them, as in Rust. */
export function holdsTests(graph: CodeGraph, path: string, limit: TimeLimit): boolean {
  const { index } = graph.definitions;
  if (!index.file(path)) return false;
  // What merely lies among the tests, and is imported, is a helper.
  if (isTestPath(path)) return isNamedAsTest(path) || graph.importersOf(path, limit).length === 0;
  return familyOf(path) === "rust" &&
    index.spans(path).some(({ name, kind }) => kind === "module" && /^tests?$/.test(name));
}
