import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { entriesIfPresent, removeIfPresent, statIfPresent } from "../../lib/files.ts";
import { CrewLog } from "../log.ts";
import { type CrewPaths, crewPathsOf } from "../paths.ts";
import { lockCrew } from "../supervision/control.ts";
import { captureWork, occupancyOf, vacate } from "./capture.ts";
import { worktreeSetupOf } from "./setup.ts";
import { Unmerged } from "./unmerged.ts";
import { type CrewContext, fallbackIdentity, removeWorktree } from "./worktree.ts";

/** The worktree that holds the run's branch. */
export const MERGE_WORKTREE = "merge";

/** Gathers what the worktrees of a run's crew share. */
export async function crewContextOf(project: Project, run: string): Promise<CrewContext> {
  const crewPaths = crewPathsOf(project, run);
  const [worktreeSetup, identity] = await Promise.all([
    worktreeSetupOf(project, crewPaths),
    fallbackIdentity(crewPaths.top),
  ]);
  return { project, crewPaths, worktreeSetup, identity };
}

/** The names of a crew's worktrees. */
export function worktreeNames({ worktrees }: CrewPaths): string[] {
  return [...new Set(entriesIfPresent(worktrees).map(({ name }) => name.replace(/\.json$/, "")))];
}

/**
 * Commits what interrupted workers left, and removes a crew's worktrees. One whose files cannot be
 * committed stays. The caller holds the crew's lock.
 */
export async function removeWorktrees(
  crewContext: CrewContext,
  unmerged: Unmerged,
  log: CrewLog,
): Promise<void> {
  const { crewPaths } = crewContext;
  await Promise.all(
    worktreeNames(crewPaths).map(async (name) => {
      const path = join(crewPaths.worktrees, name);
      const task = occupancyOf(crewPaths, name)?.task;
      try {
        if (task !== undefined && statIfPresent(path)) {
          const { work, fault } = await captureWork(
            crewContext,
            unmerged,
            name,
            `Unfinished work on ${task}\n`,
          );
          if (fault) log.event(fault, task);
          if (work) log.event(`Its unfinished work is on ${work.branch}`, task);
        }
      } catch (error) {
        return log.event(`Its work stays in "${path}": ${messageOf(error)}`, task);
      }
      vacate(crewPaths, name);
      await removeWorktree(crewPaths, name);
    }),
  );
  removeIfPresent(crewPaths.scratch, { recursive: true });
  if (worktreeNames(crewPaths).length === 0) removeIfPresent(crewPaths.worktrees);
}

/** Clears up after a supervisor that was killed. The caller holds the crew's lock. */
export async function recover(
  crewContext: CrewContext,
  unmerged: Unmerged,
  log: CrewLog,
): Promise<void> {
  const { project, crewPaths: { run } } = crewContext;
  const crew = (await project.engine.crew.listCrews()).find((crew) => crew.run === run);
  const killed = crew !== undefined && crew.endedAt === undefined;
  if (killed) log.event("Its supervisor was killed");
  await removeWorktrees(crewContext, unmerged, log);
  if (killed) await project.engine.crew.endCrew({ run, reason: "its supervisor was killed" });
}

/** Does {@linkcode recover} for a crew unless it is at work, and says whether it did. */
export async function recoverIfIdle(project: Project, run: string): Promise<boolean> {
  const crewContext = await crewContextOf(project, run);
  const log = new CrewLog(project, crewContext.crewPaths, () => {});
  using held = await lockCrew(crewContext.crewPaths, 0);
  if (held) await recover(crewContext, await Unmerged.of(crewContext.crewPaths), log);
  return held !== undefined;
}
