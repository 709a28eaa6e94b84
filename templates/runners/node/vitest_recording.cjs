// Has Vitest's workers record.
"use strict";
const { join } = require("path");
const recorder = require("./recorder.cjs");

/** The arguments with which a worker records. */
function workerArguments({ coverage }) {
  if (coverage?.enabled && coverage.provider !== "istanbul") recorder.borrow();
  return [...recorder.workerArguments(), "--require", join(__dirname, "vitest_worker.cjs")];
}

/** Marks the files that run elsewhere, as in a browser, or on modules that other files loaded. */
function markUnrecorded(specs) {
  recorder.markUnseen(specs.filter((spec) => {
    const { config } = spec.project ?? spec[0];
    const pool = spec.pool ?? config.pool;
    return !/^(forks|threads)$/.test(pool) || (config.poolOptions?.[pool]?.isolate ?? config.isolate) === false;
  }).map((spec) => spec.moduleId ?? spec[1]));
}

module.exports = { markUnrecorded, workerArguments };
