import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { entriesIfPresent } from "../../lib/files.ts";
import type { Location } from "../../core/project/location.ts";
import type { Project } from "../../core/project/project.ts";
import { LIVE_FOLDER, refreshReport, reportsFolder } from "./write.ts";

const PAUSE_MS = 500;
const LONG_PAUSE_MS = 3_000;

const scheduled = new Set<string>();

/**
 * Does something that may change runs, and brings their live pages up to date while it lasts and
 * after it. A `server` outlives the call, so it answers first. With no live page it costs one look at a folder.
 */
export async function keepingReportsCurrent<T>(
  project: Project,
  { server }: { server: boolean },
  action: () => T | Promise<T>,
): Promise<T> {
  const timer = setInterval(() => refreshSoon(project), LONG_PAUSE_MS);
  try {
    return await action();
  } finally {
    clearInterval(timer);
    if (server) refreshSoon(project);
    else await refreshAll(project);
  }
}

function refreshSoon(project: Project): void {
  if (scheduled.has(project.root) || liveRuns(project).length === 0) return;
  scheduled.add(project.root);
  setTimeout(() => {
    scheduled.delete(project.root);
    refreshAll(project);
  }, PAUSE_MS);
}

async function refreshAll(project: Project): Promise<void> {
  for (const run of liveRuns(project)) {
    // A page is not worth failing the work that it shows.
    await refreshReport(project, run).catch((error) =>
      console.error("%s", `Cannot refresh the report of run "${run}": ${messageOf(error)}`)
    );
  }
}

function liveRuns(location: Location): string[] {
  const folder = join(reportsFolder(location), LIVE_FOLDER);
  return entriesIfPresent(folder).flatMap(({ name }) => /^([\w-]+)\.js$/.exec(name)?.[1] ?? []);
}
