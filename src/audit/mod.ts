export { type AuditEntry, type AuditEvent, type ChainHead, findFault, seal } from "./chain.ts";
export { recordAudit } from "./trail.ts";
