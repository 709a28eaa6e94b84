import { setupOfNewRun } from "../../checks/mod.ts";
import { Refusal } from "../../core/errors.ts";
import type { Call } from "../../core/operation.ts";
import { locationAt } from "../../core/project/location.ts";
import { openProject } from "../../core/project/open_project.ts";
import { giveUpNetwork } from "../../core/sandbox/network.ts";
import { didYouMean } from "../../lib/text/suggest.ts";
import { HOW_TO_APPROVE, type TaskSpec } from "../../runs/engine/mod.ts";
import { askForApproval } from "../../runs/mod.ts";
import { type CrewStatus, crewStatus } from "../crew_status.ts";
import type { LogLine } from "../log.ts";
import { executeRun } from "../supervision/execute.ts";
import { logPrinter, watchCrew } from "../views/follow.ts";
import { isRoleList, parseRoleList, type RoleList, roleNamed } from "../workers/roles.ts";
import { type CrewSettings, harnessFor, withHarnesses } from "../workers/staffing.ts";
import { detachCrew } from "./detach.ts";
import { planTasks } from "./plan.ts";
import { refuseWorkers, requireCommit, startWarnings } from "./readiness.ts";

/** The input of `graphyloop crew`. */
export interface StartRequest {
  goal: string[];
  run?: string;
  harness: string[];
  dryRun: boolean;
  serial: boolean;
  watch: boolean;
  detach: boolean;
}

/** A plan that was only shown, or how the crew stands. */
export type Started =
  & { warnings: string[] }
  & ({ plan: (TaskSpec & { harness: string })[] } | CrewStatus);

const misuse = (fault: string) => new Refusal("usage", `Cannot run crew: ${fault}`);

/** Plans a goal or takes a run, and has a crew execute it. */
export async function startCrew(
  request: StartRequest,
  call: Call,
  commands: string[],
): Promise<Started> {
  const { project, signal } = call;
  refuseWorkers(project);
  const { goal, roleList } = readGoal(request, commands);
  const wanted = roleList?.workers ?? project.config.crew.workers;
  const workers = request.serial ? 1 : wanted;
  const settings = withHarnesses({ ...project.config.crew, workers }, request.harness);
  await requireCommit(project);
  const print = call.surface === "cli" ? logPrinter("stderr") : () => {};
  const say = (text: string) => print({ at: Date.now(), text: project.redact(text) });

  // A client that is missing is found out before a model is paid to plan.
  for (const role of roleList?.roles ?? []) harnessFor(settings, roleNamed(role));
  const split = { goal, roleList: roleList ?? { workers: wanted }, settings, signal, say };
  const tasks = request.run !== undefined
    ? await tasksLeft(call, request.run)
    : await planTasks(project, { ...split, alone: roleList?.workers === 1 });
  const warnings = await startWarnings(project, settings, tasks.map(({ agent }) => agent));
  warnings.forEach(say);
  // Only the split may call a model from this process.
  if (call.surface === "cli") giveUpNetwork({ servesProjects: true });
  if (request.dryRun) {
    const plan = tasks.map((task) => ({
      ...task,
      harness: harnessFor(settings, roleNamed(task.agent)),
    }));
    return { plan, warnings };
  }
  const run = request.run ??
    (await project.engine.runs.distribute({ goal, tasks, setup: await setupOfNewRun(project) }))
      .run;
  await requireApproval(call, run);
  await launch(run, { ...request, settings, print }, call);
  return { ...await crewStatus(project, run, { ended: !request.detach }), warnings };
}

function readGoal({ goal: words, run }: StartRequest, commands: string[]) {
  const [first = ""] = words;
  const roleList: RoleList | undefined = isRoleList(first) ? parseRoleList(first) : undefined;
  const goal = words.slice(roleList ? 1 : 0).join(" ").trim();
  if (run !== undefined && (goal || roleList?.roles)) {
    throw misuse("a run has its goal and roles, so with --run give at most a number of workers");
  }
  if (run === undefined && !goal) {
    throw misuse('give a goal, such as "add a health check", or --run');
  }
  // A mistyped command must not become a goal that costs money.
  if (/^[a-z-]+$/i.test(goal)) {
    throw misuse(`"${goal}" is too short for a goal${didYouMean(goal, commands)}`);
  }
  return { goal, roleList };
}

async function tasksLeft({ project }: Call, run: string): Promise<TaskSpec[]> {
  const { view, branch } = await crewStatus(project, run);
  const refuse = (fault: string) =>
    new Refusal("conflict", `Cannot start a crew: run "${run}" ${fault}`);
  if (view.run.cancelled) throw refuse("was cancelled");
  const left = view.tasks.filter(({ status }) => status !== "completed");
  // A crew's branch may still want its last verification.
  if (left.length === 0 && !branch) throw refuse("has no task to do");
  return left;
}

/** A crew starts only once a person has approved what needs it. Later gates stop only their tasks. */
async function requireApproval({ project, confirm }: Call, run: string): Promise<void> {
  const pending = await project.engine.runs.approvalNeeded(run);
  if (!pending || await askForApproval(project, pending, confirm) || pending.kind !== "scope") {
    return;
  }
  const next = `${HOW_TO_APPROVE}. Then: graphyloop crew --run ${run}`;
  throw new Refusal("needs-approval", `Cannot start a crew. ${pending.summary}\n${next}`, { run });
}

async function launch(
  run: string,
  request: StartRequest & { settings: CrewSettings; print(line: LogLine): void },
  { project, signal, confirm, interactive }: Call,
): Promise<void> {
  const { settings, watch, print } = request;
  const live = watch && interactive;
  if (request.detach) {
    const harnesses = request.harness.map((choice) => `--harness=${choice}`);
    await detachCrew(project, run, [String(settings.workers), ...harnesses]);
    if (watch) await watchCrew(project, { run, signal }, interactive);
    return;
  }
  let working = true;
  const work = executeRun(project, run, {
    ...{ settings, signal },
    open: (root) => openProject(locationAt(root)),
    // A question cannot be read under the live screen, so the crew ends where it would ask.
    confirm: live ? () => Promise.resolve(undefined) : confirm,
    onEvent: watch ? () => {} : print,
  }).finally(() => working = false);
  const shown = watch && watchCrew(project, { run, signal, lasts: () => working }, interactive);
  // The screen is restored and the workers have ended before either's error is told.
  await Promise.allSettled([work, shown]);
  await Promise.all([work, shown]);
}
