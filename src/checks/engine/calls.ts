export { checkStatuses, recordEvidence } from "./evidence.ts";
export { snapshotTree } from "./snapshot.ts";
