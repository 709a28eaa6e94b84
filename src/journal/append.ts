import { join } from "node:path";
import { ensureStateDir } from "../core/engine/state_files.ts";
import type { Location } from "../core/project/location.ts";
import { entriesIfPresent, removeIfPresent, statIfPresent } from "../lib/files.ts";
import { DAY_MS } from "../lib/time.ts";
import { dayFile, type Entry, journalFolder } from "./engine/entries.ts";

/** A run keeps its authors when it ends, so only one that is still open needs old entries. */
const ENTRIES_KEPT_MS = 30 * DAY_MS;
/** Nothing tells us when a conversation ends, so its files lapse. */
const OTHERS_KEPT_MS = 2 * DAY_MS;

/** Whether any hook has written a journal for this worktree. */
export function hasJournal(location: Location): boolean {
  return statIfPresent(journalFolder(location)) !== undefined;
}

/** Adds to a worktree's journal. It takes no lock and does not wait for the disk. */
export async function append(location: Location, entry: Omit<Entry, "at">): Promise<void> {
  const at = Date.now();
  await appendLine(location, dayFile(at), { at, ...entry });
}

/** Adds a line of JSON to a file in the journal's folder. */
export async function appendLine(location: Location, name: string, line: object): Promise<void> {
  const path = join(journalFolder(location), name);
  if (!statIfPresent(path)) await makeRoom(location);
  // The line end comes first, so that a line which was cut short does not spoil the next.
  Deno.writeTextFileSync(path, `\n${JSON.stringify(line)}`, { append: true, mode: 0o600 });
}

async function makeRoom(location: Location): Promise<void> {
  (await import("../core/project/state_folder.ts")).settleStateDir(location);
  ensureStateDir(location);
  Deno.mkdirSync(journalFolder(location), { recursive: true });
  const journals = join(location.stateDir, "journal");
  for (const worktree of entriesIfPresent(journals)) {
    for (const { name } of entriesIfPresent(join(journals, worktree.name))) {
      const path = join(journals, worktree.name, name);
      const kept = /^\d/.test(name) ? ENTRIES_KEPT_MS : OTHERS_KEPT_MS;
      if (Date.now() - Number(statIfPresent(path)?.mtime) > kept) removeIfPresent(path);
    }
  }
}
