import { join } from "node:path";
import type { Checks } from "../../checks/engine/mod.ts";
import { baseAt, keepRunBase, projectChecks } from "../../checks/mod.ts";
import type { Project } from "../../core/project/project.ts";
import { retryRun } from "../../runs/mod.ts";
import type { CrewLog } from "../log.ts";
import { type CrewSettings, workerEnvironment } from "../workers/staffing.ts";
import { MERGE_WORKTREE } from "../worktrees/cleanup.ts";
import { commitOf, crewGit } from "../worktrees/git.ts";
import { landedTasks, MergeQueue } from "../worktrees/merge_queue.ts";
import type { Unmerged } from "../worktrees/unmerged.ts";
import { type CrewContext, Worktree } from "../worktrees/worktree.ts";

/** What the caller brings to a crew. */
export interface CrewOptions extends CrewContext {
  settings: CrewSettings;
  unmerged: Unmerged;
  log: CrewLog;
}

/** A crew that has its branch and has taken over its run. */
export interface Crew extends CrewOptions {
  /** The commit that the branch grows from. */
  base: string;
  queue: MergeQueue;
  /** The worktree of the queue. */
  mergeWorktree: Worktree;
  checks: Checks;
  /** The workers' environment. */
  env: Record<string, string>;
  holder: { session: string; pid: number };
  /** The answers of the tasks that were on the branch when this supervisor began. */
  landed: Map<string, string>;
}

/** Checks out the run's branch, new or not, moves the run there and requeues what failed. */
export async function setUpCrew(
  crewOptions: CrewOptions,
  open: (root: string) => Project,
): Promise<Crew> {
  const { project, crewPaths, settings } = crewOptions;
  const { run, top, branch } = crewPaths;
  const [crews, head, existing] = await Promise.all([
    project.engine.crew.listCrews(),
    commitOf(top, "HEAD"),
    commitOf(top, `refs/heads/${branch}`),
  ]);
  const tip = existing ?? head!;
  const earlierBase = existing && crews.find((crew) => crew.run === run)?.base;
  const base = earlierBase ?? tip;
  if (!existing) await crewGit(top, ["update-ref", `refs/heads/${branch}`, tip, ""]);
  // Worktrees hold copies of the user's ignored files.
  Deno.mkdirSync(crewPaths.worktrees, { recursive: true, mode: 0o700 });
  const mergeWorktree = new Worktree(crewOptions, MERGE_WORKTREE);
  await mergeWorktree.checkOut(branch, { detach: false });
  // A package inside a repository counts as a project only with this folder, which may be ignored.
  if (crewPaths.prefix) {
    Deno.mkdirSync(join(mergeWorktree.root, ".graphyloop"), { recursive: true });
  }

  const checks = await projectChecks(project);
  const mayGainChecks = !project.config.checks && Object.keys(checks).length === 0;
  const merged: Project = {
    ...open(Deno.realPathSync(mergeWorktree.root)),
    redact: project.redact,
    // The user's config need not be committed, and no worker's edit may stand in for it.
    config: { ...project.config, checks: mayGainChecks ? undefined : checks },
  };
  const startTree = earlierBase ? undefined : await merged.engine.checks.snapshotTree();
  if (startTree) await keepRunBase(merged, startTree, baseAt(base));
  await retryRun(merged, { run });
  await merged.engine.crew.adoptRun({ run, base, startTree });
  return {
    ...{ ...crewOptions, base, checks, mergeWorktree },
    queue: new MergeQueue(crewOptions, mergeWorktree, merged, tip),
    env: workerEnvironment(project, settings).env,
    holder: { session: `crew-${crypto.randomUUID()}`, pid: Deno.pid },
    landed: await landedTasks(top, base, tip),
  };
}
