export { registerAgent, retireAgents } from "./agents.ts";
export { approvalNeeded, approve } from "./approve.ts";
export { briefOf } from "./brief.ts";
export { cancel } from "./cancel.ts";
export { planCommit } from "./commit_plan.ts";
export { distribute } from "./distribute.ts";
export { handOff, resumeTask, runNotes } from "./handoff.ts";
export { importLegacyRun } from "./legacy.ts";
export { addNote } from "./notes.ts";
export { pruneRuns } from "./prune.ts";
export { recordTask } from "./record.ts";
export { claimHolders, retryTasks } from "./retry.ts";
export { setScope } from "./scope_set.ts";
export { assignmentsOf, listRuns, projectStatus, runStatus } from "./status.ts";
export { snapshotTree } from "./tree/snapshot.ts";
export {
  checkStatuses,
  judgeVerification,
  planVerification,
  recordEvidence,
} from "./verification.ts";
export { viewRun } from "./view.ts";
