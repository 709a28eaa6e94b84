import { posix } from "node:path";
import { familyOf, isTestPath, languageOf, purposeOf } from "../../../code/engine/mod.ts";

const PROSE =
  /\.(?:md|markdown|rst|adoc)$|(?:^|\/)(?:licen[sc]e|copying|notice|authors|readme|changes|changelog|history|news|notes?|todo|codeowners)(?:-[\w-]+)?(?:\.txt)?$/i;
/** What is for people, editors and hosting services, whatever its format. */
const ABOUT_THE_PROJECT =
  /^\.(?:github|gitlab|circleci|vscode|idea|devcontainer|changeset|graphyloop\/backlog)\/.*\.(?:md|ya?ml|json|xml)$|(?:^|\/)docs?\/.*\.(?:txt|png|jpe?g|gif|svg|pdf)$|^(?:\.mailmap|[^/]*notes?[^/]*\.txt)$/i;
/** Prose in these is a program's content or a test's input. */
const HOLDS_DATA =
  /(?:^|\/)_*(?:src|lib|app|content|templates?|resources|tests?|specs?|testdata|fixtures?|snapshots)_*\//;
const EXPLAINS_ITS_FOLDER = /(?:^|\/)(?:readme|changelog|contributing|notes)[^/]*$/i;
const FIXTURES = /(?:^|\/)_*(?:testdata|fixtures?|snapshots)_*\//;
const CONFIG_SCRIPT =
  /(?:^|\/)(?:[^/]*\.(?:config|workspace|conf)\.[cm]?[jt]s|\.[^/]*rc\.[cm]?[jt]s|setup\.py|noxfile\.py|(?:site|user)customize\.py|build\.rs|[^/]*\.gradle\.kts|(?:module|package)-info\.java)$/;
/** The names that say nothing of a module but where it is. */
const NAMED_BY_FOLDER = /^(?:index|__init__|__main__)$/;

/** Whether a file matters to a check only if something names it. */
export function isProse(path: string): boolean {
  if (ABOUT_THE_PROJECT.test(path)) return true;
  return PROSE.test(path) && !FIXTURES.test(path) &&
    (!HOLDS_DATA.test(path) || EXPLAINS_ITS_FOLDER.test(path));
}

/** Whether a file is code that runs only where it is imported, unlike a tool's config. */
export function isModule(path: string): boolean {
  return !!familyOf(path) && familyOf(path) !== "bash" && !CONFIG_SCRIPT.test(path);
}

/** Whether a file is a test, or lives with tests. */
export function servesTests(path: string): boolean {
  return isTestPath(path) || purpose(path) === "test";
}

/** Whether a file is an example or a benchmark, which tests are not expected to run. */
export function isSample(path: string): boolean {
  return purpose(path) === "example" || purpose(path) === "benchmark";
}

function purpose(path: string) {
  return purposeOf({ path, language: languageOf(path) ?? null });
}

/** The word by which other files import a module. */
export function moduleName(path: string): string {
  const stem = posix.basename(path).replace(/(?<=.)(?:\.d)?\.\w+$/, "");
  return NAMED_BY_FOLDER.test(stem) ? posix.basename(posix.dirname(path)) : stem;
}
