"use strict";
const { failureOf } = require("./failure.cjs");

const hasRun = (test) => test.result?.state === "pass" || test.result?.state === "fail";
const testsIn = (task) => task.tasks ? task.tasks.flatMap(testsIn) : [task];

function failureIn(task) {
  const [error] = task.result?.errors ?? [];
  if (!error) return undefined;
  // Vitest has turned the values into text, and its reporters have mapped the stack to the source.
  const failure = failureOf(error, String);
  return error.stacks?.length > 0 ? { ...failure, frames: error.stacks.map(({ file, line }) => [file, line]) } : failure;
}

/** The journal's events for the files of a run. */
function readFiles(files) {
  // Projects that share a file finish in any order.
  return [...files].sort((a, b) => String(a.projectName).localeCompare(String(b.projectName))).flatMap((file) => {
    const suite = file.filepath;
    const failure = failureIn(file);
    if (failure && testsIn(file).length === 0) return [{ unloaded: { suite, message: failure.message } }];
    const isPending = /^(run|queued)$/.test(file.result?.state ?? file.mode);
    return [...readSuite(file, suite, []), ...isPending ? [{ endedEarly: suite }] : []];
  });
}

function readSuite(block, suite, titles, inheritedFailure) {
  const failure = failureIn(block);
  const tests = testsIn(block);
  // When `beforeAll` fails, Vitest calls the tests skipped.
  const stopsTests = failure && tests.length > 0 && !tests.some(hasRun);
  const hookFailure = stopsTests ? failure : inheritedFailure;
  const events = block.tasks.flatMap((task) => {
    const path = [...titles, task.name];
    if (task.tasks) return readSuite(task, suite, path, hookFailure);
    const outcome = outcomeOf(task, hookFailure);
    const test = { suite, titles: path, line: task.location?.line, ...seenOf(task), ...outcome };
    return [outcome ? { test } : { endedEarly: suite }];
  });
  return failure && !stopsTests ? [...events, { otherFailure: failure.message }] : events;
}

/** What vitest_bodies.cjs noted. */
function seenOf({ file, result, graphyloopIsWatched }) {
  return graphyloopIsWatched && { body: result?.graphyloopBody ?? "unentered", disarmed: file?.result?.graphyloopDisarmed };
}

function outcomeOf(test, hookFailure) {
  const state = test.result?.state;
  if (state === "fail") return { status: "failed", ...failureIn(test) };
  if (state === "pass") return { status: test.fails ? "skipped" : "passed" };
  if (hookFailure && test.mode !== "todo") return { status: "failed", ...hookFailure };
  return /^(skip|todo)$/.test(state ?? test.mode) ? { status: "skipped" } : undefined;
}

module.exports = { readFiles };
