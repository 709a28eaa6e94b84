// A setup file would pass through the project's plugins, so Vitest's workers get arguments instead.
"use strict";
const { syncBuiltinESMExports } = require("module");
const { around } = require("./patch.cjs");

const WORKER = /[\\/](vitest[\\/]dist[\\/]workers[\\/](forks|threads)|tinypool[\\/]dist[\\/](esm[\\/])?entry[\\/]\w+)\.js$/;

/** Has each worker start with these arguments too. */
function addToWorkers(added) {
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

/** Takes those arguments out again, since a test's own `fork()` must not pass them on. */
function hideArguments() {
  process.execArgv = process.execArgv.filter((argument, index, all) =>
    !argument.startsWith(__dirname) && !(argument === "--require" && all[index + 1].startsWith(__dirname))
  );
}

module.exports = { addToWorkers, hideArguments, WORKER };
