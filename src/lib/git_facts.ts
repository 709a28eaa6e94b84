import { tryGit } from "./git.ts";
import { basename, dirname, join } from "node:path";

// Git is asked in the file's own folder, so that a submodule answers for its files.

/** Whether git tracks a file of the project. */
export async function isTracked(root: string, path: string): Promise<boolean> {
  const file = join(root, path);
  const { stdout } = await tryGit(dirname(file), [
    "ls-files",
    "--",
    `:(literal,icase)${basename(file)}`,
  ]);
  return stdout !== "";
}

/** Whether git ignores a file of the project, or `undefined` outside a repository. */
export async function isIgnored(root: string, path: string): Promise<boolean | undefined> {
  const file = join(root, path);
  const { code } = await tryGit(dirname(file), ["check-ignore", "--quiet", "--", basename(file)]);
  return code > 1 ? undefined : code === 0;
}
