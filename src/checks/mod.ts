export { projectChecks, setupOfNewRun } from "./definitions.ts";
export { detectChecks } from "./detect.ts";
export { runCheck } from "./run_check.ts";
export { planChecks, runChecks, verify } from "./verify.ts";
