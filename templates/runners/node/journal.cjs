"use strict";
// Taken now, since tests replace them with fakes.
const { closeSync, openSync, writeFileSync } = require("fs");
const { join } = require("path");
const { stringify } = JSON;
const now = process.hrtime.bigint;
const { job } = require("./job.cjs");

/**
 * Starts a file of events: `JournalEvent` in src/checks/runners/scripts/journals.ts. If it is never
 * ended, `label` is what ended early.
 */
function openJournal(runner, label = runner) {
  const started = now();
  const file = openSync(join(job.journals, `${started}-${process.pid}`), "a");
  const write = (...events) => writeFileSync(file, events.map((event) => `${stringify(event)}\n`).join(""));
  write({ runner, label, started: Number(started) });
  return {
    write,
    writeTests: (tests) => write(...tests.map((test) => ({ test }))),
    writeExitCode: () => write({ exitCode: Number(process.exitCode ?? 0) }),
    end: () => write({ ended: true }),
    close: () => closeSync(file),
  };
}

module.exports = { openJournal };
