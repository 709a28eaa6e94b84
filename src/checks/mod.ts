export { baseAt } from "./base/base.ts";
export { diffOfRun } from "./base/diff.ts";
export { keepConversationBase, keepRunBase } from "./base/kept_bases.ts";
export { projectChecks, setupOfNewRun } from "./definitions.ts";
export { detectChecks } from "./detection/detect.ts";
export { leftToCi } from "./detection/workflows.ts";
export { failureAlone } from "./proof/second_chance.ts";
export { runCheck } from "./run_check.ts";
export { planChecks, runChecks, verify } from "./verify.ts";
