import { Refusal } from "../../../core/errors.ts";
import { isRecord } from "../../../lib/json.ts";
import type { Citation, Fingerprint } from "../citations/citation.ts";
import type { Episode } from "../learning/episodes.ts";
import { isMemoryType, LIMITS, MEMORY_TYPES, type MemoryType, type Trust } from "../model.ts";
import { listOf, natural, oneOf, optional, shaped, text, type Validator } from "./shapes.ts";
import type { Use } from "../learning/track_record.ts";

/** The version of {@linkcode PortableRecord} that this program writes, and the newest it reads. */
export const RECORD_FORMAT = 1;

/** A record dated further ahead than this would win every later merge. */
const CLOCK_SKEW_MS = 86_400_000;

/** A memory as it travels: in an export, to a team and back, or out of a SKILL.md. */
export interface PortableRecord {
  format: typeof RECORD_FORMAT;
  /** Always exported. A record written by hand may leave it out, and so all but `content`. */
  id?: string;
  type: MemoryType;
  content: string;
  /** Epoch milliseconds. Of two versions of one id, the later `updatedAt` wins. */
  createdAt: number;
  updatedAt: number;
  agent?: string;
  author?: string;
  metadata?: Record<string, unknown>;
  citations?: Citation[];
  /** Why it is no longer in use. */
  retired?: string;
  /** How it stood where it was exported. Only a backup has this, and only a restore believes it. */
  history?: { origin: string; trust: Trust; shared: boolean; uses: Use[]; episode?: Episode };
}

const time: Validator = (value) => natural(value) && (value as number) < Date.now() + CLOCK_SKEW_MS;

/** Whether a value can be a memory's id. */
export const isRecordId: Validator = (value) =>
  typeof value === "string" && /^\w[\w.-]{0,79}$/.test(value);

const FINGERPRINT = shaped<Fingerprint>({
  hash: text(64),
  size: natural,
  marks: listOf(natural, 16),
  anchor: natural,
  copies: natural,
  around: natural,
  radius: natural,
});

const NEEDED_FOR_KIND: Record<Citation["kind"], (keyof Citation)[]> = {
  path: [],
  file: ["code"],
  lines: ["code", "start", "end"],
  symbol: ["code", "name"],
  import: ["name"],
  package: ["name"],
};

const CITATION = shaped<Citation>({
  kind: oneOf(...Object.keys(NEEDED_FOR_KIND)),
  path: (value) => text(4096)(value) && !/^$|^\/|(^|\/)\.\.(\/|$)|\0/.test(value as string),
  name: optional(text(1000)),
  start: optional(natural),
  end: optional(natural),
  code: optional(FINGERPRINT),
  fileHash: optional(text(64)),
  at: time,
});

function isCitation(value: unknown): boolean {
  const citation = value as Citation;
  return CITATION(value) &&
    NEEDED_FOR_KIND[citation.kind].every((key) => citation[key] !== undefined);
}

const HISTORY = shaped<NonNullable<PortableRecord["history"]>>({
  origin: text(LIMITS.name),
  trust: oneOf("trusted", "trial", "untrusted"),
  shared: oneOf(true, false),
  uses: listOf(shaped<Use>({
    run: text(1000),
    task: text(1000),
    outcome: oneOf("verified", "reported", "failed", null),
    at: time,
  })),
  episode: optional(shaped<Episode>({
    run: text(1000),
    outcome: oneOf("verified", "unverified", "failed"),
  })),
});

const A_NAME = [optional(text(LIMITS.name)), `text of at most ${LIMITS.name} characters`] as const;
const A_TIME = [optional(time), "epoch milliseconds, and not in the future"] as const;

const FIELDS: Record<keyof PortableRecord, readonly [Validator, string]> = {
  format: [
    optional(oneOf(RECORD_FORMAT)),
    `the number ${RECORD_FORMAT}: a later format needs a newer GraphyLoop`,
  ],
  id: [
    optional(isRecordId),
    "at most 80 letters, digits, dots and dashes",
  ],
  type: [optional(isMemoryType), `one of ${MEMORY_TYPES.join(", ")}`],
  content: [
    (value) => text(LIMITS.content)(value) && (value as string).trim() !== "",
    `text of 1 to ${LIMITS.content} characters`,
  ],
  createdAt: A_TIME,
  updatedAt: A_TIME,
  agent: A_NAME,
  author: A_NAME,
  metadata: [
    optional((value) => isRecord(value) && JSON.stringify(value).length <= LIMITS.metadata),
    `an object of at most ${LIMITS.metadata} characters`,
  ],
  citations: [optional(listOf(isCitation, LIMITS.citations)), "as an export writes them"],
  retired: A_NAME,
  history: [optional(HISTORY), "as an export writes it"],
};

/** Checks a record from outside, keeping only known fields. A refusal starts "Cannot import `what`". */
export function parseRecord(value: unknown, what = "a record"): PortableRecord {
  if (!isRecord(value)) throw new Refusal("invalid", `Cannot import ${what}: it is not an object`);
  const given: Partial<PortableRecord> = {};
  for (const [key, [check, rule]] of Object.entries(FIELDS)) {
    const field = value[key] ?? undefined;
    if (!check(field)) {
      throw new Refusal("invalid", `Cannot import ${what}: "${key}" must be ${rule}`);
    }
    if (field !== undefined) Object.assign(given, { [key]: field });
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
