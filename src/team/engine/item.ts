import { Refusal } from "../../core/errors.ts";
import { sha256 } from "../../lib/hash.ts";
import { isRecord } from "../../lib/json.ts";
import {
  type Episode,
  isRecordId,
  LIMITS,
  listOf,
  natural,
  oneOf,
  optional,
  parseRecord,
  type PortableRecord,
  shaped,
  text,
} from "../../memory/engine/mod.ts";

/** How an item stands on a server. Only the first three travel with their content. */
export const STATES = [
  "open",
  "proposed",
  "approved",
  "rejected",
  "quarantined",
  "deleted",
  "expired",
] as const;

/** One of {@linkcode STATES}. */
export type State = typeof STATES[number];

/** The most items in one push. */
export const BATCH_ITEMS = 500;
/** The most files that a retrieval case names. */
export const MAX_CASE_FILES = 200;
/** The longest goal that a retrieval case holds. */
export const MAX_CASE_QUERY = 2000;

const MAX_ANCESTORS = 32;
const MAX_ITEM_CHARACTERS = 400_000;
/** Redaction recurses, and a record that overflowed its stack would stop every pull. */
const MAX_DEPTH = 100;

/** A task, and the files that were changed to do it. */
export interface RetrievalCase {
  query: string;
  gold: string[];
}

/** How a skill or an episode fared where it was made. */
export interface Facts {
  proven?: true;
  outcome?: Episode["outcome"];
  case?: RetrievalCase;
}

/** What a team learns of a memory. */
export type SharedMemory = Omit<PortableRecord, "id" | "author" | "history"> & { facts?: Facts };

/** That a person approved the scope of a run which then kept to it and ended on `tree`. */
export interface SharedApproval {
  run: string;
  tree: string;
  approvedAt: number;
}

/** One version of a memory or an approval, as it travels. With neither, it is a deletion. */
export interface SharedItem {
  id: string;
  version: string;
  /** The versions that it was made from, newest first. */
  ancestors: string[];
  state: State;
  author?: string;
  memory?: SharedMemory;
  approval?: SharedApproval;
}

/** Whether an item in this state travels with its content. */
export function isLive(state: State): boolean {
  return state === "open" || state === "proposed" || state === "approved";
}

/** Whether an id is an approval's. No memory's id has a colon. */
export function isApprovalId(id: string): boolean {
  return /^approval:[0-9a-f]{16}$/.test(id);
}

/** An approval as an item. The same approval always makes the same item. */
export function approvalItem(approval: SharedApproval): SharedItem {
  const version = sha256(`${approval.run} ${approval.tree}`).slice(0, 16);
  return { id: `approval:${version}`, version, ancestors: [], state: "open", approval };
}

/** A new version that follows from some others. */
export function versionAfter(...parents: Lineage[]): Lineage {
  const earlier = [...parents.map((p) => p.version), ...parents.flatMap((p) => p.ancestors)];
  return {
    version: crypto.getRandomValues(new Uint8Array(8)).toHex(),
    ancestors: [...new Set(earlier)].slice(0, MAX_ANCESTORS),
  };
}

/** A version, with those before it. */
export type Lineage = Pick<SharedItem, "version" | "ancestors">;

const hex = (length: number) => (value: unknown) =>
  typeof value === "string" && value.length === length && /^[0-9a-f]+$/.test(value);

const FACTS = shaped<Facts>({
  proven: optional(oneOf(true)),
  outcome: optional(oneOf("verified", "unverified", "failed")),
  case: optional(shaped<RetrievalCase>({
    // A redaction may have made it longer.
    query: text(2 * MAX_CASE_QUERY),
    gold: listOf(text(4096), MAX_CASE_FILES),
  })),
});

const FIELDS = {
  id: (id: unknown) => isRecordId(id) || typeof id === "string" && isApprovalId(id),
  version: hex(16),
  ancestors: listOf(hex(16), MAX_ANCESTORS),
  state: oneOf(...STATES),
  author: optional(text(LIMITS.name)),
  memory: optional(shaped<SharedMemory>({ facts: optional(FACTS) })),
  approval: optional(shaped<SharedApproval>({
    run: text(LIMITS.name),
    tree: hex(64),
    approvedAt: natural,
  })),
};

/** Checks an item from outside, keeping only known fields. A refusal names it by `what`. */
export function parseItem(value: unknown, what: string): SharedItem {
  const refuse = (fault: string) => new Refusal("invalid", `Cannot import ${what}: ${fault}`);
  if (!isRecord(value)) throw refuse("it is not an object");
  if (nestsOver(MAX_DEPTH, value)) throw refuse(`it nests over ${MAX_DEPTH} levels deep`);
  const wrong = Object.entries(FIELDS).find(([key, check]) => !check(value[key]));
  if (wrong) throw refuse(`"${wrong[0]}" is not as GraphyLoop writes it`);
  const { id, version, ancestors, state, author, memory, approval } =
    value as unknown as SharedItem;
  const item = { id, version, ancestors, state, author };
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
  const { run, tree, approvedAt } = approval;
  return { ...item, approval: { run, tree, approvedAt } };
}

function nestsOver(levels: number, value: unknown): boolean {
  if (value === null || typeof value !== "object") return false;
  return levels === 0 || Object.values(value).some((part) => nestsOver(levels - 1, part));
}
