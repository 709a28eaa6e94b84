import type { Runner } from "./runner.ts";
import { installHooks } from "./scripts/hooks.ts";
import { readJournals } from "./scripts/journals.ts";

/**
 * node:test, Mocha, Jest, Vitest, pytest and unittest. Any command may lead to them, so each Node and
 * Python process loads a hook from `templates/runners/`, and those that run tests keep a journal.
 */
const hookedRunners: Runner = (job) => {
  const hookJob = installHooks(job);
  return { report: () => readJournals(hookJob, job) };
};

/** The runners of JavaScript and Python. */
export const SCRIPT_RUNNERS: Runner[] = [hookedRunners];
