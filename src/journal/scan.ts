import { join } from "node:path";
import { uncommittedPaths } from "../core/project/listing.ts";
import type { Location } from "../core/project/location.ts";
import { within } from "../lib/async.ts";
import { ifReadable } from "../lib/files.ts";
import { tryGit } from "../lib/git.ts";
import { ABSENT, isUnchanged, stampOf } from "../lib/stamp.ts";
import { nulSeparated } from "../lib/text/nul_separated.ts";
import { MINUTE_MS } from "../lib/time.ts";
import { append } from "./append.ts";
import { type Entry, journalFolder, keyOf, readLines } from "./engine/entries.ts";
import { marksOf } from "./marks.ts";

/** Where git is slower than this, no command waits for it until some time has passed. */
const PATIENCE_MS = 2_000;
const RETRY_MS = 10 * MINUTE_MS;

interface Scan {
  /** When git last took too long. */
  gaveUpAt?: number;
  head?: string;
  /** By key. */
  stamps: Record<string, number>;
}

/**
 * Adds an entry that has seen the whole worktree: every file that may have changed since the last
 * such entry. `isNamed` picks those of them that the entry's call names.
 */
export async function appendWithScan(
  location: Location,
  entry: Omit<Entry, "at">,
  isNamed?: (path: string) => boolean,
): Promise<void> {
  const file = join(journalFolder(location), "scan.json");
  const [last] = readLines<Scan>(file);
  // Only after its entry, or a hook beside this one could pass over files that no entry has yet. One
  // that reads half of this file sees every file again, which does no harm.
  const keep = (scan: Scan) => Deno.writeTextFileSync(file, JSON.stringify(scan), { mode: 0o600 });
  const isResting = Date.now() - (last?.gaveUpAt ?? 0) < RETRY_MS;
  const found = !isResting && await within(PATIENCE_MS, changedSince(location, last?.head));
  if (!found) {
    await append(location, { ...entry, isBlind: true });
    return isResting ? undefined : keep({ stamps: {}, ...last, gaveUpAt: Date.now() });
  }
  const { head, paths } = found;
  const stamps: Scan["stamps"] = {};
  const touched = paths.filter((path) => {
    const info = ifReadable(() => Deno.lstatSync(join(location.root, path)));
    const key = keyOf(path);
    return !isUnchanged(stamps[key] = info ? stampOf(info) : ABSENT, last?.stamps[key]);
  });
  const named = isNamed && touched.filter(isNamed).map(keyOf);
  await append(location, { ...entry, named, seen: await marksOf(location.root, touched) });
  keep({ head, stamps });
}

/** The commit that is checked out, if there is one. */
export async function headOf({ root, git }: Location): Promise<string | undefined> {
  const args = ["rev-parse", "--quiet", "--verify", "HEAD"];
  return git && (await tryGit(root, args)).stdout.trim() || undefined;
}

/** The files that may differ from an earlier commit, and the commit now. Outside git, all files. */
export async function changedSince(location: Location, lastHead: string | undefined) {
  if (!location.git) return { paths: (await import("./walk.ts")).walk(location.root) };
  const [head, uncommitted] = await Promise.all([headOf(location), uncommittedPaths(location)]);
  if (!head || !lastHead || head === lastHead) return { head, paths: uncommitted };
  // A file that was written and committed in one command is not among the uncommitted.
  const args = ["diff-tree", "-r", "-z", "--name-only", "--relative", lastHead, head];
  const committed = nulSeparated((await tryGit(location.root, args)).stdout);
  return { head, paths: [...new Set([...uncommitted, ...committed])] };
}
