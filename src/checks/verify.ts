import { join } from "node:path";
import { recordAudit } from "../audit/mod.ts";
import { ensureStateDir } from "../core/engine/state_files.ts";
import type { Project } from "../core/project/project.ts";
import { lock } from "../lib/lock.ts";
import type { VerifyPlan, VerifyRequest } from "../runs/engine/mod.ts";
import type { Base } from "./base/base.ts";
import { baseFor, disputeBase } from "./base/kept_bases.ts";
import { projectChecks } from "./definitions.ts";
import { Change } from "./proof/change.ts";
import { projectFindings } from "./proof/project_findings.ts";
import { prove } from "./proof/prove.ts";
import { runWithSecondChance } from "./proof/second_chance.ts";
import { watchedRun } from "./watched_run.ts";

/** How to follow and stop checks. */
export interface VerifyOptions {
  signal?: AbortSignal;
  progress?: (message: string) => void;
  /** What to compare with, if not the start of the run or of the conversation. */
  base?: Base;
  /** Whether to go on past failed tests, as where a person is about to accept them. */
  carryOn?: boolean;
}

/** The checks that a request stands for. It refuses if there are none, or if a pinned one changed. */
export async function planChecks(project: Project, request: VerifyRequest): Promise<VerifyPlan> {
  const available = await projectChecks(project);
  const plan = await project.engine.runs.planVerification(request, available);
  // What came back was redacted on its way in, and a command must run as it was written.
  const checks = Object.keys(plan.checks).map((name) => [name, available[name]!]);
  return { ...plan, checks: Object.fromEntries(checks) };
}

/**
 * Runs a plan's checks, compares their tests with the base's, and stores each result with the bytes
 * it ran on. They run one at a time, since two commands may well share a port or a build folder.
 */
export async function runChecks(
  project: Project,
  plan: VerifyPlan,
  { signal, progress, base: given, carryOn }: VerifyOptions = {},
): Promise<string> {
  using _turn = await waitForTurn(project, { signal, progress });
  const engine = project.engine.checks;
  const base = given ? Promise.resolve(given) : baseFor(project, plan.startTree);
  const readChange = () => {
    const change = base.then((base) => base && Change.since(project, base));
    // It is read while a check runs, and awaited afterwards.
    change.catch(() => {});
    return change;
  };
  let tree = await engine.snapshotTree();
  let change = readChange();
  for (const [name, definition] of Object.entries(plan.checks)) {
    progress?.(`Running ${name}: ${project.redact(definition.command)}`);
    const run = () => runWithSecondChance(project, name, definition, { signal, progress, carryOn });
    const { now, tries, report: _, carryOn: __, ...result } = await watchedRun(
      project,
      name,
      run,
      tree,
    );
    const { treeAfter, exitCode, timedOut } = result;
    if (treeAfter !== tree) change = readChange();
    const tests = await prove(project, {
      now,
      tries,
      name,
      check: definition,
      tree: treeAfter,
      durationMs: result.durationMs,
      change: await change,
      approved: plan.approvedChecks?.includes(name) ?? false,
      signal,
      progress,
    });
    const id = await engine.recordEvidence(
      { ...result, tests, run: plan.run, task: plan.taskId, name, definition },
    );
    await recordAudit(project, {
      action: "evidence",
      subject: name,
      data: { id, run: plan.run, tree: result.tree, treeAfter, exitCode, timedOut },
    });
    tree = treeAfter;
  }
  const findings = await projectFindings(project, await change);
  const isDisputed = await engine.setProjectFindings(plan.run, findings);
  if (!given) disputeBase(project, isDisputed ? await base : undefined);
  return tree;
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
