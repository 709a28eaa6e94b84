import { join } from "node:path";
import type { Location } from "../../core/project/location.ts";
import { keyOf } from "../../journal/engine/mod.ts";
import { ifReadable } from "../../lib/files.ts";
import { git } from "../../lib/git.ts";
import { momentaryStampOf } from "../../lib/stamp.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";

/** What editors and test runners leave behind, and no check reads. */
const LITTER =
  /(?:^|\/)(?:\.DS_Store|__pycache__|\.\w*_?cache|\.idea|coverage)\/?$|(?:\.log|\.sw.|~)$/;

/** Stands for a project's ignored files and folders, such as env files and installed packages. */
export async function surroundingsOf(location: Location): Promise<string> {
  const { root } = location;
  if (!location.git) return "";
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const paths = nulSeparated(await git(root, args)).filter((path) => !LITTER.test(path));
  const stampAt = (path: string) =>
    ifReadable(() => momentaryStampOf(Deno.statSync(join(root, path))));
  return keyOf(paths.map((path) => `${path} ${stampAt(path)}`).join());
}
