"use strict";
const { readFileSync, realpathSync } = require("fs");
const { join, resolve } = require("path");

/** What is asked of this run: `HookJob` in src/checks/runners/scripts/hooks.ts. */
const job = JSON.parse(readFileSync(join(__dirname, "..", "job.json"), "utf8"));
const selected = job.only && new Set(job.only);
let isRestored = false;

/** Whether a runner has claimed this process. */
const isInsideRunner = () => isRestored;

/** A path with its links followed, or as it is if nothing is there. */
function realPath(path) {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

/** Whether the tests of a file are to run. */
function isSelected(file) {
  if (job.spared) return job.spared[realPath(file)] !== true;
  return !selected || selected.has(file) || selected.has(realPath(file));
}

/** Takes the hooks out of the environment, so that tests and their children do not meet them. */
function restoreEnvironment() {
  isRestored = true;
  for (const { name, part, separator, wasSet } of job.additions) {
    if (process.env[name] === undefined) continue;
    const rest = process.env[name].replace(part + separator, "").replace(separator + part, "").replace(part, "");
    if (rest || wasSet) process.env[name] = rest;
    else delete process.env[name];
  }
  Object.assign(process.env, job.insideRunner);
  // `node --test` repeats NODE_OPTIONS as arguments, and `fork()` would pass those on.
  process.execArgv = process.execArgv.filter((argument, index, all) =>
    !isHook(argument) && !(argument === "--require" && isHook(all[index + 1]))
  );
}

function isHook(argument = "") {
  return resolve(argument.replace(/^--require=/, "")).startsWith(__dirname);
}

module.exports = { isInsideRunner, isSelected, job, realPath, restoreEnvironment };
