export { changesOfRun, receivedApprovals } from "./approvals.ts";
export { retrievalCases } from "./shared_facts.ts";
export { staleMemories, teamHealth } from "./standings.ts";
export {
  bundleItems,
  checkBundle,
  countUnsent,
  link,
  linkTo,
  nextOffers,
  settleOffers,
  takeBundle,
  takePage,
} from "./sync.ts";
