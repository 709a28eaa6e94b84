import { createPatch, diffLines, FILE_HEADERS_ONLY } from "diff";
import { posix } from "node:path";
import type { BareProject } from "../../core/project/project.ts";
import { isEnvFileName } from "../../lib/env_files.ts";
import { type ChangedFile, changesSince } from "./base.ts";
import { textOfVersion } from "./file_version.ts";
import { baseFor } from "./kept_bases.ts";

const MAX_EDITS = 2_000;
const UNREAD = /(?:\.lock|-lock\.\w+|\.sum|\.min\.\w+|\.map)$/;

/** What a run has changed so far, as a redacted diff. Files past `limit` characters are only named. */
export async function diffOfRun(
  project: BareProject,
  startTree: string | undefined,
  limit: number,
  skipped: string[] = [],
) {
  const base = await baseFor(project, startTree);
  let room = limit;
  const files = base ? await changesSince(project, base) : [];
  return files.filter(({ path }) => !skipped.includes(path)).map((file) => {
    const patch = room > 0 && patchOf(file);
    const shown = patch && patch.length <= room
      ? project.redact(patch)
      : `${file.path}: changed, not shown`;
    room -= shown.length;
    return room > -limit ? shown : "";
  }).filter(Boolean).join("\n");
}

/** How many lines were added to some files and removed since a run began, where that can be told. */
export async function linesChanged(
  project: BareProject,
  startTree: string | undefined,
  paths: string[],
): Promise<Map<string, { added: number; removed: number }>> {
  const base = paths.length > 0 && await baseFor(project, startTree);
  const wanted = new Set(paths);
  const files = (base ? await changesSince(project, base) : []).filter(({ path }) =>
    wanted.has(path)
  );
  return new Map(files.flatMap(({ path, before, after, lost }) => {
    const [old, now] = [textOfVersion(before), textOfVersion(after)];
    // A file that is all new or all gone needs no search, however long it is.
    const maxEditLength = old && now ? MAX_EDITS : Infinity;
    const changes = !lost && !(old + now).includes("\0") && diffLines(old, now, { maxEditLength });
    if (!changes) return [];
    const total = (side: "added" | "removed") =>
      changes.reduce((sum, change) => sum + (change[side] ? change.count : 0), 0);
    return [[path, { added: total("added"), removed: total("removed") }] as const];
  }));
}

function patchOf({ path, before, after, lost }: ChangedFile): string | undefined {
  const [old, now] = [textOfVersion(before), textOfVersion(after)];
  if (
    lost || UNREAD.test(path) || isEnvFileName(posix.basename(path)) || (old + now).includes("\0")
  ) {
    return undefined;
  }
  const options = { context: 3, maxEditLength: MAX_EDITS, headerOptions: FILE_HEADERS_ONLY };
  return createPatch(path, old, now, before ? "" : "(new)", after ? "" : "(deleted)", options)
    ?.trimEnd();
}
