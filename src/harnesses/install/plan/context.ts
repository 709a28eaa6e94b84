import type { Manifest, Skippable } from "../manifest.ts";
import type { Draft } from "./draft.ts";

/** Something that was left as the user has it. */
export interface Kept {
  path: string;
  /** `edited`: ours, but changed. `foreign`: never ours. `skill`: either, and never replaced. */
  reason: "edited" | "foreign" | "skill";
}

/** The planning of one installation. The manifest is a copy, changed along with the draft. */
export interface Planning {
  draft: Draft;
  manifest: Manifest;
  /** The installation's name in the manifest. */
  owner: string;
  force: boolean;
  /** What to neither add nor remove. */
  skip: Skippable[];
  kept: Kept[];
  notes: string[];
  /** Whether an entry that ours replaces is one that uninstalling must not bring back. */
  isObsolete(entry: object): boolean;
}

/** A list of owners that includes `owner`. */
export function including(owners: string[] | undefined, owner: string): string[] {
  return owners?.includes(owner) ? owners : [...owners ?? [], owner];
}

/** Takes `owner` off a record, and says whether that leaves it to nobody. */
export function release(record: { owners: string[] }, owner: string): boolean {
  record.owners = record.owners.filter((other) => other !== owner);
  return record.owners.length === 0;
}
