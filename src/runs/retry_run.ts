import type { Project } from "../core/project/project.ts";
import { MINUTE_MS } from "../lib/time.ts";

/** Requeues a run's failed tasks, and those whose holder has died or been silent too long. */
export async function retryRun(
  project: Project,
  request: { run?: string; taskId?: string; force?: boolean },
) {
  const deadPids = (await project.engine.runs.claimHolders()).filter(isGone);
  const abandonedAfterMs = project.config.runs.abandonedAfterMinutes * MINUTE_MS;
  return project.engine.runs.retryTasks({ ...request, deadPids, abandonedAfterMs });
}

/** Whether no process has this id. Signal 0 only asks; it delivers nothing. */
function isGone(pid: number): boolean {
  try {
    Deno.kill(pid, 0);
    return false;
  } catch (error) {
    return error instanceof Deno.errors.NotFound;
  }
}
