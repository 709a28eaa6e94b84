import { join } from "node:path";
import { Refusal } from "../core/errors.ts";
import type { Project } from "../core/project/project.ts";
import { clip, quoteList } from "../lib/text/phrases.ts";
import type { RunView } from "../runs/engine/mod.ts";
import type { CrewRecord } from "./engine/calls.ts";
import { crewPathsOf } from "./paths.ts";
import { isSupervised } from "./supervision/control.ts";
import { recoverIfIdle, worktreeNames } from "./worktrees/cleanup.ts";
import { commitOf, isMerged } from "./worktrees/git.ts";
import { Unmerged } from "./worktrees/unmerged.ts";

/** How a crew and its run stand. */
export interface CrewStatus {
  run: string;
  /** `succeeded` needs every task completed and no check failing on the branch. */
  state: "running" | "succeeded" | "failed" | "stopped";
  /** Why it ended early. */
  reason?: string;
  /** The commit that its workers started from. */
  base?: string;
  /** Absent while nothing has landed. */
  branch?: string;
  /** Whether the user's own branch holds it. */
  applied: boolean;
  /** The branches and folders with work that did not land. */
  unmerged: string[];
  view: RunView;
}

/** Whose crew a command is about, and which of its tasks. */
export interface CrewTarget {
  run?: string;
  task?: string;
}

/** The project's crews, the latest first, after clearing up behind any that was killed. */
export async function knownCrews(project: Project): Promise<CrewRecord[]> {
  const crews = await project.engine.crew.listCrews();
  const killed = crews
    .filter(({ run, endedAt }) =>
      endedAt === undefined && !isSupervised(crewPathsOf(project, run))
    );
  for (const { run } of killed) await recoverIfIdle(project, run);
  return killed.length > 0 ? await project.engine.crew.listCrews() : crews;
}

/** The crew named, or else the latest, running ones first. `run` may also name one of its tasks. */
export async function findCrew(
  project: Project,
  target: CrewTarget,
): Promise<CrewTarget & { run: string }> {
  const crews = await knownCrews(project);
  const named = crews.find(({ run }) => run === target.run);
  const crew = named ?? crews.find(({ endedAt }) => endedAt === undefined) ?? crews[0];
  if (!crew) {
    throw new Refusal("not-found", 'There is no crew yet: start one with "graphyloop crew GOAL"');
  }
  const { run } = crew;
  const { tasks } = await project.engine.runs.viewRun({ run, withFiles: false });
  const ids = tasks.map(({ id }) => id);
  const loose = named ? undefined : target.run;
  if (loose !== undefined && (target.task !== undefined || !ids.includes(loose))) {
    const known = quoteList(crews.map((crew) => crew.run), 5);
    throw new Refusal(
      "not-found",
      `Cannot find a crew on run "${clip(loose, 80)}": there is ${known}`,
    );
  }
  const task = target.task ?? loose;
  if (task === undefined || ids.includes(task)) return { run, task };
  throw new Refusal("not-found", `Cannot find task "${task}": run "${run}" has ${quoteList(ids)}`);
}

/**
 * How the crew of a run stands. With `task`, only that one's unmerged work is listed. `ended` is
 * for the supervisor itself, which must not take another process's brief lock for a crew at work.
 */
export async function crewStatus(
  project: Project,
  run: string,
  { task, ended }: { task?: string; ended?: boolean } = {},
): Promise<CrewStatus> {
  const crewPaths = crewPathsOf(project, run);
  // Looked at first, so that a crew which is said to have ended has written everything.
  const running = !ended && isSupervised(crewPaths);
  const [crews, view, tip, unmerged] = await Promise.all([
    project.engine.crew.listCrews(),
    project.engine.runs.viewRun({ run, withFiles: false }),
    commitOf(crewPaths.top, `refs/heads/${crewPaths.branch}`),
    Unmerged.of(crewPaths),
  ]);
  const crew = crews.find((crew) => crew.run === run);
  const landed = tip !== undefined && tip !== crew?.base;
  const { completed, failed, total } = view.tally;
  const unmet = landed ? view.checks.filter(({ passed }) => !passed) : [];
  // A crew that ended early may not have come to a check, and that is no failure.
  const broken = failed > 0 || unmet.some((check) => check.failed || !crew?.reason);
  const done = completed === total && unmet.length === 0;
  const ending = broken ? "failed" : done ? "succeeded" : "stopped";
  const kept = running
    ? []
    : worktreeNames(crewPaths).map((name) => join(crewPaths.worktrees, name));
  return {
    run,
    state: running ? "running" : ending,
    reason: crew?.reason,
    base: crew?.base,
    branch: landed ? crewPaths.branch : undefined,
    applied: landed && await isMerged(crewPaths.top, tip),
    unmerged: [...unmerged.branches(task), ...kept],
    view,
  };
}
