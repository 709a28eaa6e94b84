"use strict";
const { resolve } = require("path");
const { disarmedAssertions } = require("./assertions.cjs");
const { watchBody } = require("./bodies.cjs");
const { failureOf } = require("./failure.cjs");
const { job } = require("./job.cjs");
const copy = job.original && require("./copy.cjs");

const lineage = (node) => node.parent ? [...lineage(node.parent), node] : [];

/** The tests of one instance of Mocha, from their declaration to their results. */
class MochaRun {
  constructor(mocha, journal) {
    this.mocha = mocha;
    this.journal = journal;
    this.results = new Map();
    this.retried = new Map();
    /** The tests that `.only` and `--grep` leave, once the run has begun. */
    this.due = undefined;
    this.failedOtherwise = false;
    this.origins = new Map();
    const originOf = (test) => this.origins.get(this.retried.get(test) ?? test);
    const isRecorded = job.traces && !mocha.options.parallel && !mocha.options.isWorker;
    this.record = isRecorded ? require("./mocha_recording.cjs").followRun(originOf) : undefined;
  }

  owns(suite) {
    return suite.parent ? this.owns(suite.parent) : suite === this.mocha.suite;
  }

  declare(test, declared, origin) {
    this.origins.set(test, origin);
    const titles = lineage(test).map(({ title }) => title);
    const suite = resolve(test.file ?? declared[0]?.[0] ?? "");
    this.results.set(test, { suite, titles, declared, body: watchBody(test) });
  }

  alias(retry, test) {
    this.retried.set(retry, this.retried.get(test) ?? test);
  }

  /** Forgets what a file declared before it failed to load. */
  dropFile(file, message) {
    this.journal.write({ unloaded: { suite: file, message } });
    for (const [test, { suite }] of this.results) if (suite === file) this.results.delete(test);
    const root = this.mocha.suite;
    for (const list of ["suites", "tests", "_onlySuites", "_onlyTests"]) {
      root[list] = root[list].filter((node) => resolve(node.file ?? "") !== file);
    }
  }

  onEvent(runner, event, runnable, error) {
    this.record?.(event, runnable);
    if (event === "start") return this.onStart(runner);
    if (runner.isParallelMode?.()) return event === "fail" && this.onWorkerFailure(runnable, error);
    const result = this.resultOf(runnable);
    if (event === "fail") {
      if (result) this.fail(result, failureOf(error));
      else this.onFailureOutsideTests(runnable, failureOf(error));
    } else if (result && !result.status) {
      if (event === "pass") result.status = this.mocha.options.dryRun ? "skipped" : "passed";
      if (event === "pending") result.status = "skipped";
    }
  }

  onStart(runner) {
    this.due = new Set();
    runner.suite.eachTest((test) => {
      if (!this.results.has(test)) this.declare(test, []);
      runner._grep.lastIndex = 0;
      if (runner._grep.test(test.fullTitle()) !== Boolean(runner._invert)) this.due.add(test);
    });
    runner._grep.lastIndex = 0;
  }

  resultOf(test) {
    return this.results.get(this.retried.get(test) ?? test);
  }

  fail(result, failure) {
    if (result.status !== "failed") Object.assign(result, { status: "failed", ...failure });
  }

  unreached() {
    return [...this.due].filter((test) => !this.results.get(test).status && !test.isPending());
  }

  onFailureOutsideTests(runnable, failure) {
    const blame = { ...failure, message: `${runnable.title}: ${failure.message}` };
    const isHook = runnable.type === "hook" && this.due;
    const stopped = isHook ? this.unreached().filter((test) => lineage(test).includes(runnable.parent) || runnable.parent.root) : [];
    if (isHook && runnable.title.startsWith('"after each"')) stopped.push(runnable.ctx.currentTest);
    const results = stopped.map((test) => this.resultOf(test)).filter(Boolean);
    for (const result of results) this.fail(result, blame);
    if (results.length === 0) this.failOtherwise(blame.message);
  }

  /** Workers journal their own failures, which the main process hears of as plain objects. */
  onWorkerFailure(runnable, error) {
    if (typeof runnable.run === "function") this.failOtherwise(failureOf(error).message);
    else if (this.mocha.options.bail) this.journal.write({ endedEarly: "mocha" });
  }

  failOtherwise(otherFailure) {
    this.failedOtherwise = true;
    this.journal.write({ otherFailure });
  }

  /** Journals the results, and says whether failed tests are all that went wrong. */
  finish() {
    if (!this.due) return false;
    const unreached = new Set(this.unreached());
    const results = [...this.results].filter(([test]) => !unreached.has(test)).map(([, result]) => result);
    this.journal.writeTests(results.map((result) => ({ status: "skipped", ...result, body: result.body?.state })));
    this.journal.write({ disarmed: disarmedAssertions() });
    if (copy && this.mocha.options.isWorker) copy.writeLeaks(this.journal, copy.loadedFiles());
    if (unreached.size === 0) this.journal.end();
    this.journal.close();
    return !this.failedOtherwise && results.some(({ status }) => status === "failed");
  }
}

module.exports = { MochaRun };
