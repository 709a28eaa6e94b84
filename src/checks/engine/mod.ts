export { checkChanges, type Checks } from "./definition.ts";
export { hashCacheFolder } from "./hash_cache.ts";
export {
  type CheckStatus,
  checkStatusOf,
  type Evidence,
  selectEvidence,
  succeeded,
} from "./evidence.ts";
export { snapshotTree } from "./snapshot.ts";
export { changedPaths, pruneTrees, requireStored } from "./trees.ts";
