// Required by each of Vitest's workers. What it notes on tasks and results travels with them.
"use strict";
const { createRequire } = require("module");
const { pathToFileURL } = require("url");
const { disarmedAssertions } = require("./assertions.cjs");
const { watched } = require("./bodies.cjs");
const { hideArguments, WORKER } = require("./vitest_workers.cjs");

const { set } = WeakMap.prototype;

/** The private map in which the runner keeps each test's function. */
function functionsOf({ setFn }) {
  let functions;
  WeakMap.prototype.set = function () {
    functions = this;
  };
  try {
    setFn({}, () => {});
  } finally {
    WeakMap.prototype.set = set;
  }
  return functions;
}

function watchTests(runner) {
  const files = new WeakSet();
  function checkAfter(file) {
    if (!file || files.has(file)) return;
    files.add(file);
    runner.getHooks(file).afterAll.unshift(() => {
      file.result.graphyloopDisarmed = disarmedAssertions(globalThis[Symbol.for("expect-global")], globalThis.expect);
    });
  }
  functionsOf(runner).set = function (test, fn) {
    if (this.has(test)) return set.call(this, test, fn);
    test.graphyloopIsWatched = true;
    const onChange = (state) => {
      if (test.result) test.result.graphyloopBody = state;
      checkAfter(test.file);
    };
    return set.call(this, test, watched(fn, onChange, { mayTakeCallback: false }));
  };
}

hideArguments();
// Once Node has set up its loaders. A thread that a test starts inherits this file, and is no worker.
setImmediate(async () => {
  if (!WORKER.test(process.argv[1])) return;
  try {
    watchTests(await import(pathToFileURL(createRequire(process.argv[1]).resolve("@vitest/runner"))));
  } catch {
    // A version that is laid out otherwise runs unwatched.
  }
});
