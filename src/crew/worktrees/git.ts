import { git, type GitOptions, type GitOutput, tryGit } from "../../lib/git.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import { worktreeRoot } from "../paths.ts";

// Nobody is there to answer a hook or a signing prompt, and a crew's commits pass its checks.
const UNATTENDED = {
  "core.hooksPath": "/dev/null",
  "commit.gpgSign": "false",
  "gc.auto": "0",
  "maintenance.auto": "false",
  "rerere.enabled": "false",
  "submodule.recurse": "false",
  "core.safecrlf": "false",
};

function unattended(input?: string): GitOptions {
  // In a worktree that lost its link, git would find a repository above it, such as the home's.
  return { input, config: UNATTENDED, env: { GIT_CEILING_DIRECTORIES: worktreeRoot() } };
}

/** Runs git without hooks or prompts, and returns its output less the final newline. */
export async function crewGit(cwd: string, args: string[], input?: string): Promise<string> {
  return (await git(cwd, args, unattended(input))).replace(/\n$/, "");
}

/** Like {@linkcode crewGit}, for a command whose failure is an answer. */
export function tryCrewGit(cwd: string, args: string[]): Promise<GitOutput> {
  return tryGit(cwd, args, unattended());
}

/** The commit that a name stands for, if there is one. */
export async function commitOf(cwd: string, name: string): Promise<string | undefined> {
  const { stdout } = await tryGit(cwd, ["rev-parse", "--quiet", "--verify", `${name}^{commit}`]);
  return stdout.trim() || undefined;
}

/** The files that differ between two commits. */
export async function filesBetween(cwd: string, from: string, to: string): Promise<string[]> {
  return nulSeparated(await git(cwd, ["diff-tree", "-r", "-z", "--name-only", from, to]));
}

/** What was committed below a folder since a commit, as plain text. */
export function diffSince(folder: string, commit: string): Promise<string> {
  const plain = ["--no-color", "--no-ext-diff", "--no-textconv", "--relative"];
  return crewGit(folder, ["diff", ...plain, commit, "HEAD", "--"]);
}

/** The files that a merge left in conflict. */
export async function conflictedFiles(cwd: string): Promise<string[]> {
  return nulSeparated(await git(cwd, ["diff", "-z", "--name-only", "--diff-filter=U"]));
}

/** Whether the user's `HEAD` holds a commit. */
export async function isMerged(cwd: string, commit: string): Promise<boolean> {
  return (await tryGit(cwd, ["merge-base", "--is-ancestor", commit, "HEAD"])).code === 0;
}
