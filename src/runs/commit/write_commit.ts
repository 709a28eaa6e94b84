import { join } from "node:path";
import { commitOf, type FileVersion } from "../../checks/mod.ts";
import { Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { projectPath, statIfPresent } from "../../lib/files.ts";
import { git } from "../../lib/git.ts";

const UNFINISHED = { MERGE_HEAD: "merge", CHERRY_PICK_HEAD: "cherry-pick", REVERT_HEAD: "revert" };

/**
 * Commits some files, as they are or in the version that `parts` gives, and returns the commit. An
 * index of its own leaves whatever else is staged as it was, even if git's hooks refuse.
 */
export async function writeCommit(
  project: Project,
  message: string,
  files: string[],
  parts: Map<string, FileVersion>,
): Promise<string> {
  const { root } = project;
  const { dir, top } = project.git!;
  for (const [file, what] of Object.entries(UNFINISHED)) {
    if (!statIfPresent(join(dir, file))) continue;
    throw new Refusal("conflict", `Cannot commit during a ${what}: finish or abort it first`);
  }
  // Git writes an index by renaming, so this one must be on the same disk.
  const scratch = Deno.makeTempDirSync({ dir, prefix: "graphyloop-commit-" });
  try {
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    if (await commitOf(project, "HEAD")) {
      await git(root, ["read-tree", "--reset", `--index-output=${env.GIT_INDEX_FILE}`, "HEAD"]);
    }
    const input = files.map((path) => `${path}\0`).join("");
    await git(root, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], {
      env,
      input,
    });
    for (const [path, { bytes, executable }] of parts) {
      const part = join(scratch, "part");
      Deno.writeFileSync(part, bytes);
      const blob = (await git(root, ["hash-object", "-w", `--path=${path}`, "--", part])).trim();
      const entry = [executable ? "100755" : "100644", blob, projectPath(top, join(root, path))];
      await git(top, ["update-index", "--add", "--cacheinfo", entry.join()], { env });
    }
    await git(root, ["commit", "--quiet", "--message", message], { env });
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
  await git(root, ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"], {
    input: files.map((path) => `:(literal)${path}\0`).join(""),
  });
  return (await git(root, ["rev-parse", "--short", "HEAD"])).trim();
}
