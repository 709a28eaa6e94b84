export { gistOf, recoveryFrom } from "./cause.ts";
export { checkChanges, type Checks } from "./definition.ts";
export {
  type CheckStatus,
  checkStatusOf,
  type Evidence,
  selectEvidence,
  succeeded,
} from "./evidence.ts";
export { isLastResultVoid } from "./freshness/void_reason.ts";
export { hashCacheFolder } from "./hash_cache.ts";
export {
  acceptTests,
  passOverWaitingTests,
  type PendingTests,
  pendingTests,
  projectFindingsIn,
} from "./proof/acceptance.ts";
export {
  allFindings,
  failuresOf,
  FINDING_KINDS,
  FINDING_TITLES,
  type FindingKind,
  type Findings,
  type TestFinding,
} from "./proof/comparison.ts";
export { tidy } from "./retention.ts";
export { isAsInTree, snapshotTree } from "./snapshot.ts";
export { changedPaths, changesBetween, isStored, requireStored } from "./trees.ts";
