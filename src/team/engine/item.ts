import { sha256 } from "../../lib/hash.ts";
import {
  type Episode,
  isSkill,
  type PortableRecord,
  type Standing,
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
/** The most files that one approval covers. */
export const MAX_APPROVAL_CHANGES = 1000;
/** The length of a {@linkcode markOfFile}. */
export const MARK_LENGTH = 32;
/** The most earlier versions that an item names. */
export const MAX_ANCESTORS = 32;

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
  /**
   * For each file that the run changed, its mark before and then its mark after. A large run has
   * several approvals, and one from before these were kept has none.
   */
  changes?: string[];
}

/** Stands for one state of one file, and gives away neither its path nor its hash. */
export function markOfFile(path: string, hash: string | undefined): string {
  return sha256(`${path}\0${hash ?? ""}`).slice(0, MARK_LENGTH);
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
  /**
   * How its sender believes that it stands, where that is not what `memory` says: an import that
   * nobody vouched for may have changed it. `null` means that the sender vouches for nothing.
   */
  standing?: Standing | null;
}

/** What an item's sender vouches for. */
export function standingIn({ memory, standing }: SharedItem): Standing | null {
  if (standing !== undefined) return standing;
  const outcome = memory?.type === "episode" ? memory.facts?.outcome : undefined;
  if (!memory || memory.retired !== undefined) return { inUse: false, outcome };
  const proven = isSkill(memory) ? memory.facts?.proven : undefined;
  return { inUse: true, citations: memory.citations, proven, outcome };
}

/** An item that vouches for a standing, which it spells out only if it must. */
export function withStanding({ standing: _, ...item }: SharedItem, standing: Standing | null) {
  const isImplied = JSON.stringify(standingIn(item)) === JSON.stringify(standing);
  return (isImplied ? item : { ...item, standing }) as SharedItem;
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
  const { run, tree, changes = [] } = approval;
  const version = sha256([run, tree, ...changes].join(" ")).slice(0, 16);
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
