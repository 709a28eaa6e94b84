import type { Runner } from "./runner.ts";

/** The runners of compiled languages, and of whatever writes JUnit XML. */
export const NATIVE_RUNNERS: Runner[] = [];
