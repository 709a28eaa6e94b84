import * as z from "zod/mini";
import { Refusal } from "../../../core/errors.ts";
import { isRecord } from "../../../lib/json.ts";
import { DAY_MS } from "../../../lib/time.ts";
import type { Citation } from "../citations/citation.ts";
import { LIMITS, MEMORY_TYPES } from "../model.ts";
import { type PortableRecord, RECORD_FORMAT } from "./portable.ts";

/** A record dated further ahead than this would win every later merge. */
const CLOCK_SKEW_MS = DAY_MS;

/** Text of at most `limit` UTF-16 units. Zod's own limit counts code points. */
export const text = (limit: number) => z.string().check(z.refine(({ length }) => length <= limit));

/** A whole number from zero up. */
export const NATURAL = z.int().check(z.gte(0));

/** A memory's id. */
export const RECORD_ID = z.string().check(z.regex(/^\w[\w.-]{0,79}$/));

const TIME = NATURAL.check(z.refine((ms) => ms < Date.now() + CLOCK_SKEW_MS));

const NEEDED_FOR_KIND: Record<Citation["kind"], (keyof Citation)[]> = {
  path: [],
  file: ["code"],
  lines: ["code", "start", "end"],
  symbol: ["code", "name"],
  import: ["name"],
  package: ["name"],
};

const CITATION = z.object({
  kind: z.enum(Object.keys(NEEDED_FOR_KIND) as Citation["kind"][]),
  path: text(4096).check(z.refine((path) => !/^$|^\/|(^|\/)\.\.(\/|$)|\0/.test(path))),
  name: z.optional(text(1000)),
  start: z.optional(NATURAL),
  end: z.optional(NATURAL),
  code: z.optional(z.object({
    hash: text(64),
    size: NATURAL,
    marks: z.array(NATURAL).check(z.maxLength(16)),
    anchor: NATURAL,
    copies: NATURAL,
    around: NATURAL,
    radius: NATURAL,
  })),
  fileHash: z.optional(text(64)),
  at: TIME,
}).check(z.refine((cited) => NEEDED_FOR_KIND[cited.kind].every((key) => cited[key] !== undefined)));

/** What a memory cites. */
export const CITATIONS = z.array(CITATION).check(z.maxLength(LIMITS.citations));

const HISTORY = z.object({
  origin: text(LIMITS.name),
  trust: z.enum(["trusted", "trial", "untrusted"]),
  shared: z.boolean(),
  uses: z.array(z.object({
    run: text(1000),
    task: text(1000),
    outcome: z.literal(["verified", "reported", "failed", null]),
    at: TIME,
  })),
  episode: z.optional(
    z.object({ run: text(1000), outcome: z.enum(["verified", "unverified", "failed"]) }),
  ),
});

const A_NAME = [text(LIMITS.name), `text of at most ${LIMITS.name} characters`] as const;
const A_TIME = [TIME, "epoch milliseconds, and not in the future"] as const;

const FIELDS: Record<keyof PortableRecord, readonly [z.ZodMiniType, string]> = {
  format: [
    z.literal(RECORD_FORMAT),
    `the number ${RECORD_FORMAT}: a later format needs a newer GraphyLoop`,
  ],
  id: [RECORD_ID, "at most 80 letters, digits, dots and dashes"],
  type: [z.enum(MEMORY_TYPES), `one of ${MEMORY_TYPES.join(", ")}`],
  content: [text(LIMITS.content).check(z.regex(/\S/)), `text of 1 to ${LIMITS.content} characters`],
  createdAt: A_TIME,
  updatedAt: A_TIME,
  agent: A_NAME,
  author: A_NAME,
  metadata: [
    z.custom((value) => isRecord(value) && JSON.stringify(value).length <= LIMITS.metadata),
    `an object of at most ${LIMITS.metadata} characters`,
  ],
  citations: [CITATIONS, "as an export writes them"],
  retired: A_NAME,
  history: [HISTORY, "as an export writes it"],
};

/** Checks a record from outside, keeping only known fields. A refusal starts "Cannot import `what`". */
export function parseRecord(value: unknown, what = "a record"): PortableRecord {
  const refuse = (fault: string) => new Refusal("invalid", `Cannot import ${what}: ${fault}`);
  if (!isRecord(value)) throw refuse("it is not an object");
  const given: Partial<PortableRecord> = {};
  for (const [key, [schema, rule]] of Object.entries(FIELDS)) {
    if ((value[key] ?? null) === null && key !== "content") continue;
    if (!schema.safeParse(value[key]).success) throw refuse(`"${key}" must be ${rule}`);
    // Not zod's copy, whose keys are in another order: a team merges by hashes of this JSON.
    Object.assign(given, { [key]: value[key] });
  }
  const createdAt = given.createdAt ?? given.updatedAt ?? Date.now();
  return {
    ...given,
    format: RECORD_FORMAT,
    type: given.type ?? "event",
    content: given.content!.trim().toWellFormed(),
    createdAt,
    updatedAt: given.updatedAt ?? createdAt,
  };
}
