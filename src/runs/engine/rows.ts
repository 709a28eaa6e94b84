import type { SQLInputValue } from "node:sqlite";
import type { EngineContext } from "../../core/engine/context.ts";
import { records } from "../../core/engine/records.ts";
import type { Store } from "../../core/engine/store.ts";
import { Refusal } from "../../core/errors.ts";
import { clip, quoteList } from "../../lib/text/phrases.ts";
import type { Run, Task } from "./model.ts";

/** The runs that a SQL clause selects. */
export function selectRuns(store: Store, clause: string, ...values: SQLInputValue[]): Run[] {
  return records<Run>(
    store,
    `SELECT id, goal, lane, worktree, always_approve, max_retries, awaiting, start_tree, end_tree,
       outcome, cancelled, created_at, touched_at, ended_at FROM runs ${clause}`,
    ...values,
  ).map((run) => ({
    ...run,
    alwaysApprove: Boolean(run.alwaysApprove),
    cancelled: Boolean(run.cancelled),
  }));
}

/** The tasks that a SQL clause selects. */
export function selectTasks(store: Store, clause: string, ...values: SQLInputValue[]): Task[] {
  return records<Task & { spec: string }>(
    store,
    `SELECT run, spec, spec_hash, wave, waiting, dispatched, status, proof, attempts, agent_id,
       session, pid, lease_until, started_at, ended_at, result, error, tree, gate_open
     FROM tasks ${clause}`,
    ...values,
  ).map(({ spec, ...state }) => ({
    ...JSON.parse(spec),
    ...state,
    dispatched: Boolean(state.dispatched),
    gateOpen: Boolean(state.gateOpen),
  }));
}

/** All of a run's tasks, in the order given. */
export function tasksOf(store: Store, run: string): Task[] {
  return selectTasks(store, "WHERE run = ? ORDER BY position", run);
}

/** The run with this id. */
export function runById(store: Store, id: string): Run {
  const [run] = selectRuns(store, "WHERE id = ?", id);
  if (run) return run;
  const known = selectRuns(store, "ORDER BY seq DESC LIMIT 5").map((recent) => recent.id);
  const hint = known.length > 0 ? `the latest are ${quoteList(known)}` : "there are none yet";
  throw new Refusal("not-found", `Cannot find run "${clip(id, 80)}": ${hint}`);
}

/**
 * The run that a caller most likely means: the newest open one, this worktree's first. One that
 * was left lying while a later run began and ended does not count.
 */
export function currentRun({ store, root }: EngineContext): Run | undefined {
  return selectRuns(
    store,
    `WHERE outcome IS NULL AND NOT EXISTS (
       SELECT 1 FROM runs AS later WHERE later.seq > runs.seq AND later.worktree = runs.worktree
       AND later.outcome IS NOT NULL AND NOT later.cancelled AND later.created_at >= runs.touched_at)
     ORDER BY worktree = ? DESC, seq DESC LIMIT 1`,
    root,
  )[0] ?? selectRuns(store, "ORDER BY worktree = ? DESC, seq DESC LIMIT 1", root)[0];
}

/** The run that a client last planned or scoped, if it is still open. Other windows have theirs. */
export function runOfSession(store: Store, session?: string): Run | undefined {
  const [run] = selectRuns(
    store,
    "WHERE session = ? ORDER BY touched_at DESC, seq DESC LIMIT 1",
    session ?? null,
  );
  return run?.outcome ? undefined : run;
}

/** Notes which client is shaping a run. */
export function noteSession(store: Store, run: string, session?: string): void {
  store.run("UPDATE runs SET session = coalesce(?, session) WHERE id = ?", session ?? null, run);
}

/** Notes that a run is being worked on. */
export function touch(store: Store, run: string): void {
  store.run("UPDATE runs SET touched_at = ? WHERE id = ?", Date.now(), run);
}

/** The run named, or else the current one. */
export function findRun(context: EngineContext, id?: string): Run {
  const run = id === undefined ? currentRun(context) : runById(context.store, id);
  if (run) return run;
  throw new Refusal("not-found", "There is no run yet: start one with task_distribute");
}

/** A task and its run: the run named, or else this worktree's newest open one that holds the id. */
export function findTask(
  store: Store,
  taskId: string,
  runId?: string,
  root = "",
): { run: Run; task: Task } {
  const run = runId !== undefined ? runById(store, runId) : selectRuns(
    store,
    `WHERE id IN (SELECT run FROM tasks WHERE tasks.id = ?)
     ORDER BY outcome IS NULL DESC, worktree = ? DESC, seq DESC LIMIT 1`,
    taskId,
    root,
  )[0];
  const task = run && selectTasks(store, "WHERE id = ? AND run = ?", taskId, run.id)[0];
  if (run && task) return { run, task };
  throw new Refusal(
    "not-found",
    `Cannot find task "${taskId}"${run ? ` in run "${run.id}"` : ""}: swarm_state lists the tasks`,
    { taskFound: false },
  );
}
