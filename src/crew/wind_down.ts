import { rm } from "node:fs/promises";
import { join } from "node:path";
import { Refusal } from "../core/errors.ts";
import { until } from "../lib/async.ts";
import { statIfPresent } from "../lib/files.ts";
import { tryGit } from "../lib/git.ts";
import type { Project } from "../core/project/project.ts";
import { describeSecrets, secretsAdded } from "../secrets/mod.ts";
import { recoverIfIdle } from "./worktrees/cleanup.ts";
import { isSupervised, requestStop, takeStopRequest } from "./supervision/control.ts";
import { commitOf, crewGit, filesBetween, isMerged } from "./worktrees/git.ts";
import { logFile } from "./log.ts";
import { crewPathsOf, repositoryOf } from "./paths.ts";
import { type CrewStatus, crewStatus } from "./crew_status.ts";
import { mergeForUser } from "./worktrees/user_merge.ts";

const STOP_PATIENCE_MS = 40_000;

/** Stops a crew, or one task's worker, and waits for that. Says whether it was at work. */
export async function stopCrew(project: Project, run: string, task?: string): Promise<boolean> {
  const crewPaths = crewPathsOf(project, run);
  const isAtWork = async () => {
    if (!isSupervised(crewPaths)) return false;
    if (task === undefined) return true;
    const { tasks } = await project.engine.runs.viewRun({ run, withFiles: false });
    return tasks.some(({ id, status }) => id === task && status === "running");
  };
  if (!await isAtWork()) return false;
  // Asked again and again, since a supervisor that is just starting drops earlier requests.
  const hasStopped = async () => !await isAtWork() || (requestStop(crewPaths, task), false);
  const stopped = await until(hasStopped, { patienceMs: STOP_PATIENCE_MS });
  if (!stopped) {
    throw new Refusal(
      "unavailable",
      `Cannot stop the crew of run "${run}": its supervisor does not answer`,
    );
  }
  takeStopRequest(crewPaths, task);
  return true;
}

/** Merges a crew's branch into the user's. If that cannot be done cleanly, nothing changes. */
export async function applyBranch(project: Project, status: CrewStatus, force: boolean) {
  const { run, base, branch, state } = status;
  const { top, dir } = repositoryOf(project);
  const refuse = (fault: string) => new Refusal("conflict", `Cannot apply run "${run}": ${fault}`);
  if (state === "running") throw refuse('its crew is at work. Wait, or run "graphyloop crew stop"');
  if (!branch) throw refuse("none of its tasks has landed a change");
  if (state !== "succeeded" && !force) {
    const ending = state === "failed" ? state : "has not finished";
    throw refuse(`its crew ${ending}. To take what landed, add --force`);
  }
  const busy = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"];
  if (busy.some((name) => statIfPresent(join(dir, name)))) {
    throw refuse("finish or abort the merge or rebase that you are in");
  }
  if (base && !await isMerged(top, base)) {
    throw refuse(
      `it started from commit ${base.slice(0, 12)}, which a merge would bring into your branch. ` +
        `Switch back, or run "git cherry-pick ${base.slice(0, 12)}..${branch}"`,
    );
  }
  const fork = await crewGit(top, ["merge-base", "HEAD", branch]);
  const secrets = await secretsAdded(project, { base: fork, tip: branch, worktree: top });
  if (secrets.length > 0) throw refuse(`it adds ${describeSecrets(secrets)}`);
  const fault = await mergeForUser({ top, dir }, branch);
  if (fault !== undefined) throw refuse(fault);
  await project.engine.crew.handBack(run);
  const [head, tip] = await Promise.all([commitOf(top, "HEAD"), commitOf(top, branch)]);
  return {
    fastForward: head === tip,
    isAsChecked: (await filesBetween(top, "HEAD", branch)).length === 0,
  };
}

/** Removes what a crew no longer needs, and returns what stays because it is unmerged. */
export async function resetCrew(project: Project, run: string): Promise<string[]> {
  if (!await recoverIfIdle(project, run)) {
    throw new Refusal("conflict", `Cannot reset run "${run}": its crew is at work. Stop it first`);
  }
  const crewPaths = crewPathsOf(project, run);
  const { branch, applied, unmerged } = await crewStatus(project, run);
  // What is merged only into a detached HEAD would be lost at the next checkout.
  const spare = applied && (await tryGit(crewPaths.top, ["symbolic-ref", "-q", "HEAD"])).code === 0;
  const kept = [...branch && !spare ? [branch] : [], ...unmerged];
  if (spare) await crewGit(crewPaths.top, ["branch", "--delete", "--force", crewPaths.branch]);
  await rm(logFile(crewPaths), { force: true });
  if (kept.length > 0) return kept;
  await rm(crewPaths.records, { recursive: true, force: true });
  await project.engine.crew.forgetCrew(run);
  return kept;
}

/**
 * Removes the worktrees, log and summaries of a run that was pruned. What a killed worker left is
 * committed first, and every branch stays.
 */
export async function removeCrewFiles(project: Project, run: string): Promise<void> {
  if (!project.git) return;
  const { records } = crewPathsOf(project, run);
  if (!statIfPresent(records) || !await recoverIfIdle(project, run)) return;
  await rm(records, { recursive: true, force: true });
}
