import { join } from "node:path";
import type { Location } from "../../core/project/location.ts";
import { journalFolder, keyOf, readLines } from "../../journal/engine/mod.ts";
import { appendLine } from "../../journal/mod.ts";
import { removeIfPresent } from "../../lib/files.ts";

/** A prompt, redacted, and the commit that was checked out then. */
export interface Asked {
  kind: "asked";
  at: number;
  text: string;
  head?: string;
}

/** A command that does more than read or edit files. It has a `failure` if it failed. */
export interface Ran {
  kind: "ran";
  at: number;
  key: string;
  isTest: boolean;
  passed: boolean;
  failure?: { command: string; gist: string; surroundings: string };
}

/** The start of a command that failed the last time. */
export interface Retried {
  kind: "retried";
  at: number;
  key: string;
  surroundings: string;
}

/** One thing that was said or done in a conversation, kept until its work has been recorded. */
export type Said = Asked | Ran | Retried;

const nameOf = (conversation: string) => `talk-${keyOf(conversation)}.jsonl`;

/** What a conversation has said and done since its work was last recorded. */
export function readTalk(location: Location, conversation: string): Said[] {
  return readLines(join(journalFolder(location), nameOf(conversation)));
}

/** Adds to that. */
export function addToTalk(location: Location, conversation: string, said: Said): Promise<void> {
  return appendLine(location, nameOf(conversation), said);
}

/** Forgets it. */
export function dropTalk(location: Location, conversation: string): void {
  removeIfPresent(join(journalFolder(location), nameOf(conversation)));
}
