"use strict";
const { job, restoreEnvironment } = require("./job.cjs");
const { openJournal } = require("./journal.cjs");
const { atExit } = require("./patch.cjs");
const copy = job.original && require("./copy.cjs");

/** Makes this process a runner's. `finish(journal)` has the last word as it exits. */
function startSession(runner, finish, label) {
  restoreEnvironment();
  const journal = openJournal(runner, label);
  atExit(() => {
    finish(journal);
    if (copy) copy.writeLeaks(journal, copy.loadedFiles());
    journal.writeExitCode();
  });
  return journal;
}

module.exports = { startSession };
