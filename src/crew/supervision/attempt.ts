import type { Checks } from "../../checks/engine/mod.ts";
import { failureAlone } from "../../checks/mod.ts";
import { messageOf, Refusal } from "../../core/errors.ts";
import type { Agent } from "../../harnesses/mod.ts";
import { coveredBy } from "../../lib/globs.ts";
import { clip, count, quoteList } from "../../lib/text/phrases.ts";
import { isReview, NO_VERDICT, statusOf, type Task, type Usage } from "../../runs/engine/mod.ts";
import type { Bounds } from "../engine/calls.ts";
import { allowableCommands, workerPrompt } from "../workers/prompt.ts";
import { findRole, roleNamed, writes } from "../workers/roles.ts";
import { runWorker, type WorkerReport } from "../workers/worker.ts";
import { captureWork, occupy, type Work } from "../worktrees/capture.ts";
import { diffSince, filesBetween } from "../worktrees/git.ts";
import { commitMessage } from "../worktrees/merge_queue.ts";
import type { Worktree } from "../worktrees/worktree.ts";
import { AttemptFailure, checkFailure } from "./attempt_failure.ts";
import type { Crew } from "./crew.ts";

const LONGEST_RESULT = 20_000;

/** A claimed task and what it was given. */
export interface TaskAssignment {
  task: Task;
  harness: string;
  worktree: Worktree;
  budgetUsd: number;
  signal: AbortSignal;
  /** Told what the worker spent, as soon as that is known. */
  onSpent(usage: Usage): void;
  /** Told when the worktree can serve another task. */
  onVacated(): void;
}

/** One try at a task, from a clean worktree to its completion. It throws if the task does not land. */
export async function attemptTask(crew: Crew, assignment: TaskAssignment): Promise<void> {
  const { task, signal } = assignment;
  const { project, queue, crewPaths: { run } } = crew;
  const role = roleNamed(task.agent);
  const bounds = await project.engine.crew.boundsOf(run, task.id);
  const checks = writes(role) ? bounds.checks : task.checks;
  // A supervisor that died between a merge and its record left only the record to do.
  const landed = crew.landed.get(task.id);
  crew.landed.delete(task.id);
  const { answer, usage, work } = landed === undefined
    ? await produce(crew, assignment, role, bounds)
    : { answer: landed, usage: undefined, work: undefined };
  assignment.onVacated();

  const result = clip(answer, LONGEST_RESULT);
  const record = { run, taskId: task.id, holder: crew.holder, result, usage };
  await queue.land({
    ...{ taskId: task.id, work, checks, signal },
    complete: (tree) =>
      queue.project.engine.runs.recordTaskOn({ ...record, status: "completed" }, tree),
  });
  crew.log.event(work ? `Merged ${count(work.files.length, "file")}` : "Done", task.id);
  if (work) await crew.unmerged.release(work.branch, work.commit);
}

async function produce(crew: Crew, assignment: TaskAssignment, role: Agent, bounds: Bounds) {
  const { task, worktree, signal } = assignment;
  const base = crew.queue.tip;
  const isOutsideOwnership = ownershipTest(crew.crewPaths.prefix, role, bounds);
  await worktree.checkOut(base);
  if (writes(role)) await worktree.setUp(signal);
  const continues = await carryOver(crew, assignment, base, isOutsideOwnership);
  occupy(crew.crewPaths, worktree.name, { task: task.id, base });

  const report = await work(crew, assignment, role, bounds, continues);
  assignment.onSpent(report.usage);
  const message = crew.project.redact(commitMessage(task, report.fault ?? report.answer));
  const { work: captured, fault } = await captureWork(crew, crew.unmerged, worktree.name, message)
    .catch((error) => {
      throw new AttemptFailure(`Its work cannot be committed: ${messageOf(error)}`);
    });
  try {
    if (fault && !report.fault) throw new AttemptFailure(fault);
    if (fault) crew.log.event(fault, task.id);
    await judge(crew, task, role, report, captured, isOutsideOwnership);
    if (captured && !crew.queue.isClearFor(base)) await checkAlone(crew, assignment, bounds.checks);
  } catch (error) {
    if (captured) crew.log.event(`Its work is kept on ${captured.branch}`, task.id);
    throw error;
  }
  return { ...report, work: captured };
}

/** A test for the files, from the top of the worktree, that a task may not change. */
function ownershipTest(prefix: string, role: Agent, { paths, siblings, owned }: Bounds) {
  const isOurs = coveredBy(paths.length > 0 ? paths : ["**"]);
  const isTheirs = coveredBy(owned ? [] : siblings.flatMap(({ owns }) => owns));
  return (file: string) => {
    const path = file.slice(prefix.length);
    return !writes(role) || !file.startsWith(prefix) || !isOurs(path) || isTheirs(path);
  };
}

/** Brings back the last attempt's edits to the task's own files, if they still apply. */
async function carryOver(
  { unmerged }: Crew,
  { task, worktree }: TaskAssignment,
  base: string,
  isOutsideOwnership: (file: string) => boolean,
): Promise<boolean> {
  const earlier = unmerged.branches(task.id).at(-1);
  if (!earlier) return false;
  const files = await filesBetween(worktree.path, `${earlier}^`, earlier);
  if (files.every(isOutsideOwnership)) return false;
  if (await worktree.apply(earlier)) {
    await worktree.checkOut(base);
    return false;
  }
  await worktree.undo(files.filter(isOutsideOwnership));
  return true;
}

async function work(
  crew: Crew,
  given: TaskAssignment,
  role: Agent,
  bounds: Bounds,
  continues: boolean,
) {
  const { task, harness, worktree, budgetUsd, signal } = given;
  const { project, settings, crewPaths: { run } } = crew;
  const rights = !writes(role) ? "read" : settings.bypassPermissions ? "unrestricted" : "write";
  const lines = Object.values(crew.checks).map(({ command }) => command);
  const commands = rights === "write"
    ? allowableCommands([...lines, ...settings.allowCommands, "git status", "git diff"])
    : [];
  const diff = rights === "read" ? await diffSince(worktree.root, crew.base) : "";
  const prompt = project.redact(workerPrompt({
    ...{ role, continues, diff },
    siblings: bounds.siblings,
    checks: pick(crew.checks, bounds.checks),
    brief: await project.engine.runs.briefOf({ run, taskId: task.id, supervised: true }),
    commands: rights === "write" ? commands : undefined,
  }));
  const log = crew.log.output(task.id);
  return await runWorker({
    ...{ harness, prompt, rights, commands, budgetUsd, settings, signal, log },
    ...{ cwd: worktree.root, env: crew.env, scratch: crew.crewPaths.scratch },
  });
}

/** Throws unless the worker's ending, words and files all say that the task is done. */
async function judge(
  crew: Crew,
  task: Task,
  role: Agent,
  { answer, fault }: WorkerReport,
  work: Work | undefined,
  isOutsideOwnership: (file: string) => boolean,
): Promise<void> {
  if (fault) throw new AttemptFailure(fault);
  const outside = work?.files.filter(isOutsideOwnership) ?? [];
  if (outside.length > 0) {
    throw new AttemptFailure(`It changed ${quoteList(outside)}, which it does not own`);
  }
  const verdict = statusOf(answer);
  const words = clip(answer, LONGEST_RESULT);
  if (verdict === "blocked") throw new AttemptFailure(words, { retry: false });
  if (verdict === "partial") throw new AttemptFailure(words);
  if (verdict === "fix" && !writes(role)) {
    const repair = await repairFor(crew, task, words);
    throw new AttemptFailure(words, { retry: repair !== undefined, repair });
  }
  if (verdict === "fix") throw new AttemptFailure(words);
  if (isReview({ agent: role.name }) && verdict !== "pass") {
    throw new AttemptFailure(`${NO_VERDICT}. It said: ${words}`, {
      retry: !task.error?.startsWith(NO_VERDICT),
    });
  }
  if (work) return;
  if (!answer) throw new AttemptFailure("It ended with no answer and no change");
  const hadToEdit = writes(role) && (task.owns.length > 0 || task.dependsOn.length === 0);
  if (hadToEdit && verdict !== "unchanged") {
    throw new AttemptFailure(`It changed no file, though it answered: ${clip(answer, 600)}`);
  }
}

/** The task that mends what a review found, within the files of the writers that it followed. */
async function repairFor({ project, crewPaths }: Crew, review: Task, findings: string) {
  const upstream = await project.engine.crew.upstreamTasks(crewPaths.run, review.id);
  const authors = upstream.filter(({ agent }) => findRole(agent)?.access === "write");
  if (authors.length === 0) return undefined;
  const union = (key: "owns" | "checks") => [...new Set(authors.flatMap((task) => task[key]))];
  return {
    description: `Fix the defects that "${review.id}" found\n\n${findings}`,
    agent: authors.at(-1)!.agent,
    dependsOn: authors.map(({ id }) => id),
    owns: authors.every(({ owns }) => owns.length > 0) ? union("owns") : [],
    checks: union("checks"),
  };
}

/** Runs the checks in the worker's own worktree, so that work which fails holds nobody up. */
async function checkAlone(crew: Crew, { worktree, signal }: TaskAssignment, names: string[]) {
  const checks = Object.entries(pick(crew.checks, names));
  if (checks.length === 0) return;
  await worktree.setUp(signal).catch((error) => {
    throw error instanceof Refusal ? new AttemptFailure(error.message) : error;
  });
  for (const [name, check] of checks) {
    const failure = await failureAlone(crew.project, name, check, { root: worktree.root, signal });
    if (failure) throw checkFailure(name, failure.reason, failure.detail);
  }
}

function pick(checks: Checks, names: string[]): Checks {
  return Object.fromEntries(Object.entries(checks).filter(([name]) => names.includes(name)));
}
