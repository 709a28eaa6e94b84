import { dirname, join } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { readTextIfPresent } from "../../lib/files.ts";
import { lockSync } from "../../lib/lock.ts";
import { OWNER_ONLY, replaceFile } from "../../lib/replace_file.ts";

const SHORTEST_SECRET = 32;

/** Rewrites a file that only the user can read, alone among all processes. */
export function changeOwnFile(path: string, change: (text?: string) => string): void {
  using _lock = lockSync(join(dirname(path), "lock"));
  replaceFile(path, change(readTextIfPresent(path)), { mode: OWNER_ONLY });
}

/** The text of a file that only the user can read. If there is none yet, it becomes `first`. */
export function ownFile(path: string, first: string): string {
  if (readTextIfPresent(path) === undefined) changeOwnFile(path, (text) => text ?? `${first}\n`);
  return readTextIfPresent(path)!.trim();
}

/** A key from an environment variable. One that is short enough to guess is refused. */
export function secretFromEnvironment(name: string): string | undefined {
  const value = Deno.env.get(name)?.trim() || undefined;
  if (value === undefined || value.length >= SHORTEST_SECRET) return value;
  throw new Refusal("usage", `Cannot use ${name}: it needs at least ${SHORTEST_SECRET} characters`);
}
