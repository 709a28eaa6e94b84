import { join, posix } from "node:path";
import { ifReadable, projectPath } from "../../../lib/files.ts";
import { git } from "../../../lib/git.ts";
import { momentaryStampOf, UNSETTLED } from "../../../lib/stamp.ts";
import { nulSeparated } from "../../../lib/text/nul_separated.ts";
import { findInputs, type Input } from "./find_inputs.ts";

/**
 * The rest of the repository around a package that is a project of its own, by paths from the
 * package. The engine may not read there, so the host stamps the files for it.
 */
export async function inputsBeyondRoot(root: string, top: string): Promise<Input[]> {
  const inside = projectPath(top, root)!;
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const paths = nulSeparated(await git(top, [...list, "--", `:(exclude,literal)${inside}`]));
  // With the package in it, the folders above the package count as listed ones.
  const listed = new Map([[inside, UNSETTLED]]);
  const files: Input[] = [];
  const links: string[] = [];
  for (const path of new Set(paths)) {
    const info = ifReadable(() => Deno.lstatSync(join(top, path)));
    // A submodule is walked as an ignored folder is.
    if (!info || info.isDirectory) continue;
    const stamp = momentaryStampOf(info);
    listed.set(path, stamp);
    files.push({ path, kind: "setting", mark: String(stamp), stamp: String(stamp) });
    if (info.isSymlink) links.push(path);
  }
  const up = inside.replace(/[^/]+/g, "..");
  return [...files, ...findInputs(top, listed, links)]
    .map(({ path, kind, mark, stamp }) => ({
      path: posix.join(up, path || "./"),
      kind,
      mark,
      stamp,
    }));
}
