import { join } from "node:path";
import { Refusal } from "../core/errors.ts";
import { userFolder } from "../core/project/home.ts";
import type { Location } from "../core/project/location.ts";
import { isWithin, projectPath } from "../lib/files.ts";
import { sha256 } from "../lib/hash.ts";
import { slugOf } from "../runs/engine/mod.ts";

/** Where one crew keeps its things. */
export type CrewPaths = ReturnType<typeof crewPathsOf>;

/** The folder that holds the worktrees of all crews. */
export function worktreeRoot(): string {
  return join(userFolder(), "crews");
}

/** The repository of a project. A crew cannot do without one. */
export function repositoryOf({ root, git }: Location): NonNullable<Location["git"]> {
  if (git) return git;
  const fault = `"${root}" is not a git repository. Run "git init" and commit first`;
  throw new Refusal("unavailable", `Cannot use a crew: ${fault}`);
}

/** The paths and branches of a run's crew. */
export function crewPathsOf(location: Location, run: string) {
  const { top } = repositoryOf(location);
  const below = projectPath(top, location.root);
  return {
    run,
    /** The top of the user's worktree. */
    top,
    /** The project's folder below the top of any worktree: empty, or ending with a slash. */
    prefix: below ? `${below}/` : "",
    /** Its log, lock and stop requests, in the state folder. */
    records: join(location.stateDir, "crews", run),
    /** The prompts of its running workers. */
    scratch: join(location.stateDir, "crews", run, "scratch"),
    /** Its worktrees. Clients refuse to edit inside `.git`, so these are in the user's folder. */
    worktrees: join(worktreeRoot(), `${run}-${sha256(location.stateDir).slice(0, 8)}`),
    /** Workers' files that no commit holds. They may hold secrets, and are the user's to delete. */
    kept: join(userFolder(), "kept", run),
    /** Holds only work that passed its checks. */
    branch: `graphyloop/${run}`,
    /** What the names of the branches with unmerged work start with. */
    unmerged: `graphyloop/unmerged/${run}/`,
  };
}

/** Whether a project is one of a crew's worktrees. */
export function isCrewWorktree({ root }: Location): boolean {
  return isWithin(worktreeRoot(), root);
}

/** A task's id as part of a file or branch name, different for each id even if case is ignored. */
export function safeName(taskId: string): string {
  const isSafe = /^[a-z0-9][a-z0-9_-]{0,59}$/.test(taskId);
  return isSafe ? taskId : `${slugOf(taskId)}-${sha256(taskId).slice(0, 8)}`;
}
