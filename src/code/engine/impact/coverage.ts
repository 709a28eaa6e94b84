import { count, quoteList } from "../../../lib/text/phrases.ts";
import { familyOf } from "../languages/languages.ts";
import { labelOf, type Subject } from "./targets.ts";
import { isPrivate } from "./uses/unnamed.ts";
import type { Sources } from "./uses/use.ts";
import type { Dependants } from "./walk/dependants.ts";

/** What was asked and what was found. */
interface Answer {
  asked: Subject[];
  subjects: Subject[];
  deepest: number;
  files: unknown[];
  tests: unknown[];
}

const NAMES_SHOWN = 3;

/** Says where an answer stops being complete, and what an empty one means. */
export function coverageOf(sources: Sources, walk: Dependants, answer: Answer): string[] {
  const { graph, words, time } = sources;
  const { asked, subjects, deepest, files, tests } = answer;
  if (asked.length === 0) return ["Nothing is uncommitted; name a path or a symbol"];
  if (subjects.length === 0) return ["No code changed, only comments, spacing or unused imports"];
  const undefinedNames = asked.flatMap(({ name }) => name ?? []);
  const unparsed = subjects.filter(({ path, name }) =>
    name === undefined && (!familyOf(path) || words.index.records.get(path)?.skip)
  ).map(({ path }) => path);
  const unsearched = words.unsearched();
  const reasons = [...new Set(unsearched.map(({ reason }) => reason))].join(", ");
  const followed = new Set(subjects.map((subject) => labelOf(graph, subject)));
  const doubted = [...walk.doubted.difference(new Set(walk.reached.map(({ path }) => path)))];
  const gaps = [
    words.index.partial &&
    "Partial answer: the index is still being built, so ask again for the rest",
    time.wasReached &&
    'Partial answer: time ran out before all was followed. Ask again, or run "graphyloop impact"',
    unsearched.length > 0 &&
    `${count(unsearched.length, "file was", "files were")} not searched (${reasons}): ${
      quoteList(unsearched.map(({ path }) => path), NAMES_SHOWN)
    }`,
    doubted.length > 0 &&
    `${
      count(doubted.length, "file")
    } with no tie to this may use one of its names; give a symbol to list them: ${
      quoteList(doubted, NAMES_SHOWN)
    }`,
    ...walk.unnamed
      .filter(({ definition: { path, index } }) =>
        followed.has(labelOf(graph, { path, symbol: index }))
      )
      .slice(0, NAMES_SHOWN)
      .map(({ definition, why }) =>
        `${graph.definitions.fullName(definition)} ${why}, so it may run without being named`
      ),
  ].filter((note) => note !== false);
  return [
    ...gaps,
    files.length === 0 &&
    meaningOfNone(sources, walk, subjects, gaps.length + walk.unsearched.length > 0),
    undefinedNames.length > 0 &&
    `No definition of ${
      quoteList(undefinedNames, NAMES_SHOWN)
    } was found, so every use of the name is listed`,
    unparsed.length > 0 &&
    `${count(unparsed.length, "target")} not parsed as code, and found only where named: ${
      quoteList(unparsed, NAMES_SHOWN)
    }`,
    walk.unsearched.length > 0 &&
    "Further out only imports were followed, so some of those files may be unaffected",
    walk.isCut && "Thousands of files are affected, and the farthest were not counted",
    deepest < Infinity && `Only ${count(deepest, "step was", "steps were")} followed`,
    tests.length === 0 && "No test is known to reach this, so run the project's checks",
  ].filter((note) => note !== false);
}

function meaningOfNone(sources: Sources, walk: Dependants, subjects: Subject[], hasGaps: boolean) {
  const { mentions, generated } = walk.unlisted;
  if (hasGaps || mentions + generated > 0 || walk.direct.length > 0) {
    return "No use was found in other code";
  }
  const isClosed = subjects.every(({ path, symbol }) => {
    const definition = sources.graph.definitions.of(path)[symbol ?? -1];
    return definition && isPrivate(sources, definition);
  });
  return isClosed
    ? "Nothing depends on this"
    : "No file here uses this, but a framework or another project may";
}
