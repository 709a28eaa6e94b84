import * as z from "zod";
import { LIMITS } from "../memory/engine/mod.ts";

/** From the least to the most: each role can do all that those before it can. */
export const ROLES = ["viewer", "contributor", "admin"] as const;

/** What an admin can decide about a record. */
export const VERDICTS = ["approve", "reject", "quarantine", "release", "delete"] as const;

/** One of {@linkcode VERDICTS}. */
export type ReviewVerdict = typeof VERDICTS[number];

/** The name of one project's shared memory on a server. */
export const TENANT = z.string().regex(
  /^[a-z0-9][a-z0-9._-]{0,62}$/,
  "expected up to 63 small letters, digits, dots and dashes",
);

/** The name of a member, as it is shown beside what they share. */
export const PERSON = z.string().trim().regex(/^\P{C}+$/u, "expected printable characters")
  // In UTF-16 units, as members measure an author when they pull.
  .refine((name) => name.length <= LIMITS.name, `expected at most ${LIMITS.name} characters`);

/** Whom a token speaks for. */
export const IDENTITY = z.object({ tenant: TENANT, person: PERSON, role: z.enum(ROLES) });

/** See {@linkcode IDENTITY}. */
export type Identity = z.infer<typeof IDENTITY>;

/** Entries of an audit chain, each by its number and seal. */
export const CHAIN_HEADS = z.array(z.object({ seq: z.int(), mac: z.string().max(64) }));

/** A lifetime or a retention period. */
export const DAYS = z.int().min(1).max(36_500);
