export { ownApprovals } from "./member/approvals.ts";
export { memberships, teamName } from "./member/memberships.ts";
export { PUBLIC_KEY } from "./settings.ts";
