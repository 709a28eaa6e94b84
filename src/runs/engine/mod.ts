export {
  approvalOfTests,
  awaitsGate,
  HOW_TO_APPROVE,
  type PendingApproval,
  pendingApproval,
} from "./approval/pending.ts";
export { pinnedChecks } from "./approval/pins.ts";
export { currentScope, outsideScope, scopeDiff } from "./approval/scope.ts";
export { authorsAfter, authorsOf } from "./authors.ts";
export type { Note } from "./briefs/notes.ts";
export { createRun, slugOf } from "./create_run.ts";
export { checksOfRun } from "./finish.ts";
export type { Run, RunSetup, Task, TaskSpec, Usage } from "./model.ts";
export { requirementsOn } from "./requirements.ts";
export { findTask, runById, selectRuns, selectTasks, tasksOf } from "./rows.ts";
export { AGENT_OF_TYPE, agentForType } from "./tasks/agent_types.ts";
export { type Attempt, attemptsOf, sumUsage, totalUsage } from "./tasks/attempts.ts";
export { insertTasks } from "./tasks/distribute.ts";
export { currentWave, hasTask, readyTasks } from "./tasks/readiness.ts";
export { type RecordRequest, recordTaskOn } from "./tasks/record.ts";
export { releaseTasks, retryTasksOn } from "./tasks/retry.ts";
export { isReview, NO_VERDICT, statusOf } from "./tasks/reviews.ts";
export { advance, markCompleted } from "./tasks/scheduler.ts";
export { assignWaves, dependencyOrder, siblingsOf, upstreamOf } from "./tasks/task_graph.ts";
export type { VerifyPlan, VerifyRequest } from "./verification.ts";
export type { RunView, Trace } from "./view.ts";
