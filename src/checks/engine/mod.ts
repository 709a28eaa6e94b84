export { checkChanges, type Checks } from "./definition.ts";
export { digestFolder } from "./digest_cache.ts";
export {
  type CheckStatus,
  checkStatusOf,
  type Evidence,
  selectEvidence,
  succeeded,
} from "./evidence.ts";
export { snapshotTree } from "./snapshot.ts";
export { changedPaths, pruneTrees, requireStored } from "./trees.ts";
