import { join } from "node:path";
import { readProjectText, statIfPresent } from "../lib/files.ts";
import { isTracked } from "../lib/git.ts";
import { tryJson } from "../lib/json.ts";

/** Where GraphyLoop 0.4 kept a project's secrets. */
const FILE = ".graphyloop/secrets.json";

type Entry = { key: string; value: string };

/** The values in that file. `beforeLooking` is told its path, if its folder is there. */
export function legacySecrets(root: string, beforeLooking: (path: string) => void): Entry[] {
  if (statIfPresent(join(root, ".graphyloop"))) beforeLooking(join(root, FILE));
  return parse(readProjectText(root, FILE)) ?? [];
}

/**
 * Hands that file's values to `store`, which says how many it could use, and returns what the user
 * should know about the file. The file itself is never changed.
 */
export async function importLegacySecrets(
  root: string,
  store: (entries: Entry[]) => Promise<{ usable: number; warnings: string[] } | undefined>,
): Promise<string[]> {
  const text = readProjectText(root, FILE);
  if (text === undefined) return [];
  const entries = parse(text);
  if (!entries) return [`"${FILE}" is damaged, so nothing was imported from it`];
  // A file that arrived with a clone holds a stranger's settings, which commands would then get.
  if (isTracked(root, FILE)) {
    return [`"${FILE}" is tracked by git and was not imported. Rotate what it holds and remove it`];
  }
  const stored = await store(entries);
  if (!stored) return [];
  return [
    stored.usable === entries.length
      ? `The vault has taken over "${FILE}". Delete that file: it holds the values in plain text`
      : `"${FILE}" has entries that are not valid keys. The rest are in the vault: copy those by hand, then delete the file`,
    ...stored.warnings,
  ];
}

function parse(text: string | undefined): Entry[] | undefined {
  const { values } = Object(tryJson(text));
  return values && Object.entries(values)
    .flatMap(([key, value]) => typeof value === "string" && value ? { key, value } : []);
}
