import { realPathWithin } from "../../../lib/files.ts";
import { CodeGraph } from "../graph/code_graph.ts";
import type { TimeLimit } from "../graph/time_limit.ts";
import type { Refreshed } from "../index/open.ts";
import { familyOf } from "../languages/languages.ts";
import { compare, type FileChange } from "./changes.ts";
import { coverageOf } from "./coverage.ts";
import { sourcesFor } from "./sources.ts";
import { isPathLike, labelOf, type Subject, subjectsOf } from "./targets.ts";
import type { Sources, Unlisted, Use } from "./uses/use.ts";
import { nearestFirst, onePerFile, withConventions } from "./walk/by_file.ts";
import { calleesOf } from "./walk/callees.ts";
import { Dependants } from "./walk/dependants.ts";
import type { Reached } from "./walk/spread.ts";
import { onlyImporting } from "./walk/steps.ts";
import { holdsTests } from "./walk/tests_to_run.ts";

/** What to trace, and how much of it to list. */
export interface ImpactQuestion {
  /** Paths and symbols, as a person would write them. */
  targets: string[];
  /** With no targets, the uncommitted change. Otherwise the committed text of files among them. */
  changed: FileChange[];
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
  /** The lines that use a target, and those that may. */
  lines?: number[];
  possibleLines?: number[];
  /** Set if those lines do nothing else. */
  only?: "imports" | "types";
}

/** What a change can affect. Each list is nearest first. */
export interface Impact {
  targets: string[];
  /** In files with uncommitted edits, what was followed in place of the whole file. */
  changed?: string[];
  files: ImpactItem[];
  tests: string[];
  callees: ImpactItem[];
  /** The invariants, decisions, requirements and records of work that cover this code. */
  memories?: string[];
  /** How many lines hold a target's name and are not listed, by the reason. */
  unlisted?: Partial<Unlisted>;
  /** How many were left off each list. */
  omitted?: Partial<Record<"targets" | "changed" | "files" | "tests" | "callees", number>>;
  /** Set if time ran out, so that files and tests may be missing. */
  partial?: true;
  /** Where the answer stops being complete. */
  coverage: string[];
}

const MOST_EFFORT = 14_000;
const MOST_CALLERS_FOLLOWED = 100;

/** Traces the dependants, callees and tests of some files and symbols. */
export async function traceImpact(
  root: string,
  refreshed: Refreshed,
  question: ImpactQuestion,
  time: TimeLimit,
): Promise<Impact> {
  const { limit, depth: deepest = Infinity } = question;
  const sources = sourcesFor(root, refreshed, [
    ...question.changed.map(({ path }) => path),
    ...deletedAndImported(root, refreshed, question.targets, time),
  ], time);
  const { graph, words } = sources;
  const { asked, subjects, edited, changed } = await subjectsFor(root, sources, question);
  const walk = new Dependants(sources, subjects, {
    isThorough: false,
    mostEffort: MOST_EFFORT,
    enough: limit,
    deepest,
  });
  const reached = withConventions(sources, [...walk.reached, ...importersOf(sources, edited)])
    .filter(({ path, depth }) => path !== "" && depth <= deepest);
  const wholeFiles = new Set(asked.filter(isFile).map(({ path }) => path));
  const inOrder = (ways: Reached[]) => nearestFirst(sources, onePerFile(ways));
  const callees = calleesOf(
    graph,
    subjects,
    { deepest, limit: time },
    MOST_CALLERS_FOLLOWED,
  );
  const lists = {
    targets: [...new Set(asked.map((subject) => labelOf(graph, subject)))],
    changed,
    files: generatedLast(
      sources,
      inOrder(reached.filter((it) => it.depth > 0 && !wholeFiles.has(it.path))),
    ),
    tests: inOrder(reached.filter(({ path }) => holdsTests(graph, path, time))).map(({ path }) =>
      path
    ),
    callees: nearestFirst(sources, callees),
  };
  const omitted: Impact["omitted"] = {};
  const cut = <Name extends keyof typeof lists>(name: Name, most: number) => {
    if (lists[name].length > most) omitted[name] = lists[name].length - most;
    return lists[name].slice(0, most) as typeof lists[Name];
  };
  const direct = Map.groupBy(walk.direct, ({ path }) => path);
  const unlisted = Object.entries(walk.unlisted).filter(([, lines]) => lines > 0);
  return {
    targets: cut("targets", limit),
    ...changed.length > 0 && { changed: cut("changed", limit) },
    files: cut("files", limit).map((file) => ({
      ...itemOf(graph, { ...file, symbol: undefined }),
      ...linesOf(direct.get(file.path) ?? [], limit),
    })),
    tests: cut("tests", limit),
    callees: cut("callees", Math.ceil(limit / 2)).map((callee) => itemOf(graph, callee)),
    ...unlisted.length > 0 && { unlisted: Object.fromEntries(unlisted) },
    ...Object.keys(omitted).length > 0 && { omitted },
    ...(words.index.partial || time.wasReached) && { partial: true },
    coverage: coverageOf(sources, walk, { asked, subjects, deepest, ...lists }),
  };
}

function isFile({ symbol, name }: Subject): boolean {
  return symbol === undefined && name === undefined;
}

/** What was asked for, and what to follow: in a file that was edited, the symbols that changed. */
async function subjectsFor(root: string, sources: Sources, { targets, changed }: ImpactQuestion) {
  const earlier = new Map(changed.map((change) => [change.path, change]));
  const asked: Subject[] = targets.length > 0
    ? targets.flatMap((target) => subjectsOf(sources, target))
    : changed.map(({ path }) => ({ path }));
  const found = {
    asked,
    subjects: [] as Subject[],
    edited: [] as string[],
    changed: [] as string[],
  };
  for (const subject of asked) {
    const { path } = subject;
    const edit = isFile(subject) && earlier.get(path);
    const compared = edit && !sources.time.isUp() && await compare(root, sources.words.index, edit);
    if (!compared || targets.length > 0 && compared.subjects.length === 0) {
      found.subjects.push(subject);
      continue;
    }
    found.subjects.push(...compared.subjects);
    if (compared.change.topLevel) continue;
    if (targets.length > 0) found.edited.push(path);
    found.changed.push(
      ...compared.change.symbols.map(({ name, after }) =>
        `${path}:${name}${after ? "" : " (removed)"}`
      ),
    );
  }
  return found;
}

/** Whoever names an edited file is told all that imports it, though only the edit is followed. */
function importersOf({ graph, time }: Sources, edited: string[]): Reached[] {
  return edited.flatMap((file) =>
    graph.importersOf(file, time).map((edge) => ({ ...onlyImporting(file, edge), depth: 1 }))
  );
}

/** A path that was typed and does not exist counts as deleted only if something imports it. */
function deletedAndImported(
  root: string,
  { index }: Refreshed,
  targets: string[],
  time: TimeLimit,
) {
  const absent = targets.filter((target) =>
    familyOf(target) && isPathLike(target) && !index.file(target) && !realPathWithin(root, target)
  );
  if (absent.length === 0) return [];
  const graph = new CodeGraph(root, index, absent);
  return absent.filter((path) => graph.importersOf(path, time).length > 0);
}

/** Only direct users are looked into, since that means reading them. */
function generatedLast({ words }: Sources, files: Reached[]): Reached[] {
  const { early = [], late = [] } = Object.groupBy(
    files,
    ({ path, depth, use }) =>
      depth === 1 && use && words.textOf(path).isGenerated() ? "late" : "early",
  );
  return [...early, ...late];
}

function itemOf(graph: CodeGraph, { path, symbol, reason, depth, guessed }: Reached): ImpactItem {
  const named = symbol !== undefined &&
    { symbol: graph.definitions.fullName({ path, index: symbol }) };
  return { path, ...named, reason, depth, ...guessed && { guessed } };
}

function linesOf(uses: Use[], most: number): Partial<ImpactItem> {
  const sure = new Set(uses.filter(({ resolved }) => resolved).map(({ line }) => line));
  const possible = new Set(uses.map(({ line }) => line)).difference(sure);
  const sorted = (lines: Set<number>) => [...lines].sort((a, b) => a - b).slice(0, most);
  const kinds = new Set(uses.map(({ kind }) => kind));
  const isInert = kinds.size > 0 && kinds.isSubsetOf(new Set(["import", "type"]));
  return {
    ...sure.size > 0 && { lines: sorted(sure) },
    ...possible.size > 0 && { possibleLines: sorted(possible) },
    ...isInert && { only: kinds.has("type") ? "types" : "imports" },
  };
}
