import { Refusal } from "../../core/errors.ts";
import { sha256 } from "../../lib/hash.ts";
import { DAY_MS } from "../../lib/time.ts";
import { type Identity } from "../identity.ts";
import type { SqlQuery } from "./database.ts";
import type { TenantChange } from "./tenants.ts";

/** How the server's own tokens start. */
export const TOKEN_PREFIX = "glteam_";

/** All that is kept of a token, beside its hash. Times are epoch milliseconds. */
export interface TokenRow extends Omit<Identity, "tenant"> {
  id: string;
  createdAt: number;
  expiresAt: number | null;
  revokedAt: number | null;
}

/** Makes a token. Only its hash is stored, so this is the one time that it can be shown. */
export async function issueToken(
  { query, tenant }: TenantChange,
  { person, role, days }: Omit<Identity, "tenant"> & { days?: number },
) {
  const random = (bytes: number) => crypto.getRandomValues(new Uint8Array(bytes)).toHex();
  const [id, token, now] = [random(6), TOKEN_PREFIX + random(32), Date.now()];
  await query(
    "INSERT INTO team_tokens VALUES ($1, $2, $3, $4, $5, $6, $7, NULL)",
    ...[id, sha256(token), tenant.name, person, role, now, days ? now + days * DAY_MS : null],
  );
  return { id, token, tenant: tenant.name, person, role };
}

/** Whom a token speaks for, unless it is unknown, expired or revoked. */
export async function holderOf(query: SqlQuery, token: string): Promise<Identity | undefined> {
  const [holder] = await query<Identity>(
    `SELECT tenant, person, role FROM team_tokens
     WHERE hash = $1 AND revoked_at IS NULL AND (expires_at IS NULL OR expires_at > $2)`,
    ...[sha256(token), Date.now()],
  );
  return holder;
}

/** A tenant's tokens, oldest first. */
export function listTokens(query: SqlQuery, tenant: string): Promise<TokenRow[]> {
  return query(
    `SELECT id, person, role, created_at AS "createdAt", expires_at AS "expiresAt",
       revoked_at AS "revokedAt" FROM team_tokens WHERE tenant = $1 ORDER BY created_at, id`,
    tenant,
  );
}

/** Revokes a token. No replica keeps a copy, so its next request fails on all of them. */
export async function revokeToken({ query, tenant }: TenantChange, id: string) {
  const [revoked] = await query<Pick<TokenRow, "id" | "person">>(
    `UPDATE team_tokens SET revoked_at = coalesce(revoked_at, $3) WHERE tenant = $1 AND id = $2
     RETURNING id, person`,
    ...[tenant.name, id, Date.now()],
  );
  if (revoked) return revoked;
  throw new Refusal(
    "not-found",
    `Cannot revoke "${id}": tenant "${tenant.name}" has no such token. Use an id from "graphyloop team tokens"`,
  );
}
