import * as z from "zod";
import type { AuditEvent } from "../../audit/mod.ts";
import { Refusal } from "../../core/errors.ts";
import { BATCH_ITEMS, STATES } from "../engine/item.ts";
import { CHAIN_HEADS, DAYS, IDENTITY, type Identity, VERDICTS } from "../identity.ts";
import { appendAudit, readAudit } from "../storage/audit.ts";
import { changesSince } from "../storage/items.ts";
import type { Storage } from "../storage/open.ts";
import { changeTenant, readTenant, type TenantChange } from "../storage/tenants.ts";
import { issueToken, listTokens, revokeToken } from "../storage/tokens.ts";
import { listItems } from "./listing.ts";
import { takeOffers } from "./push.ts";
import { expire, review } from "./review.ts";

/** Who asks, and of what. An endpoint works only on the tenant of `who`. */
export interface EndpointCall {
  storage: Storage;
  who: Identity;
}

/** Something that the server does, with the least role that may ask for it. */
export interface Endpoint<Input extends z.ZodObject = z.ZodObject, Result = object> {
  role: Identity["role"];
  input: Input;
  run(input: z.output<Input>, call: EndpointCall): Promise<Result>;
}

const ID = z.string().regex(/^[\w.:-]{1,80}$/, "expected an id");
const LIMIT = z.int().min(1).max(1000);

const endpoint = <Input extends z.ZodObject, Result>(definition: Endpoint<Input, Result>) =>
  definition;

/** Does an admin's action and seals it into the chain: both or neither. */
function audited<Result>(
  { storage, who }: EndpointCall,
  action: (change: TenantChange) => Promise<Result>,
  describe: (result: Result) => AuditEvent,
) {
  return changeTenant(storage, who.tenant, async (change) => {
    const result = await action(change);
    return { ...result, head: await appendAudit(change, who.person, describe(result)) };
  });
}

/** Each is `POST /v1/tenants/TENANT/NAME`, with JSON both ways. */
export const ENDPOINTS = {
  pull: endpoint({
    role: "viewer",
    input: z.object({ epoch: z.string().max(100), cursor: z.int().min(0) }),
    run: (from, { storage, who }) => changesSince(storage.query, who.tenant, from),
  }),
  list: endpoint({
    role: "viewer",
    input: z.object({ state: z.enum(STATES).optional(), limit: LIMIT }),
    run: (options, { storage, who }) => listItems(storage, who, options),
  }),
  push: endpoint({
    role: "contributor",
    input: z.object({
      offers: z.array(z.object({ item: z.looseObject({ id: ID }), expected: ID.nullable() }))
        .max(BATCH_ITEMS),
    }),
    run: async ({ offers }, { storage, who }) => ({
      receipts: await changeTenant(storage, who.tenant, (it) => takeOffers(it, who, offers)),
    }),
  }),
  review: endpoint({
    role: "admin",
    input: z.object({
      verdict: z.enum(VERDICTS),
      ids: z.array(ID).min(1).max(BATCH_ITEMS),
      read: z.array(ID).max(BATCH_ITEMS).default([]),
    }),
    run: ({ verdict, ids, read }, call) =>
      audited(
        call,
        async (change) => ({ records: await review(change, { verdict, ids, read }) }),
        () => ({ action: verdict, subject: ids.join(" "), data: {} }),
      ),
  }),
  retention: endpoint({
    role: "admin",
    input: z.object({ days: DAYS.nullable().optional() }),
    async run({ days }, call) {
      const { storage, who: { tenant } } = call;
      if (days === undefined) {
        return { days: (await readTenant(storage.query, tenant)).retention_days, expired: 0 };
      }
      const sql = "UPDATE team_tenants SET retention_days = $2 WHERE name = $1";
      const { head } = await audited(
        call,
        ({ query }) => query(sql, tenant, days),
        () => ({ action: "retention", subject: tenant, data: { days: days ?? "off" } }),
      );
      return { days, expired: await expire(storage, tenant), head };
    },
  }),
  token: endpoint({
    role: "admin",
    input: IDENTITY.omit({ tenant: true }).extend({ days: DAYS.optional() }),
    run: (asked, call) =>
      audited(
        call,
        (change) => issueToken(change, asked),
        ({ id, person, role }) => ({ action: "token", subject: person, data: { id, role } }),
      ),
  }),
  tokens: endpoint({
    role: "admin",
    input: z.object({}),
    run: async (_, { storage, who }) => ({ tokens: await listTokens(storage.query, who.tenant) }),
  }),
  revoke: endpoint({
    role: "admin",
    input: z.object({ id: ID }),
    run: ({ id }, call) =>
      audited(
        call,
        (change) => revokeToken(change, id),
        ({ person }) => ({ action: "revoke", subject: person, data: { id } }),
      ),
  }),
  audit: endpoint({
    role: "admin",
    input: z.object({ seen: CHAIN_HEADS.default([]), limit: LIMIT }),
    run: (options, { storage, who }) => readAudit(storage, who.tenant, options),
  }),
};

type Endpoints = typeof ENDPOINTS;

/** Calls an endpoint, over HTTP or straight on a database. */
export type Ask = <Name extends keyof Endpoints>(
  name: Name,
  input: z.input<Endpoints[Name]["input"]> | (Name extends "push" ? { offers: object[] } : never),
) => ReturnType<Endpoints[Name]["run"]>;

/** Validates an endpoint's input and runs it. The caller has checked the role. */
export function runEndpoint(
  name: keyof Endpoints,
  raw: unknown,
  call: EndpointCall,
): Promise<object> {
  const { input, run } = ENDPOINTS[name] as Endpoint;
  const { data, error } = input.safeParse(raw);
  if (data) return run(data, call);
  const { path, message } = error.issues[0]!;
  throw new Refusal("usage", `Cannot ${name}: "${path.join(".")}" is not valid (${message})`);
}
