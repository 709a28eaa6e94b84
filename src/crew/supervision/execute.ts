import { projectChecks, verify } from "../../checks/mod.ts";
import { messageOf, Refusal } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { askForApproval } from "../../runs/mod.ts";
import { keepUpWithTeam } from "../../team/mod.ts";
import { CrewLog, type LogLine } from "../log.ts";
import type { CrewSettings } from "../workers/staffing.ts";
import { crewContextOf, recover, removeWorktrees } from "../worktrees/cleanup.ts";
import { commitOf, tryCrewGit } from "../worktrees/git.ts";
import { Unmerged } from "../worktrees/unmerged.ts";
import type { CrewContext } from "../worktrees/worktree.ts";
import { dropStopRequests, lockCrew, takeStopRequest } from "./control.ts";
import { type Crew, setUpCrew } from "./crew.ts";
import { Supervisor } from "./supervisor.ts";

/** `crew status` holds the lock for a moment, and that is no rival. */
const LOCK_PATIENCE_MS = 1_000;

/** How to run a crew. */
export interface ExecuteOptions {
  settings: CrewSettings;
  signal: AbortSignal;
  /** Opens the project in another worktree. */
  open(root: string): Project;
  confirm: Parameters<typeof askForApproval>[2];
  onEvent(line: LogLine): void;
}

/** The refusal for a run that has a supervisor already. */
export function alreadyRunning(run: string): Refusal {
  const fault = `one is at work. See "graphyloop crew watch ${run}"`;
  return new Refusal("conflict", `Cannot start a crew on run "${run}": ${fault}`);
}

/** Executes a run, or what is left of it. However it ends, no worker runs on and no work is lost. */
export async function executeRun(project: Project, run: string, options: ExecuteOptions) {
  const crewContext = await crewContextOf(project, run);
  const { crewPaths } = crewContext;
  using held = await lockCrew(crewPaths, LOCK_PATIENCE_MS);
  if (!held) throw alreadyRunning(run);
  dropStopRequests(crewPaths);
  await keepUpWithTeam(project);
  const log = new CrewLog(project, crewPaths, options.onEvent);
  const unmerged = await Unmerged.of(crewPaths);
  await recover(crewContext, unmerged, log);
  try {
    const { settings, open } = options;
    const crew = await setUpCrew({ ...crewContext, settings, unmerged, log }, open);
    const supervisor = new Supervisor(crew, options.signal);
    const reason = await supervise(crew, supervisor, options).catch(messageOf);
    if (reason) log.event(`Ended early: ${reason}`);
    await crew.queue.project.engine.crew.endCrew({ run, reason, usage: supervisor.interrupted });
  } finally {
    await removeWorktrees(crewContext, unmerged, log);
    await dropEmptyBranch(crewContext);
  }
}

/** Deletes the run's branch if nothing landed, so that the next try starts from the user's commit. */
async function dropEmptyBranch(
  { project, crewPaths: { run, top, branch } }: CrewContext,
): Promise<void> {
  const base = (await project.engine.crew.listCrews()).find((crew) => crew.run === run)?.base;
  const [tip, start] = await Promise.all([commitOf(top, branch), commitOf(top, base ?? "HEAD")]);
  // Git refuses if the user has it checked out, and then it stays.
  if (tip === start) await tryCrewGit(top, ["branch", "--delete", "--force", branch]);
}

/** Works through the run, asking a person where one is needed. Returns why it ended early. */
async function supervise(crew: Crew, supervisor: Supervisor, { confirm, signal }: ExecuteOptions) {
  const { queue: { project }, crewPaths: { run } } = crew;
  while (true) {
    const reason = await supervisor.run();
    if (reason) return reason;
    const { state, approval, tally } = await project.engine.runs.runStatus(run);
    if (state === "unverified" && crew.queue.tip !== crew.base) await verifyBranch(crew, signal);
    if (
      tally.pending === 0 || !approval || approval.kind === "checks" || approval.kind === "tests"
    ) return undefined;
    if (!await askForApproval(project, approval, confirm)) {
      return `${approval.reason}, so it needs approval`;
    }
  }
}

/** Runs the run's checks on the branch's last commit, where the last merge ran only some. */
async function verifyBranch(
  { queue, crewPaths, log, mergeWorktree }: Crew,
  interrupt: AbortSignal,
) {
  // A project without checks may have got some from the crew.
  if (Object.keys(await projectChecks(queue.project)).length === 0) return;
  log.event("Verifying the branch");
  const stop = new AbortController();
  const watch = setInterval(() => takeStopRequest(crewPaths) && stop.abort(), 200);
  const signal = AbortSignal.any([interrupt, stop.signal]);
  try {
    await mergeWorktree.setUp(signal);
    await verify(queue.project, { run: crewPaths.run }, { signal });
  } finally {
    clearInterval(watch);
  }
}
