// Watches each test file where it runs, for what Jest's results leave out.
"use strict";
const { disarmedAssertions } = require("./assertions.cjs");
const { watchBody, watchDeclarers } = require("./bodies.cjs");
const { framesOf } = require("./failure.cjs");
const { job } = require("./job.cjs");
const { openJournal } = require("./journal.cjs");
const { afterLoad, around, writableExports } = require("./patch.cjs");
const copy = job.original && require("./copy.cjs");
const recorder = job.traces && require("./recorder.cjs");

/** The field of a file's result that takes the details of its tests to the main process. */
const DETAILS = "graphyloopDetails";
const keyOf = (titles) => JSON.stringify(titles);
const transformed = [];
const bodies = new WeakMap();

function collectDetails(block, titles, details, disarmed) {
  for (const child of block.children) {
    const path = [...titles, child.name];
    if (child.children) {
      collectDetails(child, path, details, disarmed);
      continue;
    }
    // Reading a stack parses the file's source map, which is too dear for every file of a suite.
    const declared = job.only || child.errors.length > 0 ? framesOf(child.asyncError?.stack) : undefined;
    const detail = { failing: child.failing, declared, body: bodies.get(child)?.state, disarmed };
    details[keyOf(path)] = [...details[keyOf(path)] ?? [], detail];
  }
}

afterLoad(/\/jest-circus\/(build\/)?runner\.js$/, (module) => {
  recorder?.start();
  const owner = typeof module.exports === "function" ? module : writableExports(module);
  const name = owner === module ? "exports" : "default";
  around(owner, name, async (runFile, _globalConfig, _config, environment, _runtime, file) => {
    const journal = openJournal("jest", file);
    const details = {};
    const { handleTestEvent } = environment;
    let expect;
    environment.handleTestEvent = function (event, state) {
      if (event.name === "setup") {
        expect = event.runtimeGlobals?.expect;
        watchDeclarers(environment.global);
      } else if (event.name === "add_test") {
        const [test] = state.currentDescribeBlock.children.slice(-1);
        if (test && test.fn === event.fn) bodies.set(test, watchBody(test));
      } else if (event.name === "run_finish") {
        collectDetails(state.rootDescribeBlock, [], details, disarmedAssertions(expect, environment.global.expect));
      }
      return handleTestEvent?.call(this, event, state);
    };
    try {
      return Object.assign(await runFile(), { [DETAILS]: details });
    } finally {
      if (copy) copy.writeLeaks(journal, transformed.splice(0));
      recorder?.finish([file]);
      journal.end();
      journal.close();
    }
  });
});

if (copy) {
  afterLoad(/\/@jest\/transform\/build\/index\.js$/, (module) => {
    around(writableExports(module), "createScriptTransformer", async (create) => {
      const transformer = await create();
      for (const name of ["transform", "transformAsync", "transformJson"]) {
        around(transformer, name, (transform, file) => {
          transformed.push(file);
          return transform();
        });
      }
      return transformer;
    });
  });
}

module.exports = { DETAILS, keyOf };
