import * as z from "zod";
import { Refusal } from "../../core/errors.ts";
import { alignColumns } from "../../lib/terminal/layout.ts";
import { clientOf } from "../member/client.ts";
import { DAYS, PERSON, ROLES, TENANT } from "../identity.ts";
import { findMembership } from "../member/memberships.ts";
import type { Ask } from "../server/endpoints.ts";
import { globalOperation, type Operation } from "../../core/operation.ts";
import { keepAuditHead } from "../member/connect.ts";
import { day } from "../wording.ts";

const optional = z.string().min(1).optional();
const STORAGE = z.object({ databaseUrl: optional, dataDir: optional });
const STORAGE_HELP = {
  databaseUrl: "A postgres:// URL; or set GRAPHYLOOP_TEAM_DATABASE_URL, which hides its password",
  dataDir: "The folder of the SQLite database; ~/.graphyloop/team/server by default",
};

const TARGET = STORAGE.extend({ server: optional, tenant: TENANT.optional() });
const TARGET_HELP = {
  ...STORAGE_HELP,
  server: "Ask this server, which you added as an admin, in place of opening its database",
  tenant: `Whose tokens; "default" unless the server's token says otherwise`,
};

/** Acts as an admin: through a server, or as whoever can open its database. */
async function callAsAdmin<Result extends object>(
  { server, tenant, ...place }: z.infer<typeof TARGET>,
  action: (ask: Ask, place: string) => Promise<Result>,
): Promise<Result> {
  if (server !== undefined) {
    if (place.databaseUrl ?? place.dataDir) {
      throw new Refusal("usage", "Cannot use both --server and a database: choose one");
    }
    const membership = findMembership(server, tenant);
    const result = await action(clientOf(membership), membership.url);
    keepAuditHead(membership, result);
    return result;
  }
  const { openStorage } = await import("../storage/open.ts");
  const { runEndpoint } = await import("../server/endpoints.ts");
  await using storage = await openStorage(place);
  const who = { tenant: tenant ?? "default", person: "operator", role: "admin" } as const;
  return await action(
    ((name, input) => runEndpoint(name, input, { storage, who })) as Ask,
    storage.name,
  );
}

const serve = globalOperation({
  command: "team serve",
  summary: "Run a team server, on SQLite or as one of many replicas on PostgreSQL",
  details: "With PostgreSQL, give every replica the same GRAPHYLOOP_TEAM_AUDIT_KEY.",
  input: z.object({
    host: z.string().min(1).default("127.0.0.1"),
    port: z.int().min(0).max(65_535).default(7342),
    ...STORAGE.shape,
    rateLimit: z.int().min(1).default(600),
    tlsCert: optional,
    tlsKey: optional,
    jwtKeys: optional,
    jwtIssuer: optional,
    jwtAudience: optional,
  }),
  help: {
    host: "The address to listen on",
    port: "0 takes a free one",
    ...STORAGE_HELP,
    rateLimit: "The most requests that a member may make of this replica in a minute",
    tlsCert: "A PEM file with the certificate chain, to serve https",
    tlsKey: "A PEM file with its private key",
    jwtKeys: "Accept JWTs signed by this JWK Set: a file or an https URL",
    jwtIssuer: `The "iss" that a JWT must have`,
    jwtAudience: `The "aud" that a JWT must have`,
  },
  effect: "write",
  network: true,
  interruptible: true,
  async run(options, { signal }) {
    await (await import("../server/serve.ts")).serve(options, signal);
    return {};
  },
  text: () => "",
});

const token = globalOperation({
  command: "team token",
  summary: "Make a token for one person, role and tenant, and show it once",
  input: z.object({
    person: PERSON,
    role: z.enum(ROLES).default("contributor"),
    days: DAYS.optional(),
    ...TARGET.shape,
  }),
  positionals: ["person"],
  help: {
    person: "The name that is shown beside what they share",
    role: "A viewer pulls, a contributor also pushes, an admin also governs",
    days: "Make it expire after this many days",
    ...TARGET_HELP,
  },
  effect: "write",
  network: true,
  run: ({ person, role, days, ...target }, { interactive }) =>
    callAsAdmin(target, async (ask, place) => {
      const made = await ask("token", { person, role, days });
      const note = `For ${person}, ${role} of "${made.tenant}" in ${place}. It is shown only now:`;
      if (interactive) console.error("%s", note);
      return made;
    }),
  // Alone on its line, so that it can be piped to "team add".
  text: ({ token }) => token,
});

const tokens = globalOperation({
  command: "team tokens",
  summary: "List a tenant's tokens",
  input: TARGET,
  help: TARGET_HELP,
  effect: "read",
  network: true,
  run: (target) =>
    callAsAdmin(target, async (ask, place) => ({ ...await ask("tokens", {}), place })),
  text: ({ tokens, place }) =>
    alignColumns(tokens.map(({ id, person, role, createdAt, expiresAt, revokedAt }) => [
      ...[id, person, role, `made ${day(createdAt)}`],
      revokedAt ? `revoked ${day(revokedAt)}` : expiresAt ? `until ${day(expiresAt)}` : "",
    ])).join("\n") || `No tokens in ${place}. Make one with "graphyloop team token PERSON"`,
});

const revoke = globalOperation({
  command: "team revoke",
  summary: "Revoke a token, at once on every replica",
  input: z.object({ id: z.string().min(1), ...TARGET.shape }),
  positionals: ["id"],
  help: { id: `An id from "team tokens"`, ...TARGET_HELP },
  effect: "destroy",
  network: true,
  run: ({ id, ...target }) => callAsAdmin(target, (ask) => ask("revoke", { id })),
  text: ({ id, person }) => `Revoked ${id}, a token of ${person}`,
});

/** Running a server and letting people in. */
export const operations: Operation[] = [serve, token, tokens, revoke];
