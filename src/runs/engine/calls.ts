export { registerAgent, retireAgents } from "./tasks/agents.ts";
export { approvalNeeded, approve, approveTests, testsToAccept } from "./approval/grant.ts";
export { briefOf, reviewedSince } from "./briefs/brief.ts";
export { cancel } from "./cancel.ts";
export { changedSince, planCommit, startOf } from "./commit_plan.ts";
export { halfDone } from "./half_done.ts";
export { distribute } from "./tasks/distribute.ts";
export { handOff, resumeTask, runNotes } from "./briefs/handoff.ts";
export { addNote } from "./briefs/notes.ts";
export { pruneRuns } from "./prune.ts";
export { recordTask, recordTaskOn, refuseEarly } from "./tasks/record.ts";
export { claimHolders, retryTasks } from "./tasks/retry.ts";
export { setScope } from "./approval/scope_set.ts";
export { assignmentsOf, listRuns, projectStatus, runStatus } from "./run_status.ts";
export {
  judgeAgain,
  judgeVerification,
  ownedAmong,
  planVerification,
  startTrees,
} from "./verification.ts";
export { viewRun } from "./view.ts";
