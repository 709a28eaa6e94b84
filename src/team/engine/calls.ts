export { approvalsOfTree } from "./approvals.ts";
export { retrievalCases, teamHealth } from "./shared_facts.ts";
export {
  bundleItems,
  countUnsent,
  link,
  linkTo,
  nextOffers,
  settleOffers,
  takeBundle,
  takePage,
} from "./sync.ts";
