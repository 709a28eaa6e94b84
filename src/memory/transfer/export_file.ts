import { resolve } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { userFolder } from "../../core/project/home.ts";
import type { Location } from "../../core/project/location.ts";
import { ifPresent, isWithin, removeIfPresent, statIfPresent } from "../../lib/files.ts";
import { OWNER_ONLY, writeRefusal } from "../../lib/replace_file.ts";
import { writeParts } from "../../lib/streams.ts";

/** Where an export goes, and whether it may replace a file. */
export interface ExportTarget {
  file: string;
  force: boolean;
}

/** The real path of a file to export to, or a refusal if that would replace what it must not. */
export function exportPath({ stateDir, git }: Location, { file, force }: ExportTarget): string {
  const path = resolve(file);
  const refuse = (fault: string) => new Refusal("conflict", `Cannot export to "${path}": ${fault}`);
  const present = statIfPresent(path);
  if (present?.isDirectory) throw refuse("it is a folder");
  if (present && !present.isFile) return path;
  if (!present && !ifPresent(() => Deno.lstatSync(path))) return path;
  const real = present ? Deno.realPathSync(path) : path;
  const isState = [stateDir, git?.commonDir, userFolder()]
    .some((folder) => folder && statIfPresent(folder) && isWithin(Deno.realPathSync(folder), real));
  if (isState) throw refuse("it is one of git's or GraphyLoop's own files");
  if (!force) throw refuse("it exists. Add --force to replace it");
  return real;
}

/** Writes an export whole or not at all. One of nothing never replaces a file that has something. */
export async function writeExport(
  location: Location,
  target: ExportTarget,
  parts: AsyncIterable<string> | Iterable<string>,
): Promise<void> {
  const path = exportPath(location, target);
  const isDevice = statIfPresent(path)?.isFile === false;
  const draft = isDevice ? path : `${path}.${crypto.randomUUID().slice(0, 8)}.draft`;
  try {
    {
      using file = await Deno.open(draft, { write: true, createNew: !isDevice, mode: OWNER_ONLY });
      await writeParts(file, parts);
      if (isDevice) return;
      await file.sync();
    }
    // A long export gives a file time to appear.
    exportPath(location, target);
    if (Deno.statSync(draft).size === 0 && statIfPresent(path)?.size) {
      throw new Refusal(
        "conflict",
        `Cannot export to "${path}": this project has no memories, and that file is not empty. To restore it, use "memory import"`,
      );
    }
    Deno.renameSync(draft, path);
  } catch (error) {
    if (!isDevice) removeIfPresent(draft);
    throw error instanceof Refusal ? error : writeRefusal(path, error);
  }
}
