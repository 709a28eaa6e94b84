"use strict";
const { join, resolve } = require("path");
const { watchDeclarers } = require("./bodies.cjs");
const { failureOf, framesOf } = require("./failure.cjs");
const { isSelected, job } = require("./job.cjs");
const { openJournal } = require("./journal.cjs");
const { filesToLoad } = require("./mocha_files.cjs");
const { MochaRun } = require("./mocha_run.cjs");
const { around, loading } = require("./patch.cjs");
const { startSession } = require("./session.cjs");
const recorder = job.traces && require("./recorder.cjs");

/** Marks an error that a worker has journaled, since it reaches the main process too. */
const JOURNALED = "graphyloopJournaled";
/** Enough to get from `addTest`, through the interface, to the file that calls `it`. */
const DECLARATION_FRAMES = 10;

let session;
/** The one run in progress. A Mocha that its tests start is none of ours. */
let current;
let hasRun = false;

function start() {
  recorder?.start();
  session = session ?? startSession("mocha", (journal) => {
    current?.finish();
    if (hasRun) journal.end();
  });
}

/** Starts before the modules of `--require` load. */
function hookCli(module) {
  around(module.exports, "handleRequires", (handleRequires) => {
    start();
    return handleRequires();
  });
  // Mocha exits at once when no file matches.
  around(module.exports, "runMocha", (runMocha) => {
    hasRun = true;
    return runMocha();
  });
}

/** The run that an instance of Mocha is making, or `undefined` if a test made the instance. */
function runOf(mocha) {
  if (current) return current.mocha === mocha ? current : undefined;
  const { isWorker } = mocha.options;
  // A worker is killed when the last file is done, so it has no session to end.
  if (!isWorker) start();
  hasRun = true;
  if (job.carryOn) mocha.bail(false).options.bail = false;
  if (job.only && !isWorker) {
    mocha.files = filesToLoad(mocha.files, mocha.options.file);
    mocha.options.failZero = false;
  }
  return current = new MochaRun(mocha, openJournal("mocha", isWorker ? resolve(mocha.files[0]) : "mocha"));
}

/** Patches the class that the package exports. */
function hook(Mocha) {
  const interfaces = new WeakMap();
  around(Mocha.prototype, "ui", function (ui, name) {
    interfaces.set(this, name);
    return ui();
  });

  function onLoadError(run, file, error) {
    const { mocha } = run;
    run.dropFile(resolve(file), failureOf(error).message);
    if (job.carryOn) {
      console.error(error);
      // A `describe` that threw is still open, and would take in the next file's tests.
      mocha.suite.setMaxListeners(0);
      if (interfaces.get(mocha) !== "exports") mocha.ui(interfaces.get(mocha));
      return;
    }
    if (mocha.options.isWorker) {
      if (Object.isExtensible(error)) Object.defineProperty(error, JOURNALED, { value: true });
      run.journal.end();
      current = undefined;
    }
    throw error;
  }

  // Files are loaded one by one, to know which of them failed.
  around(Mocha.prototype, "loadFiles", function (load, done) {
    const run = runOf(this);
    if (!run) return load();
    const { files } = this;
    for (const file of files) {
      this.files = [file];
      try {
        load(undefined);
      } catch (error) {
        onLoadError(run, file, error);
      }
    }
    this.files = files;
    done?.();
  });
  around(Mocha.prototype, "loadFilesAsync", async function (load) {
    const run = runOf(this);
    if (!run) return load();
    const { files } = this;
    for (const file of files) {
      this.files = [file];
      await load().catch((error) => onLoadError(run, file, error));
    }
    this.files = files;
  });

  around(Mocha.Suite.prototype, "addTest", function (addTest, test) {
    const suite = addTest();
    if (current?.owns(this)) {
      const frames = callers();
      const isWanted = job.spared
        ? isSelected(fileLoading(test))
        : isSelected(resolve(test.file ?? "")) || frames.some(([file]) => isSelected(file));
      if (isWanted) current.declare(test, frames, fileLoading(test));
      else this.tests.pop();
    }
    return suite;
  });
  around(Mocha.Suite.prototype, "emit", (emit, event, context) => {
    const result = emit();
    if (event === "pre-require" && context) watchDeclarers(context);
    return result;
  });
  around(Mocha.Test.prototype, "clone", function (clone) {
    const retry = clone();
    current?.alias(retry, this);
    return retry;
  });

  around(Mocha.prototype, "run", function (runTests, done) {
    const run = runOf(this);
    if (!run) return runTests();
    if (this.options.parallel && !this.options.isWorker) {
      this.options.require = [join(__dirname, "mocha_worker.cjs"), ...this.options.require ?? []];
    }
    return runTests((outcome) => {
      const hidesFailures = run.finish() && job.carryOn;
      current = undefined;
      if (!hidesFailures) return done?.(outcome);
      // A worker's outcome is a result for the main process, and otherwise a count.
      return done?.(this.options.isWorker ? outcome.constructor.create(outcome.events, 0) : 0);
    });
  });
  // `Mocha.run()` may return its runner too late for the first events.
  around(Mocha.Runner.prototype, "emit", function (emit, event, runnable, error) {
    if (current?.owns(this.suite) && !error?.[JOURNALED]) current.onEvent(this, event, runnable, error);
    return emit();
  });
}

/** The file whose loading declares a test. An index that requires the others is not that. */
function fileLoading(test) {
  const file = loading[loading.length - 1];
  return file && !file.includes("node_modules") ? file : resolve(test.file ?? "");
}

function callers() {
  const limit = Error.stackTraceLimit;
  const trace = {};
  Error.stackTraceLimit = DECLARATION_FRAMES;
  Error.captureStackTrace(trace, callers);
  Error.stackTraceLimit = limit;
  return framesOf(trace.stack).filter(([file]) => !file.startsWith(__dirname) && !file.includes("node_modules"));
}

module.exports = { hook, hookCli };
