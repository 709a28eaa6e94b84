import { projectChecks } from "../../checks/mod.ts";
import { Refusal } from "../../core/errors.ts";
import { uncommittedPaths } from "../../core/project/listing.ts";
import type { Project } from "../../core/project/project.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import { WORKER_VARIABLE } from "../../runs/mod.ts";
import { crewPathsOf, isCrewWorktree, repositoryOf } from "../paths.ts";
import { roleNamed, writes } from "../workers/roles.ts";
import { type CrewSettings, harnessFor, staffingWarnings } from "../workers/staffing.ts";
import { commitOf } from "../worktrees/git.ts";
import { worktreeSetupOf } from "../worktrees/setup.ts";

/** Refuses a worker, whether or not its client passed our variable on. */
export function refuseWorkers(project: Project): void {
  if (!Deno.env.get(WORKER_VARIABLE) && !isCrewWorktree(project)) return;
  throw new Refusal("denied", "Cannot direct a crew from one of its workers: do your own task");
}

/** Refuses a project that has no commit for workers to start from. */
export async function requireCommit(project: Project): Promise<void> {
  if (await commitOf(repositoryOf(project).top, "HEAD")) return;
  throw new Refusal(
    "unavailable",
    "Cannot use a crew: this repository has no commit. Commit first",
  );
}

/** Refuses roles and clients that do not exist, and returns what the user should know. */
export async function startWarnings(project: Project, settings: CrewSettings, agents: string[]) {
  const clients = new Set(
    [...new Set(agents)].map((name) => harnessFor(settings, roleNamed(name))),
  );
  const [dirty, { setup, warnings }] = await Promise.all([
    uncommittedPaths(project),
    worktreeSetupOf(project, crewPathsOf(project, "")),
  ]);
  const unchecked = Object.keys(await projectChecks(project)).length === 0 &&
    agents.some((name) => writes(roleNamed(name)));
  const leftOut = dirty.filter((path) => !/^\.(graphyloop\/|worktreeinclude$)/.test(path));
  return [
    leftOut.length > 0 &&
    `Workers start from the last commit, without your changes to ${quoteList(leftOut, 3)}`,
    unchecked &&
    'This project has no checks, so work lands unverified. Name one under "checks" in its config',
    ...warnings,
    !!setup && `Each worktree is set up with your rights, by: ${setup}`,
    ...staffingWarnings(project, settings, [...clients]),
  ].filter((warning) => warning !== false);
}
