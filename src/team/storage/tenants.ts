import type { SqlQuery } from "./database.ts";
import type { Storage } from "./open.ts";

/** A row of `team_tenants`. */
export interface Tenant {
  name: string;
  epoch: string;
  head: number;
  retention_days: number | null;
}

/** A transaction that holds its tenant's lock. */
export interface TenantChange {
  query: SqlQuery;
  tenant: Tenant;
  auditKey: string;
}

/**
 * Changes a tenant, alone among all replicas, creating it if need be. Numbers from a sequence could
 * commit out of order, and a reader would then pass one by; numbers given under this lock cannot.
 */
export function changeTenant<T>(
  storage: Storage,
  name: string,
  action: (change: TenantChange) => Promise<T>,
): Promise<T> {
  const change = async (query: SqlQuery) => {
    const [tenant] = await query<Tenant>(
      `INSERT INTO team_tenants (name, epoch, head) VALUES ($1, $2, 0)
       ON CONFLICT (name) DO UPDATE SET head = team_tenants.head RETURNING *`,
      name,
      crypto.randomUUID(),
    );
    return await action({ query, tenant: tenant!, auditKey: storage.auditKey });
  };
  // To wait here keeps connections free for pulls and for other tenants.
  return storage.writers.run(() => storage.transaction(change), name);
}

/** A tenant as it is now. One that nobody has written to is empty. */
export async function readTenant(query: SqlQuery, name: string): Promise<Tenant> {
  const [tenant] = await query<Tenant>("SELECT * FROM team_tenants WHERE name = $1", name);
  return tenant ?? { name, epoch: "", head: 0, retention_days: null };
}
