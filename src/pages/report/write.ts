import { dirname, join } from "node:path";
import { Refusal } from "../../core/errors.ts";
import type { Location } from "../../core/project/location.ts";
import type { Project } from "../../core/project/project.ts";
import { readTextIfPresent, removeIfPresent, statIfPresent } from "../../lib/files.ts";
import { sha256 } from "../../lib/hash.ts";
import { replaceFile, writePage } from "../../lib/replace_file.ts";
import { DAY_MS, HOUR_MS } from "../../lib/time.ts";
import type { RunView } from "../../runs/engine/mod.ts";
import { currentView } from "../view.ts";

/** Every command loads this feature, and only a report needs the libraries that lay it out. */
const loadPage = () => import("./page.ts");

/** Below the reports, one small script for each page that is kept current. */
export const LIVE_FOLDER = "live";

/** A page stops being kept current once its run has not changed for this long. */
const ABANDONED_AFTER_MS = 7 * DAY_MS;
/** A run that ended badly is often retried or verified soon after. */
const SECOND_CHANCE_MS = HOUR_MS;

/** Where a report is, and whether it is kept current. */
export interface Written {
  path: string;
  live: boolean;
}

/** Where a project's reports are. */
export function reportsFolder({ stateDir }: Location): string {
  return join(stateDir, "reports");
}

/** Writes a copy that stays as it is. It replaces only an earlier report. */
export async function exportReport(view: RunView, path: string): Promise<Written> {
  const { PAGE_SIGNATURE, reportPage } = await loadPage();
  writePage(path, reportPage(view, Date.now()), PAGE_SIGNATURE);
  return { path, live: false };
}

/** Writes a run's page in the state folder. It is live while the run may still change. */
export async function writeReport(project: Project, view: RunView): Promise<Written> {
  const { reportPage } = await loadPage();
  const { page, script } = filesOf(project, view.run.id);
  const live = isLive(view);
  const stamp = stampOf(view);
  const liveness = live ? { script: `${LIVE_FOLDER}/${view.run.id}.js`, stamp } : undefined;
  Deno.mkdirSync(dirname(script), { recursive: true });
  replaceFile(page, reportPage(view, Date.now(), liveness));
  if (live) replaceFile(script, announcement(stamp));
  else removeIfPresent(script);
  return { path: page, live };
}

/** Rewrites a live page if its run has changed. */
export async function refreshReport(project: Project, run: string): Promise<void> {
  const { page, script } = filesOf(project, run);
  const written = statIfPresent(script)?.mtime?.getTime() ?? 0;
  if (Date.now() - written > ABANDONED_AFTER_MS) return void removeIfPresent(script);
  try {
    const view = await currentView(project, run);
    // From another worktree the run's files are out of sight, and the page would lose them.
    if (!view.run.outcome && view.run.worktree !== project.root) return;
    const isCurrent = readTextIfPresent(script) === announcement(stampOf(view));
    if (!isCurrent || !isLive(view)) await writeReport(project, view);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "not-found")) throw error;
    for (const path of [page, script]) removeIfPresent(path);
  }
}

function isLive({ run: { outcome, cancelled, endedAt = Infinity } }: RunView): boolean {
  return outcome !== "verified" && !cancelled && Date.now() - endedAt < SECOND_CHANCE_MS;
}

function filesOf(project: Project, run: string) {
  const folder = reportsFolder(project);
  return { page: join(folder, `${run}.html`), script: join(folder, LIVE_FOLDER, `${run}.js`) };
}

function stampOf(view: RunView): string {
  return sha256(JSON.stringify(view)).slice(0, 16);
}

function announcement(stamp: string): string {
  return `document.body.dataset.latest = "${stamp}";\n`;
}
