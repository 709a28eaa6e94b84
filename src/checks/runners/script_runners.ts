import type { Runner } from "./runner.ts";

/** The runners of JavaScript and Python. */
export const SCRIPT_RUNNERS: Runner[] = [];
