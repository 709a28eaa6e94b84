"use strict";
const { readFileSync } = require("fs");
const { parse, resolve } = require("path");
const { isSelected, job, realPath } = require("./job.cjs");

const DECLARES_TESTS = /\b(describe|context|it|specify|suite|test)(\.\w+)?\s*\(/;
const DECLARES_ROOT_HOOK = /^(before|after|beforeEach|afterEach|setup|teardown|suiteSetup|suiteTeardown)\s*\(/m;

/**
 * Of the files that Mocha would load, those that the selected tests need. All files share one
 * process, so any of them may set things up for the others, or import a selected file.
 */
function filesToLoad(files, setupFiles = []) {
  const listed = new Set(files.map(realPath));
  const imports = job.only.filter((file) => !listed.has(file)).map((file) => `/${parse(file).name}`);
  const texts = new Map(files.map((file) => [file, readFileSync(file, "utf8")]));
  const holdsSelected = (file) =>
    isSelected(resolve(file)) ||
    imports.some((name) => ["'", '"', "."].some((end) => texts.get(file).includes(name + end)));
  if (!files.some(holdsSelected)) return [];
  const setup = new Set(setupFiles.map(realPath));
  const setsUp = (file) =>
    setup.has(realPath(file)) || !DECLARES_TESTS.test(texts.get(file)) || DECLARES_ROOT_HOOK.test(texts.get(file));
  const needed = files.filter((file) => holdsSelected(file) || setsUp(file));
  // No file may load ahead of one that sets things up for it.
  const fixed = needed.map(setsUp).lastIndexOf(true) + 1;
  const isFirst = (file) => Number(job.first.includes(realPath(file)));
  return [...needed.slice(0, fixed), ...needed.slice(fixed).sort((a, b) => isFirst(b) - isFirst(a))];
}

module.exports = { filesToLoad };
