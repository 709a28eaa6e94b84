import { join, posix, resolve } from "node:path";
import { ifPresent, statIfPresent } from "../../lib/files.ts";
import { git, tryGit } from "../../lib/git.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import { conflictedFiles, crewGit } from "./git.ts";
import { fallbackIdentity } from "./worktree.ts";

const FLAGS = ["--no-edit", "--no-autostash", "--no-overwrite-ignore", "--no-squash"];

/**
 * Merges a branch as the user would, through their hooks and signing. Returns why it could not, and
 * then nothing has changed.
 */
export async function mergeForUser(
  { top, dir }: { top: string; dir: string },
  branch: string,
): Promise<string | undefined> {
  const overwritten = await ignoredInTheWay(top, branch);
  if (overwritten.length > 0) {
    return `it would overwrite ${
      quoteList(overwritten)
    }, which git ignores and has no copy of. Move that aside first`;
  }
  const [identity, hooks] = await Promise.all([fallbackIdentity(top), commitHooks(top)]);
  // A fast-forward runs no commit hook, and a merge that commits by itself does not run pre-commit.
  const how = [
    hooks.length > 0 ? "--no-ff" : "--ff",
    hooks.includes("pre-commit") ? "--no-commit" : "--commit",
  ];
  const isMerging = () => statIfPresent(join(dir, "MERGE_HEAD")) !== undefined;
  let ran = await tryGit(top, [...identity, "merge", ...FLAGS, ...how, branch]);
  const staged = isMerging()
    ? await git(top, ["diff-index", "--cached", "-z", "--name-only", "--diff-filter=AM", "HEAD"])
    : "";
  const commits = ran.code === 0 && isMerging();
  const merged = commits ? await crewGit(top, ["write-tree"]) : undefined;
  if (commits) {
    ran = await tryGit(top, [...identity, "commit", "--quiet", "--no-edit", "--cleanup=strip"]);
  }
  if (ran.code === 0) return undefined;

  const conflicts = await conflictedFiles(top);
  if (merged) {
    // A hook may have staged the user's own edits, which an abort would drop, or reformatted ours.
    await crewGit(top, ["read-tree", merged]);
    await crewGit(top, ["checkout-index", "--force", "-z", "--stdin"], staged);
    await crewGit(top, ["update-index", "-q", "--refresh"]);
  }
  if (isMerging()) await crewGit(top, ["merge", "--abort"]);
  if (conflicts.length > 0) {
    return `it conflicts with your commits in ${
      quoteList(conflicts)
    }. To resolve that, run "git merge ${branch}"`;
  }
  const said = `${ran.stdout}${ran.stderr}`.trim();
  return commits
    ? `git did not commit it, so nothing changed. Git or your hooks said: ${said || "nothing"}`
    : said;
}

/** The hooks with which the user checks a commit. */
async function commitHooks(top: string): Promise<string[]> {
  const folder = resolve(top, (await git(top, ["rev-parse", "--git-path", "hooks"])).trim());
  const configured = await tryGit(top, ["config", "--get-regexp", "^hook\\..*\\.event$"]);
  return ["pre-commit", "pre-merge-commit", "commit-msg"].filter((name) => {
    const info = statIfPresent(join(folder, name));
    const runs = info?.isFile && (Deno.build.os === "windows" || info.mode! & 0o111);
    return runs || configured.stdout.includes(` ${name}\n`);
  });
}

/** The ignored files that a merge would replace. Git spares them only in a fast-forward. */
async function ignoredInTheWay(top: string, branch: string): Promise<string[]> {
  const flags = ["-z", "--name-only", "--no-renames", "--diff-filter=d"];
  const written = nulSeparated(await git(top, ["diff", ...flags, `HEAD...${branch}`, "--"]));
  const tracked = new Set(nulSeparated(await git(top, ["ls-files", "-z"])));
  const obstacleAt = (path: string): string[] => {
    const info = ifPresent(() => Deno.lstatSync(join(top, path)));
    if (info) return tracked.has(path) || info.isDirectory && !written.includes(path) ? [] : [path];
    return path.includes("/") ? obstacleAt(posix.dirname(path)) : [];
  };
  const paths = [...new Set(written.flatMap(obstacleAt))].map((path) => `:(literal)${path}`);
  if (paths.length === 0) return [];
  const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"];
  return nulSeparated(await git(top, [...list, ...paths]));
}
