import { join } from "node:path";
import { ifPresent, statIfPresent } from "../lib/files.ts";

/** Deletes all but the files of a folder that were written last. */
export function keepNewest(folder: string, most: number): void {
  const paths = Array.from(Deno.readDirSync(folder), ({ name }) => join(folder, name));
  if (paths.length <= most) return;
  const byAge = paths.map((path) => ({ path, at: Number(statIfPresent(path)?.mtime ?? 0) }))
    .sort((a, b) => b.at - a.at);
  for (const { path } of byAge.slice(most)) ifPresent(() => Deno.removeSync(path));
}
