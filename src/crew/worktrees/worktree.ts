import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Project } from "../../core/project/project.ts";
import { Queue } from "../../lib/async.ts";
import { lock } from "../../lib/lock.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import type { CrewPaths } from "../paths.ts";
import { conflictedFiles, crewGit, tryCrewGit } from "./git.ts";
import { copyIncluded, dependencyStamp, runWorktreeSetup, type WorktreeSetup } from "./setup.ts";

/** What all worktrees of a crew share. */
export interface CrewContext {
  /** The user's. */
  project: Project;
  crewPaths: CrewPaths;
  worktreeSetup: WorktreeSetup;
  /** Git's arguments that name an author, where the user has set none. */
  identity: string[];
}

/** A git worktree of a crew. It serves one task after another, so its setup is paid once. */
export class Worktree {
  readonly path: string;
  #exists = false;
  #setUpFor?: string;

  constructor(private readonly crewContext: CrewContext, readonly name: string) {
    this.path = join(crewContext.crewPaths.worktrees, name);
  }

  /** The project's folder in it. */
  get root(): string {
    return join(this.path, this.crewContext.crewPaths.prefix.slice(0, -1));
  }

  /** Makes its files exactly those of a commit, or of a branch that it then holds. */
  async checkOut(target: string, { detach = true } = {}): Promise<void> {
    const { crewPaths, worktreeSetup } = this.crewContext;
    const mode = detach ? ["--detach"] : [];
    if (this.#exists) await crewGit(this.path, ["clean", "-fdq"]);
    else await changeWorktrees(crewPaths, ["add", "--no-checkout", ...mode, this.path, target]);
    await crewGit(this.path, ["checkout", "--quiet", "--force", ...mode, target, "--"]);
    copyIncluded(worktreeSetup, crewPaths.top, this.path);
    this.#exists = true;
  }

  /** Stages a commit's changes. If they conflict, it returns the files and is left in a mess. */
  async apply(commit: string): Promise<string[] | undefined> {
    const args = [...this.crewContext.identity, "cherry-pick", "--no-commit", commit];
    const { code, stderr } = await tryCrewGit(this.path, args);
    if (code === 0) return undefined;
    const files = await conflictedFiles(this.path);
    return files.length > 0 ? files : [stderr.trim()];
  }

  /** Takes back the staged changes to some files. */
  async undo(files: string[]): Promise<void> {
    const staged = new Set(
      nulSeparated(
        await crewGit(this.path, ["diff-index", "--cached", "-z", "--name-only", "HEAD"]),
      ),
    );
    const paths = files.filter((file) => staged.has(file)).map((file) => `:(literal)${file}\0`)
      .join("");
    const fromInput = ["--pathspec-from-file=-", "--pathspec-file-nul"];
    if (paths) await crewGit(this.path, ["restore", "--staged", "--worktree", ...fromInput], paths);
  }

  /** Runs the setup command, unless it has run for the dependencies that are now staged. */
  async setUp(signal: AbortSignal): Promise<void> {
    const { project, worktreeSetup: { setup } } = this.crewContext;
    if (!setup) return;
    const stamp = await dependencyStamp(this.path);
    if (stamp === this.#setUpFor) return;
    this.#setUpFor = undefined;
    await runWorktreeSetup({ ...project, root: this.root }, setup, signal);
    this.#setUpFor = stamp;
  }
}

/** Deletes a crew's worktree, whatever is in it. */
export async function removeWorktree(crewPaths: CrewPaths, name: string): Promise<void> {
  const path = join(crewPaths.worktrees, name);
  await rm(path, { recursive: true, force: true });
  // Git does not know a worktree that was being added when its supervisor died.
  await changeWorktrees(crewPaths, ["remove", "--force", "--force", path]).catch(() => {});
}

const worktreeChanges = new Queue();

/** Git fails on meeting a half-made worktree, so all crews add and remove theirs in turn. */
function changeWorktrees(crewPaths: CrewPaths, args: string[]): Promise<unknown> {
  return worktreeChanges.run(async () => {
    using _lock = await lock(join(crewPaths.records, "..", "lock"));
    return await crewGit(crewPaths.top, ["worktree", ...args]);
  });
}

/** Git's arguments that name an author, if the user has set none. */
export async function fallbackIdentity(top: string): Promise<string[]> {
  const { code } = await tryCrewGit(top, ["var", "GIT_COMMITTER_IDENT"]);
  return code === 0
    ? []
    : ["-c", "user.name=GraphyLoop", "-c", "user.email=crew@graphyloop.invalid"];
}
