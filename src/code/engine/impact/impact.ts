import { realPathWithin } from "../../../lib/files.ts";
import { count, quoteList } from "../../../lib/text/phrases.ts";
import type { CodeIndex } from "../index/code_index.ts";
import { familyOf } from "../languages/languages.ts";
import { CodeGraph, codeGraph } from "../graph/code_graph.ts";
import { folderOf, stemOf } from "../graph/project_files.ts";
import { lazy } from "../graph/memo.ts";
import { calleesOf, dependantsOf, type Reached } from "./spread.ts";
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
  /** Where the answer stops being complete. */
  coverage: string[];
}

/** Traces the dependants, callees and tests of some files and symbols. */
export function traceImpact(root: string, index: CodeIndex, question: ImpactQuestion): Impact {
  const { targets, changed, limit, depth = Infinity } = question;
  const deleted = deletedAmong(root, index, question);
  const graph = deleted.length > 0
    ? new CodeGraph(root, index, deleted)
    : codeGraph({ root }, index);
  const subjects: Subject[] = [
    ...changed.map((path) => ({ path })),
    ...targets.flatMap((target) => subjectsOf(graph, target)),
  ];
  const dependants = [
    ...dependantsOf(graph, subjects, depth),
    ...throughOrphans(graph, deleted, depth),
  ];
  const reached = onePerFile([...dependants, ...testsByConvention(graph, onePerFile(dependants))]);
  const wholeFiles = new Set(subjects.filter((it) => it.symbol === undefined).map((it) => it.path));
  const files = onePerFile([...dependants, ...reached].filter((it) => it.depth > 0))
    .filter(({ path }) => !wholeFiles.has(path));
  const lists = {
    targets: [...new Set(subjects.map((subject) => labelOf(graph, subject)))],
    files: files.map((file) => itemOf(graph, { ...file, symbol: undefined })),
    tests: reached.map(({ path }) => path).filter((path) => holdsTests(graph, path)),
    callees: calleesOf(graph, subjects, depth).filter((it) => it.depth > 0).sort(nearestFirst)
      .map((callee) => itemOf(graph, callee)),
  };
  const omitted: Impact["omitted"] = {};
  const cut = <Name extends keyof typeof lists>(name: Name, most: number) => {
    if (lists[name].length > most) omitted[name] = lists[name].length - most;
    return lists[name].slice(0, most) as typeof lists[Name];
  };
  return {
    targets: cut("targets", limit),
    files: cut("files", limit),
    tests: cut("tests", limit),
    callees: cut("callees", Math.ceil(limit / 2)),
    ...Object.keys(omitted).length > 0 && { omitted },
    coverage: coverageOf(index, subjects, lists.tests, depth),
  };
}

/** The targets that no longer exist. One that was typed counts only if something imports it. */
function deletedAmong(
  root: string,
  index: CodeIndex,
  { targets, changed }: ImpactQuestion,
): string[] {
  const isAbsent = (path: string) => !index.file(path) && !realPathWithin(root, path);
  const typed = targets.filter((target) =>
    familyOf(target) && isPathLike(target) && isAbsent(target)
  );
  const graph = lazy(() => new CodeGraph(root, index, typed));
  return [
    ...changed.filter(isAbsent),
    ...typed.filter((path) => graph().importersOf(path).length > 0),
  ];
}

/** The likely users of deleted files, and all that depends on those. */
function throughOrphans(graph: CodeGraph, deleted: string[], depth: number): Reached[] {
  const orphans = new Map(
    deleted.flatMap((path) => orphansOf(graph, path)).map((it) => [it.path, it]),
  );
  return dependantsOf(graph, [...orphans.values()], depth - 1).map((reached) =>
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

function nearestFirst(a: Reached, b: Reached): number {
  return a.depth - b.depth || Number(a.guessed) - Number(b.guessed) ||
    Number(isTestPath(a.path)) - Number(isTestPath(b.path));
}

/** For each file, its surest and then shortest way of being reached. */
function onePerFile(reached: Reached[]): Reached[] {
  return [...Map.groupBy(reached, ({ path }) => path).values()]
    .map((ways) =>
      ways.sort((a, b) => Number(a.guessed) - Number(b.guessed) || a.depth - b.depth)[0]!
    )
    .sort(nearestFirst);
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
  depth: number,
): string[] {
  if (subjects.length === 0) return ["Nothing is uncommitted; name a path or a symbol"];
  const unparsed = subjects.map(({ path }) => path)
    .filter((path) => !familyOf(path) || index.records.get(path)?.skip);
  return [
    index.partial && "The index is still being built, so ask again for the rest",
    unparsed.length > 0 &&
    `${count(unparsed.length, "target")} not parsed as code, and found only where imported: ${
      quoteList(unparsed, 3)
    }`,
    depth < Infinity && `Only ${count(depth, "step was", "steps were")} followed`,
    tests.length === 0 && "No test is known to reach this, so run the project's checks",
    "Reflection, names in strings, injected dependencies and calls across languages are not followed",
  ].filter((note) => note !== false);
}
