import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import { clip } from "../../lib/text/phrases.ts";
import { selectAgents } from "./tasks/agents.ts";
import { awaitsGate, pendingApproval } from "./approval/pending.ts";
import { briefOf } from "./briefs/brief.ts";
import type { Run, Task } from "./model.ts";
import { countDispatched, heldPaths, readyTasks, unfinishedUpstream } from "./tasks/readiness.ts";
import { currentRun, runById, selectRuns, selectTasks } from "./rows.ts";

// Replies stay this small however large the run is.
const MAX_LISTED = 10;
const MAX_ASSIGNMENTS = 24;
const MAX_DISPATCHED = 100;
const BRIEF_CHARACTERS = 12_000;

/** A run's tasks, counted. `reported` and `cached` are among the `completed`. */
export interface Tally {
  total: number;
  pending: number;
  running: number;
  completed: number;
  failed: number;
  reported: number;
  cached: number;
}

const TALLY = `count(*) AS total, total(status = 'pending') AS pending,
  total(status = 'running') AS running, total(status = 'completed') AS completed,
  total(status = 'failed') AS failed`;

/** Counts a run's tasks. */
export function tallyOf(store: Store, run: string): Tally {
  const proofs = "total(proof = 'reported') AS reported, total(proof = 'cached') AS cached";
  return { ...store.get<Tally>(`SELECT ${TALLY}, ${proofs} FROM tasks WHERE run = ?`, run)! };
}

/** Where a run stands, in a word. */
export function stateOf({ outcome, awaiting }: Run) {
  return outcome ?? (awaiting ? "awaiting approval" : "open");
}

/** A run in a few hundred tokens: its counts, what can start, and what holds the rest back. */
export function runStatus({ store }: EngineContext, id: string) {
  return store.read(() => {
    const run = runById(store, id);
    const tally = tallyOf(store, id);
    const ready = run.awaiting ? 0 : countDispatched(store, id);
    const inState = (status: string) =>
      selectTasks(store, `WHERE run = ? AND status = ? LIMIT ${MAX_LISTED}`, id, status);
    const waves = store.all<{ wave: number } & Omit<Tally, "reported" | "cached">>(
      `SELECT wave, ${TALLY} FROM tasks WHERE run = ? GROUP BY wave
       ORDER BY completed = total, wave LIMIT ${MAX_LISTED}`,
      id,
    );
    return {
      run: id,
      goal: clip(run.goal, 300),
      lane: run.lane,
      state: stateOf(run),
      tally,
      readyTasks: ready,
      blockedTasks: tally.pending - ready,
      dispatchNow: run.awaiting
        ? []
        : readyTasks(store, id, { dispatched: true, limit: MAX_DISPATCHED }).map((task) => task.id),
      running: inState("running").map((task) => task.id),
      failed: inState("failed").map((task) => ({ taskId: task.id, error: clip(task.error!, 300) })),
      blocked: blockedTasks(store, run),
      waves: Object.fromEntries(waves.map(({ wave, ...counts }) => [wave, counts])),
      approval: run.outcome === "verified" ? undefined : pendingApproval(store, run),
    };
  });
}

function blockedTasks(store: Store, run: Run) {
  const blocked = selectTasks(
    store,
    `WHERE run = ?1 AND status = 'pending' AND (dispatched = 0 OR ?2)
     ORDER BY wave, position LIMIT ${MAX_LISTED}`,
    run.id,
    Number(run.awaiting !== undefined),
  );
  const obstacle = (task: Task) => {
    const waitingOn = unfinishedUpstream(store, task);
    if (waitingOn.length > 0) return { waitingOn };
    if (run.awaiting || awaitsGate(task)) return { waitingOn, needs: "approval" };
    return {
      waitingOn: [heldPaths(store, run.id).clash(task.owns) ?? []].flat(),
      needs: "its files",
    };
  };
  return blocked.map((task) => ({ taskId: task.id, wave: task.wave, ...obstacle(task) }));
}

/** A run's unfinished tasks, those that can start first and with their briefs. */
export async function assignmentsOf(context: EngineContext, id: string) {
  const { awaiting } = runById(context.store, id);
  const tasks = selectTasks(
    context.store,
    `WHERE run = ? AND status = 'pending' ORDER BY dispatched DESC, wave, rank, position
     LIMIT ${MAX_ASSIGNMENTS}`,
    id,
  );
  let room = BRIEF_CHARACTERS;
  const assignments = [];
  for (const { id: taskId, agent, wave, dependsOn, dispatched } of tasks) {
    const ready = dispatched && !awaiting;
    const prompt = ready && room > 0
      ? await briefOf(context, { run: id, taskId })
      : "Its brief comes when it is unblocked or claimed";
    room -= prompt.length;
    const shown = dependsOn.slice(0, MAX_LISTED);
    assignments.push({ taskId, agentId: agent, wave, dependsOn: shown, ready, prompt });
  }
  return assignments;
}

/** The project's agents and open runs, with the status of the run named or the current one. */
export function projectStatus(context: EngineContext, id?: string) {
  const { store } = context;
  const run = id ?? currentRun(context)?.id;
  return {
    stateFile: store.path,
    ...store.get<{ agents: number; activeAgents: number }>(
      "SELECT count(*) AS agents, total(status = 'active') AS activeAgents FROM agents",
    )!,
    agentsList: selectAgents(store, "ORDER BY status, created_at DESC LIMIT 20"),
    otherOpenRuns: selectRuns(
      store,
      `WHERE outcome IS NULL AND id <> ? ORDER BY seq DESC LIMIT ${MAX_LISTED}`,
      run ?? "",
    ).map((other) => other.id),
    current: run === undefined ? undefined : runStatus(context, run),
  };
}

/** The latest runs, newest first. */
export function listRuns({ store }: EngineContext, limit: number) {
  return selectRuns(store, "ORDER BY seq DESC LIMIT ?", limit).map((run) => ({
    id: run.id,
    goal: run.goal,
    lane: run.lane,
    state: stateOf(run),
    createdAt: run.createdAt,
    tally: tallyOf(store, run.id),
  }));
}
