import * as z from "zod/mini";
import { Refusal } from "../../core/errors.ts";
import { isRecord } from "../../lib/json.ts";
import { LIMITS, loadRecordParser } from "../../memory/engine/mod.ts";
import {
  isApprovalId,
  isLive,
  MARK_LENGTH,
  MAX_ANCESTORS,
  MAX_APPROVAL_CHANGES,
  MAX_CASE_FILES,
  MAX_CASE_QUERY,
  type SharedItem,
  STATES,
} from "./item.ts";

const { CITATIONS, NATURAL, parseRecord, RECORD_ID, text } = await loadRecordParser();

const MAX_ITEM_CHARACTERS = 400_000;
/** Redaction recurses, and a record that overflowed its stack would stop every pull. */
const MAX_DEPTH = 100;

const hex = (length: number) => z.string().check(z.regex(new RegExp(`^[0-9a-f]{${length}}$`)));

const FARED = {
  proven: z.optional(z.literal(true)),
  outcome: z.optional(z.enum(["verified", "unverified", "failed"])),
};

const STANDING = z.object({ inUse: z.boolean(), citations: z.optional(CITATIONS), ...FARED });

const FACTS = z.object({
  ...FARED,
  case: z.optional(z.object({
    // A redaction may have made it longer.
    query: text(2 * MAX_CASE_QUERY),
    gold: z.array(text(4096)).check(z.maxLength(MAX_CASE_FILES)),
  })),
});

const FIELDS = {
  id: z.union([RECORD_ID, z.string().check(z.refine(isApprovalId))]),
  version: hex(16),
  ancestors: z.array(hex(16)).check(z.maxLength(MAX_ANCESTORS)),
  state: z.enum(STATES),
  author: z.optional(text(LIMITS.name)),
  memory: z.optional(z.object({ facts: z.optional(FACTS) })),
  standing: z.nullish(STANDING),
  approval: z.optional(
    z.object({
      run: text(LIMITS.name),
      tree: hex(64),
      approvedAt: NATURAL,
      changes: z.optional(z.array(hex(2 * MARK_LENGTH)).check(z.maxLength(MAX_APPROVAL_CHANGES))),
    }),
  ),
};

/** Checks an item from outside, keeping only known fields. A refusal names it by `what`. */
export function parseItem(value: unknown, what: string): SharedItem {
  const refuse = (fault: string) => new Refusal("invalid", `Cannot import ${what}: ${fault}`);
  if (!isRecord(value)) throw refuse("it is not an object");
  if (nestsOver(MAX_DEPTH, value)) throw refuse(`it nests over ${MAX_DEPTH} levels deep`);
  const wrong = Object.entries(FIELDS).find(([key, rule]) => !rule.safeParse(value[key]).success);
  if (wrong) throw refuse(`"${wrong[0]}" is not as GraphyLoop writes it`);
  const { id, version, ancestors, state, author, memory, approval } =
    value as unknown as SharedItem;
  const standing = FIELDS.standing.parse(value.standing);
  const item = { id, version, ancestors, state, author, ...standing !== undefined && { standing } };
  if (!isLive(state)) return item;
  if (!isApprovalId(id)) {
    const { id: _id, author: _author, history: _history, ...record } = parseRecord(memory, what);
    const shared = { ...record, facts: memory!.facts };
    // Measured without what a server adds, so that members can read whatever it accepted.
    if (JSON.stringify(shared).length > MAX_ITEM_CHARACTERS) {
      throw refuse(`it is over ${MAX_ITEM_CHARACTERS} characters`);
    }
    return { ...item, memory: shared };
  }
  if (!approval) throw refuse(`"approval" is missing`);
  const { run, tree, approvedAt, changes } = approval;
  return { ...item, approval: { run, tree, approvedAt, changes } };
}

function nestsOver(levels: number, value: unknown): boolean {
  if (value === null || typeof value !== "object") return false;
  return levels === 0 || Object.values(value).some((part) => nestsOver(levels - 1, part));
}
