export {
  type AuditEntry,
  type AuditEvent,
  type ChainHead,
  findFault,
  seal,
  unseal,
} from "./chain.ts";
export { recordAudit } from "./trail.ts";
