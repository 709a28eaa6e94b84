import { dirname, join } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { uncommittedPaths } from "../../core/project/listing.ts";
import type { Location } from "../../core/project/location.ts";
import { realPathWithin, statIfPresent } from "../../lib/files.ts";
import { git, NO_FETCHING, tryGit } from "../../lib/git.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import { clonesIn, ignoredFolders } from "./clones.ts";

const SUBMODULE = /(?:^|\0)160000 \w+ \d\t([^\0]+)/g;

/**
 * Like {@linkcode uncommittedPaths}, with the files of submodules and nested clones in place of
 * their folders. It runs nothing that any of these repositories configures.
 */
export async function uncommittedThroughout(project: Location): Promise<string[]> {
  if (!project.git) return [];
  const { followed } = clonesIn(project.root, await ignoredFolders(project.root));
  return await changesIn(project, followed);
}

async function changesIn(
  repository: Location,
  clones: string[],
  env?: Record<string, string>,
): Promise<string[]> {
  const { root } = repository;
  const [own, staged] = await Promise.all([
    uncommittedPaths(repository, env),
    git(root, ["ls-files", "-z", "--stage"], { env }),
  ]);
  const changed = new Set(own);
  const submodules = new Set(staged.matchAll(SUBMODULE).map(([, path]) => path!));
  const untracked = own.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
  for (const folder of [...submodules, ...untracked, ...clones]) {
    const top = join(root, folder);
    const gitEntry = realPathWithin(root, folder) === top && statIfPresent(join(top, ".git"));
    if (!gitEntry) continue;
    changed.delete(`${folder}/`);
    // A worktree inside the project is somebody else's copy of it.
    if (gitEntry.isFile && !submodules.has(folder)) continue;
    // Its config may name another work tree, and if it is damaged git would go on to the one above.
    const within = { ...NO_FETCHING, GIT_WORK_TREE: top, GIT_CEILING_DIRECTORIES: dirname(top) };
    const inner = { ...repository, root: top, git: { ...repository.git!, top } };
    try {
      const paths = await changesIn(inner, [], within);
      if (changed.delete(folder)) {
        const recorded = await tryGit(root, ["rev-parse", `HEAD:./${folder}`], { env });
        paths.push(...await changedSince(top, recorded.stdout.trim(), within));
      }
      for (const path of paths) changed.add(`${folder}/${path}`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // Git cannot tell, as of another user's clone, so the folder stands for what may have changed.
      changed.add(folder);
    }
  }
  return [...changed];
}

/** What a submodule's commit changes against the recorded one. All of it, if there is none. */
async function changedSince(top: string, commit: string, env: Record<string, string>) {
  const compare = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", commit, "HEAD", "--"];
  const { code, stdout } = await tryGit(top, compare, { env });
  return nulSeparated(code === 0 ? stdout : await git(top, ["ls-files", "-z"], { env }));
}
