// Reads node:test's own tree of tests as the process exits. A process either runs the tests of a
// file, or, as `node --test` does, starts one process for each file.
"use strict";
const { readFileSync, statSync } = require("fs");
const { findSourceMap } = require("module");
const { basename, resolve } = require("path");
const { fileURLToPath } = require("url");
const { disarmedAssertions } = require("./assertions.cjs");
const { watchBody, watchDeclarers } = require("./bodies.cjs");
const { failureOf } = require("./failure.cjs");
const { isSelected, job, realPath } = require("./job.cjs");
const { openJournal } = require("./journal.cjs");
const { around, atExit } = require("./patch.cjs");
const { startSession } = require("./session.cjs");

const RUNNER = "node:test";
const { exit } = process;
const isParent = process.execArgv.includes("--test");
const entry = isParent ? undefined : entryFile();

const nodes = [];
const suiteFiles = new Map();
const bodies = new Map();
const otherFailures = [];
let journal;
let root;
let startsFiles = false;
let loadError;
let hasDrained = false;

const kindOf = (node) => node.constructor.name;
const isTest = (node) => kindOf(node) === "Test" && node.parent !== null;
const lineage = (node) => node.parent ? [...lineage(node.parent), node] : [];
const causeOf = (error) => error.code === "ERR_TEST_FAILURE" ? error.cause ?? error : error;
const pathOf = (file) => file?.startsWith("file:") ? fileURLToPath(file) : file;

function entryFile() {
  if (!process.argv[1]) return undefined;
  try {
    return require.resolve(resolve(process.argv[1]));
  } catch {
    return realPath(process.argv[1]);
  }
}

/** Called with each test, suite, hook and file, in the midst of its constructor. */
function onTest(node) {
  if (kindOf(node) !== "TestHook" && !root) watchRoot(node.root);
  if (kindOf(node) === "FileTest") {
    const { fn } = node;
    node.fn = (context) => isSelected(resolve(root.config?.cwd ?? "", node.name)) ? fn(context) : undefined;
    watchFiles();
  } else if (node !== root) watchFile();
  else if (isParent) watchFiles();
  if (isTest(node)) bodies.set(node, watchBody(node));
  nodes.push(node);
  suiteFiles.set(node, entry ?? node.entryFile);
}

function watchRoot(node) {
  root = node;
  around(root.reporter, "diagnostic", (diagnostic, _nesting, _place, message) => {
    if (/^Error: .*(coverage does not meet|asynchronous activity)/.test(message)) otherFailures.push(message);
    return diagnostic();
  });
  if (!job.only) return;
  if (root.config) Object.assign(root.config, { lineCoverage: 0, branchCoverage: 0, functionCoverage: 0 });
  around(root, "createSubtest", (create, Kind, name, options, fn, overrides) => {
    const files = [entry ?? root.entryFile, pathOf(overrides?.loc?.[2])];
    if (Kind.name === "FileTest" || files.some((file) => file && isSelected(file))) return create();
    return create(Kind, name, options, fn, { ...overrides, skip: true });
  });
}

/** Watches a process that starts others. They tell of their own tests. */
function watchFiles() {
  if (startsFiles || journal) return;
  startsFiles = true;
  const parent = openJournal(RUNNER);
  atExit(() => {
    const files = nodes.filter((node) => kindOf(node) === "FileTest");
    parent.write(...otherFailures.map((otherFailure) => ({ otherFailure })));
    if (files.every((file) => file.endTime !== null)) parent.end();
    const counters = root.harness.counters;
    const onlyTestsFailed = (counters.failed > 0 || counters.cancelled > 0) &&
      otherFailures.length === 0 && files.every((file) => file.passed);
    if (job.carryOn && onlyTestsFailed) process.exitCode = 0;
    parent.writeExitCode();
  });
}

/** Watches a process that runs tests. */
function watchFile() {
  if (journal) return;
  journal = startSession(RUNNER, finish, entry);
  // Only in a process that `node --test` started is this before the file loads.
  if (job.traces && process.env.NODE_TEST_CONTEXT && entry && !root) {
    const recorder = require("./recorder.cjs");
    recorder.start({ once: true });
    atExit(() => recorder.finish([entry]));
  }
  process.on("beforeExit", () => hasDrained = true);
  process.on("uncaughtExceptionMonitor", onError);
}

function namesRunner() {
  return Boolean(entry) && statSync(entry, { throwIfNoEntry: false })?.isFile() && readFileSync(entry, "utf8").includes(RUNNER);
}

/** Called before a file loads. One that may be a plain script must not seem to have imported node:test. */
function watchExports() {
  if (namesRunner()) watchDeclarers(require(RUNNER));
}

/** Called with the first uncaught error of a process that has imported node:test. */
function onFirstError(error) {
  if (journal || root) return;
  watchFile();
  onError(error);
}

/** Called when a process that has imported node:test calls `process.exit()`. */
function onExit() {
  if (journal || root || !entry || !isSelected(entry)) return;
  if (namesRunner()) openJournal(RUNNER, entry);
}

function onError(error) {
  const hasBegun = nodes.some((node) => node !== root && node.startTime !== null);
  const isFromModule = /^\s+at (async )?ModuleJob\.run /m.test(error?.stack) &&
    !/node:internal\/test_runner/.test(error.stack) && nodes.every((node) => node.error === null);
  if (loadError || !entry || (hasBegun && !isFromModule)) return;
  // A script without tests may handle its own errors.
  if (!root && process.listenerCount("uncaughtException") > 0) return;
  loadError = failureOf(error);
  // Written at once: Node may now abort without an exit event.
  if (isPlainScript()) journal.writeTests([{ ...scriptAsTest(), status: "failed", ...loadError }]);
  else if (isSelected(entry)) journal.write({ unloaded: { suite: entry, message: loadError.message } });
  journal.end();
  if (job.carryOn) {
    console.error(error);
    exit(0);
  }
}

/** Whether the file is one of those that `node --test` judges by their exit code alone. */
function isPlainScript() {
  return !root && !process.moduleLoadList.includes("NativeModule test") && !namesRunner();
}

function scriptAsTest() {
  return { suite: entry, titles: [basename(entry)] };
}

function finish() {
  if (loadError) return;
  if (isPlainScript()) {
    const failure = process.exitCode ? { status: "failed", message: `It exited with code ${process.exitCode}` } : {};
    journal.writeTests([{ ...scriptAsTest(), status: "passed", ...failure }]);
    if (job.carryOn) process.exitCode = 0;
    return journal.end();
  }
  const results = nodes.filter(isTest).map(resultOf)
    .filter(({ suite, file }) => isSelected(suite) || (file && isSelected(file)));
  const failed = results.filter(({ status }) => status === "failed");
  journal.writeTests(results.filter(({ status }) => status));
  journal.write({ disarmed: disarmedAssertions() });

  // A `describe` that throws leaves the rest of its tests undeclared.
  const broken = nodes.filter((node) => kindOf(node) === "Suite" && node.error?.failureType === "testCodeFailure");
  for (const node of broken) {
    journal.write({ unloaded: { suite: suiteOf(node), message: failureOf(causeOf(node.error)).message } });
  }
  for (const node of nodes) {
    const isAfterAll = node.hookType === "after" && !isTest(node.parentTest);
    if (isAfterAll && node.error) otherFailures.push(failureOf(causeOf(node.error)).message);
  }
  journal.write(...otherFailures.map((otherFailure) => ({ otherFailure })));

  const isTearingDown = root?.hooks.after.some((hook) => hook.startTime !== null && hook.endTime === null);
  const isOver = root ? root.reported || isTearingDown : hasDrained;
  if (!isOver || results.some(({ status }) => !status)) return;
  journal.end();
  if (job.carryOn && failed.length + broken.length > 0 && otherFailures.length === 0) process.exitCode = 0;
}

function suiteOf(node) {
  return suiteFiles.get(node) ?? pathOf(lineage(node)[0].loc?.file) ?? process.cwd();
}

function declarationOf({ loc }) {
  if (!loc) return {};
  // Node maps it only when asked on the command line, and not when tsx turns source maps on.
  const isMapped = [...process.execArgv, process.env.NODE_OPTIONS].join().includes("--enable-source-maps");
  const source = isMapped ? undefined : findSourceMap(loc.file)?.findEntry(loc.line - 1, loc.column - 1);
  if (!source?.originalSource) return { file: pathOf(loc.file), line: loc.line };
  return { file: pathOf(source.originalSource), line: source.originalLine + 1 };
}

function resultOf(test) {
  const line = lineage(test);
  const result = {
    suite: suiteOf(test),
    titles: line.map(({ name }) => name),
    ...declarationOf(test),
    body: bodies.get(test)?.state,
  };
  if (line.some((node) => node.filtered || node.isTodo) || (test.passed && (test.skipped || test.expectFailure))) {
    return { ...result, status: "skipped" };
  }
  if (test.endTime === null) return result;
  if (test.passed) return { ...result, status: "passed" };
  // A test that was cancelled failed for the reason that its suite did.
  const blamed = line.reverse().find(({ error }) => error && !/^(cancelledByParent|subtestsFailed)$/.test(error.failureType));
  return { ...result, status: "failed", ...failureOf(causeOf((blamed ?? test).error)) };
}

module.exports = { onExit, onFirstError, onTest, watchExports, watchFile };
