import { realPathWithin } from "../../../lib/files.ts";
import { count, quoteList } from "../../../lib/text/phrases.ts";
import type { CodeIndex } from "../index/code_index.ts";
import { familyOf } from "../languages/languages.ts";
import { CodeGraph, codeGraph } from "../graph/code_graph.ts";
import { folderOf, stemOf } from "../graph/project_files.ts";
import type { TimeLimit } from "../graph/time_limit.ts";
import { lazy } from "../graph/memo.ts";
import { calleesOf, dependantsOf, type Reach, type Reached } from "./spread.ts";
import { isPathLike, type Subject, subjectsOf } from "./targets.ts";
import { isTestPath } from "../graph/test_paths.ts";
import { holdsTests, testsByConvention } from "./tests_to_run.ts";

/** What to trace, and how much of it to list. */
export interface ImpactQuestion {
  /** Paths and symbols, as a person would write them. */
  targets: string[];
  /** Exact paths, some of which may have been deleted. */
  changed: string[];
  limit: number;
  depth?: number;
}

/** A file or symbol in an answer. */
export interface ImpactItem {
  path: string;
  symbol?: string;
  reason: string;
  depth: number;
  guessed?: true;
}

/** What a change can affect. Each list is nearest first. */
export interface Impact {
  targets: string[];
  files: ImpactItem[];
  tests: string[];
  callees: ImpactItem[];
  /** How many were left off each list. */
  omitted?: Partial<Record<"targets" | "files" | "tests" | "callees", number>>;
  /** Set if time ran out, so that files and tests may be missing. */
  partial?: true;
  /** Where the answer stops being complete. */
  coverage: string[];
}

/** Traces the dependants, callees and tests of some files and symbols. */
export function traceImpact(
  root: string,
  index: CodeIndex,
  question: ImpactQuestion,
  time: TimeLimit,
): Impact {
  const { targets, changed, limit, depth = Infinity } = question;
  const reach = { deepest: depth, limit: time };
  const deleted = deletedAmong(root, index, question, time);
  const graph = deleted.length > 0
    ? new CodeGraph(root, index, deleted)
    : codeGraph({ root }, index);
  const subjects: Subject[] = [
    ...changed.map((path) => ({ path })),
    ...targets.flatMap((target) => subjectsOf(graph, target)),
  ];
  const dependants = [
    ...dependantsOf(graph, subjects, reach),
    ...throughOrphans(graph, deleted, reach),
  ];
  const tests = new Set(index.paths().filter(isTestPath));
  const inOrder = (reached: Reached[]) => nearestFirst(reached, tests);
  const byConvention = testsByConvention([...tests], inOrder(onePerFile(dependants)));
  const reached = inOrder(onePerFile([...dependants, ...byConvention]));
  const wholeFiles = new Set(subjects.filter((it) => it.symbol === undefined).map((it) => it.path));
  const files = inOrder(onePerFile([...dependants, ...reached].filter((it) => it.depth > 0)))
    .filter(({ path }) => !wholeFiles.has(path));
  const lists = {
    targets: [...new Set(subjects.map((subject) => labelOf(graph, subject)))],
    files,
    tests: reached.map(({ path }) => path).filter((path) => holdsTests(graph, path, time)),
    callees: inOrder(calleesOf(graph, subjects, reach).filter((it) => it.depth > 0)),
  };
  const omitted: Impact["omitted"] = {};
  const cut = <Name extends keyof typeof lists>(name: Name, most: number) => {
    if (lists[name].length > most) omitted[name] = lists[name].length - most;
    return lists[name].slice(0, most) as typeof lists[Name];
  };
  return {
    targets: cut("targets", limit),
    files: cut("files", limit).map((file) => itemOf(graph, { ...file, symbol: undefined })),
    tests: cut("tests", limit),
    callees: cut("callees", Math.ceil(limit / 2)).map((callee) => itemOf(graph, callee)),
    ...Object.keys(omitted).length > 0 && { omitted },
    ...(index.partial || time.wasReached) && { partial: true },
    coverage: coverageOf(index, subjects, lists.tests, reach),
  };
}

/** The targets that no longer exist. One that was typed counts only if something imports it. */
function deletedAmong(
  root: string,
  index: CodeIndex,
  { targets, changed }: ImpactQuestion,
  time: TimeLimit,
): string[] {
  const isAbsent = (path: string) => !index.file(path) && !realPathWithin(root, path);
  const typed = targets.filter((target) =>
    familyOf(target) && isPathLike(target) && isAbsent(target)
  );
  const graph = lazy(() => new CodeGraph(root, index, typed));
  return [
    ...changed.filter(isAbsent),
    ...typed.filter((path) => graph().importersOf(path, time).length > 0),
  ];
}

/** The likely users of deleted files, and all that depends on those. */
function throughOrphans(graph: CodeGraph, deleted: string[], { deepest, limit }: Reach): Reached[] {
  const orphans = new Map(
    deleted.flatMap((path) => orphansOf(graph, path)).map((it) => [it.path, it]),
  );
  return dependantsOf(graph, [...orphans.values()], { deepest: deepest - 1, limit }).map((
    reached,
  ) =>
    reached.depth === 0
      ? orphans.get(reached.path)!
      : { ...reached, depth: reached.depth + 1, guessed: true }
  );
}

/** Guesses who used a deleted file without naming its path, now that its symbols are gone. */
function orphansOf({ definitions, layout }: CodeGraph, deleted: string): Reached[] {
  const family = familyOf(deleted);
  const name = stemOf(deleted);
  const orphans = (paths: string[], reason: string) =>
    paths.filter((path) => path !== deleted && familyOf(path) === family)
      .map((path) => ({ path, reason, depth: 1, guessed: true }));
  if (family === "go") {
    return orphans(layout.filesIn(folderOf(deleted)), `shared a package with ${deleted}`);
  }
  if (!family || family === "script" || family === "python") return [];
  const className = name.replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());
  return orphans(
    definitions.filesReferencing(className),
    `uses ${className}, and ${deleted} is deleted`,
  );
}

/** At one distance, sure ways come before guesses, and then source before tests. */
function nearestFirst(reached: Reached[], tests: Set<string>): Reached[] {
  const rankOf = ({ depth, guessed, path }: Reached) => 4 * depth + 2 * +guessed + +tests.has(path);
  return [...Map.groupBy(reached, rankOf)].sort(([a], [b]) => a - b).flatMap(([, alike]) => alike);
}

/** For each file, its surest and then shortest way of being reached. */
function onePerFile(reached: Reached[]): Reached[] {
  const best = new Map<string, Reached>();
  for (const way of reached) {
    const known = best.get(way.path);
    if (!known || (+way.guessed - +known.guessed || way.depth - known.depth) < 0) {
      best.set(way.path, way);
    }
  }
  return [...best.values()];
}

function labelOf({ definitions }: CodeGraph, { path, symbol }: Subject): string {
  return symbol === undefined ? path : `${path}:${definitions.fullName({ path, index: symbol })}`;
}

function itemOf(graph: CodeGraph, { path, symbol, reason, depth, guessed }: Reached): ImpactItem {
  const named = symbol !== undefined &&
    { symbol: graph.definitions.fullName({ path, index: symbol }) };
  return { path, ...named, reason, depth, ...guessed && { guessed } };
}

function coverageOf(
  index: CodeIndex,
  subjects: Subject[],
  tests: string[],
  { deepest: depth, limit }: Reach,
): string[] {
  if (subjects.length === 0) return ["Nothing is uncommitted; name a path or a symbol"];
  const unparsed = subjects.map(({ path }) => path)
    .filter((path) => !familyOf(path) || index.records.get(path)?.skip);
  const reduced = index.reduced().filter(familyOf);
  return [
    index.partial && "Partial answer: the index is still being built, so ask again for the rest",
    limit.wasReached &&
    'Partial answer: time ran out before all was followed. Ask again, or run "graphyloop impact"',
    unparsed.length > 0 &&
    `${count(unparsed.length, "target")} not parsed as code, and found only where imported: ${
      quoteList(unparsed, 3)
    }`,
    reduced.length > 0 &&
    `${count(reduced.length, "file")} too large to parse whole may hold further users: ${
      quoteList(reduced, 3)
    }`,
    depth < Infinity && `Only ${count(depth, "step was", "steps were")} followed`,
    tests.length === 0 && "No test is known to reach this, so run the project's checks",
    "Reflection, names in strings, injected dependencies and calls across languages are not followed",
  ].filter((note) => note !== false);
}
