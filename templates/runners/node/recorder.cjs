// Notes which of the project's functions run, from V8's own counters. No code is rewritten.
"use strict";
const { appendFileSync } = require("fs");
const { join } = require("path");
const { fileURLToPath } = require("url");
const { job } = require("./job.cjs");
const { around } = require("./patch.cjs");
const { inProject, watchReach } = require("./reach.cjs");
const { stringify } = JSON;

const output = join(job.traces, `${process.hrtime.bigint()}-${process.pid}`);
/** Each script's functions that V8 has listed, by where they start and end. */
const scripts = new Map();
const files = new Set();
let trace = emptyTrace();
let session;
let isStarted = false;
let isBorrowed = false;
/** Whether the counters can be read no more, as after the one reading that `once` allows. */
let isSpent = false;
let readsOnce = false;
let hasReading = false;
let waiting;

function emptyTrace() {
  return { ran: {}, known: {}, read: new Set(), opaque: undefined };
}

/** Says that the runner measures coverage with the same counters, which every reading resets. */
function borrow() {
  isBorrowed = true;
}

/** Starts recording. With `once`, V8 only marks functions, which costs less. */
function start({ once = false } = {}) {
  // Whoever set this reads the counters as the process ends, and would find them empty.
  const isTaken = process.env.NODE_V8_COVERAGE || !process.features.inspector;
  if (isStarted || isTaken) return;
  isStarted = true;
  readsOnce = once;
  watchReach({ onRead: (file) => trace.read.add(file), onProcess: () => trace.opaque = true });
  const { Session } = require("inspector");
  around(Session.prototype, "post", function (post, method, ...rest) {
    if (this === session || method !== "Profiler.takePreciseCoverage") return post();
    const done = typeof rest[rest.length - 1] === "function" ? rest.pop() : undefined;
    return post(method, ...rest, (error, coverage) => {
      if (!error) absorb(coverage);
      if (waiting) finish(waiting);
      done?.(error, coverage);
    });
  });
  if (isBorrowed) return;
  session = new Session();
  session.connect();
  session.post("Profiler.enable");
  // Counting calls alone would turn the optimising compiler off, and counting blocks does not.
  session.post("Profiler.startPreciseCoverage", { callCount: !once, detailed: !once });
}

function absorb({ result }) {
  hasReading = true;
  for (const { scriptId, url, functions } of result) {
    const file = inProject(url.startsWith("file:///") ? fileURLToPath(url) : url.replace(/\?.*/, ""));
    if (!file) continue;
    files.add(file);
    if (!scripts.has(scriptId)) scripts.set(scriptId, new Map());
    const known = scripts.get(scriptId);
    const { size } = known;
    for (const { functionName, ranges: [{ startOffset: from, endOffset: to }] } of functions) {
      // V8 calls them `get size` or `app.use`.
      if (functionName) known.set(`${from} ${to}`, { name: /[^ .]*$/.exec(functionName)[0], from, to });
    }
    const named = [...known.values()];
    if (known.size > size) trace.known[file] = named.map(({ name }) => name);
    // A closure may have been made during another test, and stands for the functions around it.
    const runs = functions.map(({ ranges }) => ranges[0]).filter(({ count }) => count > 0);
    const ran = named.filter(({ from, to }) => runs.some((run) => from <= run.startOffset && run.endOffset <= to));
    trace.ran[file] = [...new Set([...trace.ran[file] ?? [], ...ran.map(({ name }) => name)])];
  }
}

/** Credits all since the last call to these test files. With none, every test of the process rests on it. */
function finish(suites) {
  if (!isStarted) return;
  if (isBorrowed && !hasReading) return void (waiting = suites);
  if (!isBorrowed && !isSpent) session.post("Profiler.takePreciseCoverage", (error, all) => error || absorb(all));
  isSpent = readsOnce;
  const done = { ...trace, read: [...trace.read], opaque: trace.opaque || !hasReading || undefined };
  [trace, hasReading, waiting] = [emptyTrace(), false, undefined];
  write(suites.length > 0 ? suites.map((suite) => ({ ...done, suite: inProject(suite) ?? "" })) : [{ ...done, shared: "" }]);
}

/** Says that the tests of this process share its modules, whichever of them loaded one first. */
function shareModules() {
  if (isStarted) write([{ shared: "", ran: Object.fromEntries([...files].map((file) => [file, []])) }]);
}

/** Says of test files that what they run cannot be seen. */
function markUnseen(suites) {
  write(suites.map((suite) => ({ suite: inProject(suite) ?? "", ran: {}, opaque: true })));
}

/** Writes `Trace` of src/checks/affected/engine/record/traces.ts. */
function write(traces) {
  appendFileSync(output, traces.map((each) => `${stringify(each)}\n`).join(""));
}

/** The arguments with which a runner's worker records as this process would. */
function workerArguments() {
  return isBorrowed ? ["--require", join(__dirname, "recorder_borrows.cjs")] : [];
}

module.exports = { borrow, finish, markUnseen, shareModules, start, workerArguments };
