export { checkStatuses, recordEvidence } from "./evidence.ts";
export { beginWatch, dropWatch, judgeWatch, keepWatch } from "./freshness/watch.ts";
export { hashOfTreeWith, snapshotTree } from "./snapshot.ts";
