// The project's config is left alone, as it is part of the key of Jest's cache of compiled files.
"use strict";
const { join } = require("path");
const { framesOf } = require("./failure.cjs");
const { DETAILS, keyOf } = require("./jest_file.cjs");
const { isSelected, job } = require("./job.cjs");
const { afterLoad, around, writableExports } = require("./patch.cjs");
const { startSession } = require("./session.cjs");
const recorder = job.traces && require("./recorder.cjs");

const STATUSES = { passed: "passed", failed: "failed" };

let journal;
/** The files that are to run, once Jest has searched for them. */
let dueFiles;
let hasReturned = false;
let failedOtherwise = false;
const finished = [];

function failOtherwise(otherFailure) {
  failedOtherwise = true;
  journal?.write({ otherFailure });
}

/** Patches `@jest/core`. */
function hook(module) {
  const core = writableExports(module);
  around(core, "runCLI", async (runCLI, argv) => {
    if (argv.clearCache || argv.showConfig) return runCLI();
    journal = journal ?? startSession("jest", finish);
    hasReturned = false;
    const outcome = await runCLI();
    hasReturned = true;
    const { results } = outcome;
    const testsFailed = results.numFailedTests + results.numRuntimeErrorTestSuites > 0;
    if (job.carryOn && testsFailed && !failedOtherwise) results.success = true;
    return outcome;
  });
  around(core.SearchSource.prototype, "getTestPaths", async (search) => {
    const found = await search();
    const tests = found.tests.filter(({ path }) => isSelected(path));
    dueFiles = (dueFiles ?? 0) + tests.length;
    return { ...found, tests };
  });
}

function finish() {
  // Projects that share a file finish in any order.
  finished.sort((a, b) => a.project.localeCompare(b.project));
  journal.writeTests(finished.flatMap(({ tests }) => tests));
  // Jest exits without returning when it bails or finds nothing.
  if (hasReturned || finished.length === dueFiles) journal.end();
}

function failureIn(text) {
  const message = text.split(/\n\s+at /)[0].replace(/^Error: /, "").trim();
  return { message, frames: framesOf(text) };
}

function onFile(result) {
  const { testFilePath: suite, testExecError, testResults, [DETAILS]: details = {} } = result;
  delete result[DETAILS];
  const tests = testResults.map((test) => {
    const titles = [...test.ancestorTitles, test.title];
    const { failing = test.failing, ...seen } = details[keyOf(titles)]?.shift() ?? {};
    const status = failing && test.status === "passed" ? "skipped" : STATUSES[test.status] ?? "skipped";
    const failure = status === "failed" && failureIn(test.failureMessages[0] ?? "");
    return { suite, titles, ...seen, status, ...failure };
  });
  finished.push({ project: result.displayName?.name ?? "", tests });
  if (!testExecError) return;
  const { message } = failureIn(testExecError.message || testExecError.stack || result.failureMessage);
  if (tests.length === 0) journal.write({ unloaded: { suite, message } });
  else failOtherwise(message);
}

// Jest loads these on first use, which is after `@jest/core`.
afterLoad(/\/@jest\/test-result\/build\/index\.js$/, (module) => {
  around(writableExports(module), "addResult", (addResult, _all, result) => {
    if (journal) onFile(result);
    return addResult();
  });
});
afterLoad(/\/@jest\/reporters\/build\/index\.js$/, ({ exports }) => {
  around(exports.BaseReporter.prototype, "_setError", (setError, error) => {
    failOtherwise(error.message);
    return setError();
  });
});
afterLoad(/\/jest-worker\/build\/index\.js$/, (module) => {
  const workers = writableExports(module);
  workers.Worker = class extends workers.Worker {
    constructor(path, options) {
      const inherited = process.execArgv.filter((argument) => !/^--(debug|inspect)/.test(argument));
      const execArgv = [...inherited, ...recorder?.workerArguments() ?? [], "--require", join(__dirname, "jest_worker.cjs")];
      const runsTests = /jest-runner.build.testWorker/.test(path);
      super(path, runsTests ? { ...options, forkOptions: { execArgv, ...options.forkOptions } } : options);
    }
  };
});

/** Patches `jest-config`, which tools around Jest may load before it. */
function hookConfig(module) {
  around(writableExports(module), "readConfigs", async (readConfigs) => {
    const configs = await readConfigs();
    const globalConfig = Object.freeze({
      ...configs.globalConfig,
      ...job.carryOn && { bail: 0 },
      ...job.only && { passWithNoTests: true, collectCoverage: false },
    });
    if (globalConfig.collectCoverage && globalConfig.coverageProvider === "v8") recorder?.borrow();
    return { ...configs, globalConfig };
  });
}

module.exports = { hook, hookConfig };
