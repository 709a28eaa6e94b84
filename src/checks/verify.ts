import { join } from "node:path";
import { recordAudit } from "../audit/mod.ts";
import { ensureStateDir } from "../core/engine/state_files.ts";
import type { Project } from "../core/project/project.ts";
import { lock } from "../lib/lock.ts";
import type { VerifyPlan, VerifyRequest } from "../runs/engine/mod.ts";
import { projectChecks } from "./definitions.ts";
import { runCheck } from "./run_check.ts";
import { watchedRun } from "./watched_run.ts";

/** How to follow and stop checks. */
export interface VerifyOptions {
  signal?: AbortSignal;
  progress?: (message: string) => void;
}

/** The checks that a request stands for. It refuses if there are none, or if a pinned one changed. */
export async function planChecks(project: Project, request: VerifyRequest): Promise<VerifyPlan> {
  const available = projectChecks(project);
  const plan = await project.engine.runs.planVerification(request, available);
  // What came back was redacted on its way in, and a command must run as it was written.
  const checks = Object.keys(plan.checks).map((name) => [name, available[name]!]);
  return { ...plan, checks: Object.fromEntries(checks) };
}

/**
 * Runs a plan's checks and stores each result with the bytes it ran on. They run one at a time,
 * since two commands of one project may well share a port or a build folder.
 */
export async function runChecks(
  project: Project,
  plan: VerifyPlan,
  { signal, progress }: VerifyOptions = {},
): Promise<string> {
  using _turn = await waitForTurn(project, { signal, progress });
  let tree = await project.engine.checks.snapshotTree();
  for (const [name, definition] of Object.entries(plan.checks)) {
    progress?.(`Running ${name}: ${project.redact(definition.command)}`);
    const run = () => runCheck(project, definition, signal);
    const result = await watchedRun(project, name, run, tree);
    const id = await project.engine.checks.recordEvidence(
      { ...result, run: plan.run, task: plan.taskId, name, definition },
    );
    const { treeAfter, exitCode, timedOut } = result;
    await recordAudit(project, {
      action: "evidence",
      subject: name,
      data: { id, run: plan.run, tree: result.tree, treeAfter, exitCode, timedOut },
    });
    tree = treeAfter;
  }
  return tree;
}

/** Holds this worktree's lock on running checks, which every GraphyLoop process honours. */
function waitForTurn(project: Project, { signal, progress }: VerifyOptions) {
  if (!project.git) ensureStateDir(project);
  const path = join(project.git?.dir ?? project.stateDir, "graphyloop-checks");
  const onWait = () => progress?.("Waiting for another verify in this worktree");
  return lock(path, { signal, onWait });
}

/** Runs checks to their end and judges them. */
export async function verify(project: Project, request: VerifyRequest, options?: VerifyOptions) {
  const plan = await planChecks(project, request);
  return project.engine.runs.judgeVerification(plan, await runChecks(project, plan, options));
}
