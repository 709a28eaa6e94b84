import { posix } from "node:path";
import { isTestPath, purposeOf, type RankedFile, rankFiles } from "../../../../code/engine/mod.ts";
import type { Survey } from "../survey.ts";
import { homeOf } from "./layers.ts";
import type { Likely } from "./likely_files.ts";

/** A file at least this likely to change brings its own tests. */
const WITH_TESTS = 0.04;
/** How likely history must make a test or document to change too, and any other file. */
const OFTEN = 0.15;
const USUALLY = 0.3;
/** The same for a document that matches the goal. */
const SOMETIMES = 0.01;
/** A test that matches less well than this, beside the best one, is about something else. */
const NEARLY_BEST = 0.7;
const TEST_AFFIX = /^test_|[_-](?:test|spec)s?$|(?:Tests?|Spec)$/;
const MOST_TESTS = 4;
const MOST_NAMESAKES = 2;
const MOST_DOCUMENTS = 2;
const MOST_BY_HISTORY = 6;
const TESTS_SEARCHED = 24;

/** The tests of the likeliest files, and those of their packages that match the goal best. */
export function testsOf(survey: Survey, goal: string, files: Likely[]): string[] {
  const likely = files.filter(([, share], at) => at === 0 || share >= WITH_TESTS);
  const tests = survey.tests.filter(isTestPath).filter(isNear(survey, likely));
  const isOurs = new Set(tests);
  const matching = rankFiles(survey.index, `${goal} tests`, TESTS_SEARCHED)
    .filter(({ path }) => isOurs.has(path))
    .filter(({ score }, _, all) => score >= NEARLY_BEST * all[0]!.score)
    .slice(0, MOST_TESTS).map(({ path }) => path);
  const bySubject = Map.groupBy(tests, (path) => subjectOf(path).replace(TEST_AFFIX, ""));
  const named = likely.flatMap(([path]) => {
    const namesakes = bySubject.get(subjectOf(path)) ?? [];
    const beside = namesakes.filter((test) => posix.dirname(test) === posix.dirname(path));
    const few = beside.length > 0 ? beside : namesakes;
    // Where a file has many, each is about one thing, and the search has chosen among them.
    return few.length <= MOST_NAMESAKES ? few : [];
  });
  return [...new Set([...named, ...matching])].filter((path) => !survey.isOutput(path));
}

/** What this project changes along with such files: typings, documents, tests and the changelog. */
export function companionsOf(survey: Survey, files: Likely[], matches: RankedFile[]): string[] {
  const { index, history, code } = survey;
  const together = history.changingWith(files);
  const usual = [...together].sort((a, b) => b[1] - a[1]).flatMap(([path, likelihood]) => {
    const purpose = purposeOf(index.file(path) ?? { path, language: null });
    const isWritten = purpose === "test" || (purpose === "document" && !code.has(path));
    if (likelihood < (isWritten && index.file(path) ? OFTEN : USUALLY)) return [];
    // A folder of tests that such changes usually add to.
    if (path.endsWith("/")) return purpose === "test" ? `${path}*` : [];
    return index.file(path) && purpose !== "changelog" ? path : [];
  });
  const documents = matches.filter(({ path, purpose }) =>
    purpose === "document" && !code.has(path) && (together.get(path) ?? 0) >= SOMETIMES
  ).map(({ path }) => path);
  return [
    ...usual.filter(isNear(survey, files)).slice(0, MOST_BY_HISTORY),
    ...documents.slice(0, MOST_DOCUMENTS),
    ...changelogOf(survey, files.map(([path]) => path)),
  ].filter((path) => !survey.isOutput(path));
}

/** A test of whether a path is in the package of one of the files, or in none but the root. */
function isNear({ stack }: Survey, files: Likely[]): (path: string) => boolean {
  const homes = new Set([".", ...files.map(([path]) => homeOf(path, stack))]);
  return (path) => homes.has(homeOf(path, stack)) && !/(^|\/)examples?\//.test(path);
}

/** Where a change to the first file is noted, unless history shows that only releases write there. */
export function changelogOf({ index, history }: Survey, files: string[]): string[] {
  const logs = index.files.filter((file) => purposeOf(file) === "changelog").map(({ path }) =>
    path
  );
  const together = history.changingWith(files.map((path) => [path, 1]));
  // Some projects note each change in a file of its own.
  const notes = logs.map((path) => `${posix.dirname(path)}/`).find((folder) =>
    /change|release|news/i.test(posix.basename(folder)) && together.has(folder)
  );
  if (notes) return [`${notes}*`];
  const folderOf = (log: string) => posix.dirname(log).replace(/(^|\/)docs?$|^\.$/, "");
  return logs.filter((log) => folderOf(log) === "" || files[0]?.startsWith(`${folderOf(log)}/`))
    .filter((log) => together.has(log) || history.churn(log) === 0)
    .sort((a, b) => folderOf(b).length - folderOf(a).length).slice(0, 1);
}

/** A file's name up to its first dot. One such as `index.ts` goes by its folder's. */
function subjectOf(path: string): string {
  const name = posix.basename(path).split(".")[0]!;
  return /^(index|mod|__init__)$/.test(name)
    ? posix.basename(posix.dirname(path))
    : name.replace(/^_/, "");
}
