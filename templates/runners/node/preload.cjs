// Every Node process of a check loads this, so it only lays traps and loads a hook when one springs.
"use strict";

// Loading `worker_threads` to ask would cost more than all the rest.
const isMainThread = !process.chdir.disabled;
const isWatchable = !process.versions.deno && !process.versions.bun && !process.permission &&
  parseInt(process.versions.node, 10) >= 14 && isMainThread;

if (isWatchable) {
  const { job } = require("./job.cjs");
  const { afterLoad } = require("./patch.cjs");

  if (job.original) require("./copy.cjs").stayInCopy();
  require("./node_test_trap.cjs");
  afterLoad(/\/mocha\/lib\/mocha\.c?js$/, (module) => require("./mocha.cjs").hook(module.exports));
  afterLoad(/\/mocha\/lib\/cli\/run-helpers\.c?js$/, (module) => require("./mocha.cjs").hookCli(module));
  afterLoad(/\/@jest\/core\/build\/(jest|index)\.js$/, (module) => require("./jest.cjs").hook(module));
  afterLoad(/\/jest-config\/build\/index\.js$/, (module) => require("./jest.cjs").hookConfig(module));
  if (/[\\/]vitest(\.mjs)?$/.test(process.argv[1])) require("./vitest.cjs").hook(process.argv[1]);

  // A few files' tests cannot reach a threshold that was set for all.
  if (job.only) {
    const pass = async () => {};
    afterLoad(/\/nyc\/index\.js$/, (module) => module.exports.prototype.checkCoverage = pass);
    afterLoad(/\/c8\/lib\/commands\/check-coverage\.js$/, (module) => module.exports.checkCoverages = pass);
  }
}
