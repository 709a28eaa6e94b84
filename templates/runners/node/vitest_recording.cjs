// Has Vitest's workers record. A setup file would pass through the project's plugins, so they get an argument.
"use strict";
const { syncBuiltinESMExports } = require("module");
const { join } = require("path");
const { around } = require("./patch.cjs");
const recorder = require("./recorder.cjs");

const WORKER = /[\\/](vitest[\\/]dist[\\/]workers[\\/](forks|threads)|tinypool[\\/]dist[\\/](esm[\\/])?entry[\\/]\w+)\.js$/;

/** Patches how workers start. */
function recordInWorkers({ coverage }) {
  if (coverage?.enabled && coverage.provider !== "istanbul") recorder.borrow();
  const added = [...recorder.workerArguments(), "--require", join(__dirname, "vitest_worker.cjs")];
  const withHook = (options = {}) => ({ ...options, execArgv: [...options.execArgv ?? process.execArgv, ...added] });
  around(require("child_process"), "fork", (fork, path, args, options) =>
    WORKER.test(path) && Array.isArray(args) ? fork(path, args, withHook(options)) : fork());
  const threads = require("worker_threads");
  threads.Worker = class Worker extends threads.Worker {
    constructor(path, options) {
      super(path, WORKER.test(path) ? withHook(options) : options);
    }
  };
  syncBuiltinESMExports();
}

/** Marks the files that run elsewhere, as in a browser, or on modules that other files loaded. */
function markUnrecorded(specs) {
  recorder.markUnseen(specs.filter((spec) => {
    const { config } = spec.project ?? spec[0];
    const pool = spec.pool ?? config.pool;
    return !/^(forks|threads)$/.test(pool) || (config.poolOptions?.[pool]?.isolate ?? config.isolate) === false;
  }).map((spec) => spec.moduleId ?? spec[1]));
}

module.exports = { markUnrecorded, recordInWorkers };
