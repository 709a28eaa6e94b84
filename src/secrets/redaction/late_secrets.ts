import type { Project } from "../../core/project/project.ts";
import { statIfPresent } from "../../lib/files.ts";
import { isWordLike } from "../classify.ts";
import { keep, readKept } from "../kept.ts";
import { type Account, accountOf } from "./redactor.ts";
import { scrub } from "./scrub.ts";

/** Marks of the values that the state has been scrubbed of. */
const MARKS_FILE = "scrubbed.json";

const handled = new WeakSet<Account>();

/**
 * Scrubs the state of values that became known after they were stored, as when a key is noted in a
 * memory and only later put in an env file. What cannot be cleaned is tried again by the next process.
 */
export async function scrubLateSecrets(project: Project): Promise<void> {
  const account = accountOf(project);
  if (handled.has(account) || !statIfPresent(project.stateDir)) return;
  handled.add(account);
  // A scrub cannot be undone, and a plain word may stand in the state for itself.
  const secrets = account.secrets.filter(({ value, isFromFile, isDoubtful }) =>
    isFromFile && !isDoubtful && !isWordLike(value)
  );
  if (secrets.length === 0) return;
  const done = new Set([readKept(project.stateDir, MARKS_FILE)].flat());
  const marks = await Promise.all(secrets.map(({ value }) => markOf(value)));
  const late = secrets.filter((_, at) => !done.has(marks[at]!));
  if (late.length === 0 || (await scrub(project, late)).warnings.length > 0) return;
  keep(project.stateDir, MARKS_FILE, [...new Set(marks)]);
}

/** Too short to single out a value. Web Crypto spares each command the loading of Node's. */
async function markOf(value: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(value));
  return new Uint8Array(digest, 0, 4).toHex();
}
