import {
  type AuditEntry,
  type AuditEvent,
  type ChainHead,
  findFault,
  seal,
  unseal,
} from "../../audit/mod.ts";
import type { Storage } from "./open.ts";
import type { TenantChange } from "./tenants.ts";

/** Appends an event to the tenant's chain, in the transaction that it tells of. */
export async function appendAudit(
  { query, tenant, auditKey }: TenantChange,
  actor: string,
  event: AuditEvent,
): Promise<ChainHead> {
  const [previous] = await query<ChainHead>(
    "SELECT seq, mac FROM team_audit WHERE tenant = $1 ORDER BY seq DESC LIMIT 1",
    tenant.name,
  );
  const key = keyOf(auditKey, tenant.name);
  const { seq, body, mac } = seal(key, previous, { at: Date.now(), actor, ...event });
  await query("INSERT INTO team_audit VALUES ($1, $2, $3, $4)", tenant.name, seq, body, mac);
  return { seq, mac };
}

/** Checks a tenant's chain. `seen`, the heads that the asker kept from before, show a cut tail. */
export async function readAudit(
  { query, auditKey }: Storage,
  tenant: string,
  { seen, limit }: { seen: ChainHead[]; limit: number },
) {
  const entries = await query<AuditEntry>(
    "SELECT seq, body, mac FROM team_audit WHERE tenant = $1 ORDER BY seq",
    tenant,
  );
  const lost = seen.find(({ seq, mac }) => entries[seq - 1]?.mac !== mac);
  const fault = findFault(keyOf(auditKey, tenant), entries, lost);
  const last = entries.at(-1);
  return {
    total: entries.length,
    fault,
    head: last && { seq: last.seq, mac: last.mac },
    entries: (fault ? [] : entries.slice(-limit)).map(unseal),
  };
}

// So that one tenant's chain cannot stand in for another's.
function keyOf(auditKey: string, tenant: string): string {
  return `${auditKey}\n${tenant}`;
}
