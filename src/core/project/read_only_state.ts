import { join } from "node:path";
import { entriesIfPresent, ifPresent, removeIfPresent, statIfPresent } from "../../lib/files.ts";
import { momentaryStampOf } from "../../lib/stamp.ts";
import { Refusal } from "../errors.ts";
import type { Location } from "./location.ts";

const DATABASE_FILE = /\.db(-wal|-journal)?$/;
const ATTEMPTS = 5;

const copies = new Map<string, { folder: string; stamps: string }>();

/**
 * If the state folder cannot be written, a private and current copy of its databases, which lasts
 * as long as this process. SQLite writes beside a database even to read it, and an older format
 * must be migrated first.
 */
export function copyIfReadOnly({ stateDir }: Pick<Location, "stateDir">): string | undefined {
  if (!isReadOnly(stateDir)) return undefined;
  const names = () =>
    entriesIfPresent(stateDir).map(({ name }) => name).filter((name) => DATABASE_FILE.test(name));
  const stampsNow = () =>
    names().map((name) => ifPresent(() => momentaryStampOf(Deno.statSync(join(stateDir, name)))))
      .join();
  const known = copies.get(stateDir);
  if (known?.stamps === stampsNow()) return known.folder;
  if (copies.size === 0) {
    addEventListener("unload", () => copies.forEach(({ folder }) => discard(folder)));
  }
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const stamps = stampsNow();
    const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "graphyloop-state-" }));
    discard(copies.get(stateDir)?.folder);
    copies.set(stateDir, { folder, stamps: "unfinished" });
    for (const name of names()) {
      ifPresent(() => {
        Deno.copyFileSync(join(stateDir, name), join(folder, name));
        Deno.chmodSync(join(folder, name), 0o600);
      });
    }
    // Otherwise a process that may write there did so meanwhile.
    if (stamps !== stampsNow()) continue;
    copies.set(stateDir, { folder, stamps });
    return folder;
  }
  throw new Refusal("conflict", `Cannot read "${stateDir}": it keeps changing. Repeat the call`);
}

function discard(folder?: string): void {
  if (folder) removeIfPresent(folder, { recursive: true });
}

function isReadOnly(stateDir: string): boolean {
  const info = statIfPresent(stateDir);
  if (!info) return false;
  // Not the database itself: closing it would drop this process's locks on it.
  const open = () => Deno.openSync(join(stateDir, ".gitignore"), { write: true }).close();
  if ((info.mode ?? 0o200) & 0o200 && succeeds(open)) return false;
  return !succeeds(() => Deno.removeSync(Deno.makeTempFileSync({ dir: stateDir })));
}

/** A mode, a mount and a harness's sandbox each refuse with an error of their own. */
function succeeds(write: () => void): boolean {
  try {
    write();
    return true;
  } catch {
    return false;
  }
}
