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
  return files.filter((file) =>
    holdsSelected(file) || setup.has(realPath(file)) ||
    !DECLARES_TESTS.test(texts.get(file)) || DECLARES_ROOT_HOOK.test(texts.get(file))
  );
}

module.exports = { filesToLoad };
