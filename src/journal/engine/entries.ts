import { join } from "node:path";
import { entriesIfPresent, readTextIfPresent } from "../../lib/files.ts";
import { isRecord, tryJson } from "../../lib/json.ts";
import { decodeLossily } from "../../lib/text/decode.ts";
import { DAY_MS } from "../../lib/time.ts";

/** A worktree, and the state that it shares. */
export interface Worktree {
  root: string;
  stateDir: string;
}

/** The mark of a file that is not there. Any other has the hash that a tree would give it. */
export const ABSENT_MARK = "";

/** Begins the mark of a file that there was no time to read. */
export const UNREAD_MARK = "?";

/**
 * One line of a worktree's journal. It holds keys and hashes, never a name or anyone's text, so a
 * hook can write it without first reading the project's secrets.
 */
export interface Entry {
  at: number;
  /** The key of the conversation. */
  by: string;
  /**
   * A call that may write `opens` and `closes`, and one that cannot `looks`. The agent `rests` when
   * its turn is over. It `works` on a run, `resumes` one, or `leaves` one to others.
   */
  kind: "opens" | "closes" | "looks" | "rests" | "works" | "resumes" | "leaves";
  /** The key of the call or the run. */
  of?: string;
  /** The keys of the files that the call names. */
  named?: string[];
  /** Set if the call may write any file: how sure it is that what changes is the agent's work. */
  anywhere?: "surely" | "perhaps";
  /** Set if it should have seen the whole worktree, and there was no time to. */
  isBlind?: true;
  /** The marks of files that may have changed since they were last seen, by key. */
  seen?: Record<string, string>;
}

/** Stands for a path, a conversation, a call or a run. It is short, and no defence against forgery. */
export function keyOf(text: string): string {
  let [low, high] = [0x811c9dc5, 0x9e3779b1];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ low ^ low >>> 15, 0x85ebca6b);
  }
  return ((high >>> 12) * 2 ** 32 + (low >>> 0)).toString(36);
}

/** Where a worktree's journal is. */
export function journalFolder({ root, stateDir }: Worktree): string {
  return join(stateDir, "journal", keyOf(root));
}

/** The name of the file that takes the entries of a moment. */
export function dayFile(at: number): string {
  return `${Math.floor(at / DAY_MS)}.jsonl`;
}

/** The records in a file of JSON lines. One that a kill cut short is passed over. */
export function readLines<Line>(path: string): Line[] {
  return (readTextIfPresent(path, decodeLossily) ?? "").split("\n").filter(Boolean).map(tryJson)
    .filter(isRecord) as Line[];
}

/** A journal, in order, from well before a moment: a call may have been under way by then. */
export function readJournal(worktree: Worktree, since: number): Entry[] {
  const folder = journalFolder(worktree);
  const first = parseInt(dayFile(since - DAY_MS / 2));
  return entriesIfPresent(folder).map(({ name }) => name)
    .filter((name) => parseInt(name) >= first).sort()
    .flatMap((name) => readLines<Entry>(join(folder, name)));
}
