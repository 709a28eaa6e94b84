export { checkStatuses, recordEvidence } from "./evidence.ts";
export { beginWatch, dropWatch, judgeWatch, keepWatch } from "./freshness/watch.ts";
export { hashOfTreeWith, snapshotTree } from "./snapshot.ts";
export {
  areAccepted,
  knownFailures,
  lapseFailures,
  projectFindingsHere,
  setProjectFindings,
} from "./proof/acceptance.ts";
export { namesDefinedIn } from "./proof/definitions.ts";
export {
  adoptEvidence,
  habitsOfChecks,
  inputsChangedSince,
  outdatedPasses,
  passBeforeUsersEdits,
  reusableEvidence,
  usersEditsAmong,
} from "./reuse.ts";
export { excuse, markUnread } from "./unread.ts";
