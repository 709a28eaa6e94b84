// All of Mocha's files share a process, so the counters are read whenever another file's turn begins.
"use strict";
const recorder = require("./recorder.cjs");

const ONCE_FOR_A_SUITE = /^"(before|after) all"/;

/** Follows one run. `fileOf(test)` gives the file that a test is credited to. */
function followRun(fileOf) {
  /** While files load, and in hooks around several files' tests, there is none. */
  let current;
  const turnTo = (file) => {
    if (file !== current) recorder.finish(current ? [current] : []);
    current = file;
  };
  return (event, runnable) => {
    if (event === "test" && !runnable.isPending()) turnTo(fileOf(runnable));
    if (event === "hook" && ONCE_FOR_A_SUITE.test(runnable.title)) {
      const files = new Set();
      runnable.parent.eachTest((test) => files.add(fileOf(test)));
      turnTo(files.size === 1 ? [...files][0] : undefined);
    }
    if (event === "end") {
      recorder.finish(current ? [current] : []);
      recorder.shareModules();
    }
  };
}

module.exports = { followRun };
