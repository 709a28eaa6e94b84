export { ownApprovals } from "./member/approvals.ts";
export { ApprovedChanges } from "./member/approved_changes.ts";
export { trustedVouchers } from "./member/memberships.ts";
export { PUBLIC_KEY } from "./settings.ts";
export { keepUpWithTeam } from "./member/background_pull.ts";
