import { diffArrays } from "diff";
import { Buffer } from "node:buffer";
import {
  commitOf,
  type FileVersion,
  hashOfVersion,
  readVersion,
  versionsAt,
} from "../../checks/mod.ts";
import type { Project } from "../../core/project/project.ts";
import type { PlannedFile } from "../engine/commit_plan.ts";

/** What the search for one file may hash, which takes about a second. */
const MAX_HASHED_BYTES = 200 << 20;
const MAX_TRIES = 20_000;
const MAX_EDITS = 5_000;

/** A stretch of a file, as the last commit has it and as it is now. */
interface Stretch {
  old: string;
  now: string;
}

/**
 * The agent's verified versions of files that the user has since edited, as far as undoing some of
 * a file's hunks gives them. No copy of them is kept, but their hashes prove which hunks those are.
 */
export async function verifiedVersions(project: Project, files: PlannedFile[]) {
  const wanted = files.filter(({ verified }) => verified !== undefined);
  const committed = await versionsAt(
    project,
    await commitOf(project, "HEAD"),
    wanted.map(({ path }) => path),
  );
  return new Map(wanted.flatMap(({ path, verified }): [string, FileVersion][] => {
    const now = readVersion(project.root, path);
    const version = now && !now.isLink && undoUntil(committed.get(path), now, verified!);
    return version ? [[path, version]] : [];
  }));
}

function undoUntil(old: FileVersion | undefined, now: FileVersion, hash: string) {
  const stretches = stretchesOf(old?.bytes ?? new Uint8Array(), now.bytes);
  const hunks = stretches.filter(({ old, now }) => old !== now);
  let tries = Math.min(MAX_TRIES, MAX_HASHED_BYTES / (now.bytes.length + 1));
  for (let size = 0; size <= hunks.length; size++) {
    for (const undone of choices(hunks, size)) {
      if (tries-- < 0) return undefined;
      const text = stretches.map((one) => undone.includes(one) ? one.old : one.now).join("");
      const version = { bytes: Buffer.from(text, "latin1"), executable: hash.endsWith("x") };
      if (hashOfVersion(version) === hash) return version;
    }
  }
  return undefined;
}

/** Each character stands for one byte, so that any encoding comes back as it was. */
function stretchesOf(old: Uint8Array, now: Uint8Array): Stretch[] {
  const linesOf = (bytes: Uint8Array) => Buffer.from(bytes).toString("latin1").split(/(?<=\n)/);
  const changes = diffArrays(linesOf(old), linesOf(now), { maxEditLength: MAX_EDITS }) ?? [];
  const stretches: Stretch[] = [];
  for (const [at, { value, added, removed }] of changes.entries()) {
    const text = value.join("");
    if (added && changes[at - 1]?.removed) stretches.at(-1)!.now = text;
    else stretches.push({ old: added ? "" : text, now: removed ? "" : text });
  }
  return stretches;
}

function* choices<T>(items: T[], size: number, from = 0): Generator<T[]> {
  if (size === 0) return yield [];
  for (let at = from; at <= items.length - size; at++) {
    for (const rest of choices(items, size - 1, at + 1)) yield [items[at]!, ...rest];
  }
}
