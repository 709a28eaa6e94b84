import { join } from "node:path";
import { ensureStateDir } from "../core/engine/state_files.ts";
import type { Project } from "../core/project/project.ts";
import { lock } from "../lib/lock.ts";
import type { VerifyPlan, VerifyRequest } from "../runs/engine/mod.ts";
import { disputeBase } from "./base/kept_bases.ts";
import { projectChecks } from "./definitions.ts";
import { Round, type VerifyOptions } from "./round.ts";
import { projectFindings } from "./proof/project_findings.ts";

/** The checks that a request stands for. It refuses if there are none, or if a pinned one changed. */
export async function planChecks(project: Project, request: VerifyRequest): Promise<VerifyPlan> {
  const available = await projectChecks(project);
  const plan = await project.engine.runs.planVerification(request, available);
  // What came back was redacted on its way in, and a command must run as it was written.
  const checks = Object.keys(plan.checks).map((name) => [name, available[name]!]);
  return { ...plan, checks: Object.fromEntries(checks) };
}

/**
 * Brings a plan's checks up to date: runs what no earlier result answers for, compares the tests
 * with the base's, and stores each result with the bytes it ran on. Returns the tree as it is left.
 */
export async function runChecks(
  project: Project,
  plan: VerifyPlan,
  options: VerifyOptions = {},
): Promise<string> {
  using _turn = await waitForTurn(project, options);
  await using round = await Round.begin(project, plan, options);
  await round.runAll();
  const findings = await projectFindings(project, await round.change);
  const isDisputed = await project.engine.checks.setProjectFindings(plan.run, findings);
  if (!options.base) disputeBase(project, isDisputed ? await round.base : undefined);
  return round.tree;
}

/** Holds this worktree's lock on running checks, which every GraphyLoop process honours. */
export function waitForTurn(project: Project, { signal, progress }: VerifyOptions) {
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
