export { askForApproval, grantApproval, WORKER_VARIABLE } from "./approval.ts";
export { hiddenSourceOf } from "./hidden_source.ts";
export { proposePlan } from "./propose_plan.ts";
export { finishTask, holderOf } from "./record_task.ts";
export { askingIfNeeded, shortList } from "./replies.ts";
export { retryRun } from "./retry_run.ts";
export { name, taskInput, text, toSpec } from "./task_input.ts";
