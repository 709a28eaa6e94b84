import { Refusal } from "../../../core/errors.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { sha256 } from "../../../lib/hash.ts";
import { clip, count, quoteList } from "../../../lib/text/phrases.ts";
import { awaitsGate, updateAwaiting } from "../approval/pending.ts";
import { createRun, raiseLane } from "../create_run.ts";
import { type Lane, MAX_TASKS, type Run, type RunSetup, type TaskSpec } from "../model.ts";
import { normalisePattern } from "../../../lib/globs.ts";
import { pinChecks, pinnedChecks, proposedChecks } from "../approval/pins.ts";
import { currentWave } from "./readiness.ts";
import { noteSession, runById, runOfSession, selectRuns, tasksOf } from "../rows.ts";
import { type Advance, advance, reopen } from "./scheduler.ts";
import { assignWaves } from "./task_graph.ts";

const RANKS: Record<string, number> = { critical: -2, urgent: -2, high: -1, low: 1 };

/** A call of `task_distribute`. */
export interface DistributeRequest {
  tasks: TaskSpec[];
  goal?: string;
  run?: string;
  lane?: Lane;
  session?: string;
  setup: RunSetup;
}

/** Adds tasks to a run, or starts one. A request that is sent again changes nothing. */
export function distribute(
  context: EngineContext,
  request: DistributeRequest,
): { run: string; repeated: boolean } & Pick<Advance, "cached" | "ending"> {
  const { store, root } = context;
  const specs = request.tasks.map((spec) => normalise(root, spec));
  const lane = specs.some(({ sensitive }) => sensitive) ? "heavy" : request.lane;
  // A bad plan for a new run is refused before the database is so much as created.
  if (!request.run) assignWaves(specs);
  return store.write(() => {
    const run = request.run ? runById(store, request.run) : runFor(context, request, specs);
    const added = insertTasks(store, run, specs);
    raiseLane(store, run.id, lane);
    noteSession(store, run.id, request.session);
    if (added === 0 && run.outcome) return { run: run.id, repeated: true, cached: [] };
    reopen(store, run);
    const updated = updateAwaiting(store, run.id, request.setup.alwaysApprove);
    const { cached, ending } = advance(context, updated, request.setup.tree);
    return { run: run.id, repeated: added === 0, cached, ending };
  });
}

function normalise(root: string, spec: TaskSpec): TaskSpec {
  const paths = (given: string[]) => [...new Set(given.map((p) => normalisePattern(root, p)))];
  return {
    ...spec,
    dependsOn: [...new Set(spec.dependsOn)],
    checks: [...new Set(spec.checks)],
    owns: paths(spec.owns),
    reads: spec.reads && paths(spec.reads),
  };
}

function runFor(
  context: EngineContext,
  { goal, setup, session }: DistributeRequest,
  specs: TaskSpec[],
) {
  const { store, root } = context;
  const hash = sha256(JSON.stringify([root, goal, specs]));
  const [same] = selectRuns(store, "WHERE outcome IS NULL AND request_hash = ?", hash);
  if (same) return same;
  // A scope that was set first is for these tasks; a second run would slip past its approval.
  const [scoped] = selectRuns(
    store,
    `WHERE (id = ?2 OR seq = (SELECT max(seq) FROM runs WHERE worktree = ?1)) AND outcome IS NULL
     AND worktree = ?1 AND NOT EXISTS (SELECT 1 FROM tasks WHERE run = runs.id)
     ORDER BY id IS ?2 DESC`,
    root,
    runOfSession(store, session)?.id ?? null,
  );
  const [previous] = selectRuns(store, "WHERE worktree = ? ORDER BY seq DESC LIMIT 1", root);
  const { id } = scoped ??
    createRun(context, { goal: goal ?? clip(specs[0]!.description, 200), setup });
  if (!scoped && previous) inheritWaits(store, previous, id, goal, specs);
  store.run(
    "UPDATE runs SET request_hash = ?, goal = coalesce(?, goal) WHERE id = ?",
    ...[hash, goal ?? null, id],
  );
  return runById(store, id);
}

/** Starting over is no way round a person: what the last run waited for, this one waits for. */
function inheritWaits(
  store: Store,
  previous: Run,
  id: string,
  goal: string | undefined,
  specs: TaskSpec[],
) {
  if (previous.outcome && previous.outcome !== "failed") return;
  if (proposedChecks(store, previous.id)) pinChecks(store, id, pinnedChecks(store, previous.id));
  if (goal !== previous.goal) return;
  const gated = new Set(tasksOf(store, previous.id).filter(awaitsGate).map((task) => task.id));
  const lostAGate = specs.some((spec) => gated.has(spec.id) && spec.gate === undefined);
  if (previous.awaiting || lostAGate) raiseLane(store, id, "heavy");
}

/** Stores those of the tasks that the run lacks, and returns their number. */
export function insertTasks(store: Store, run: Run, specs: TaskSpec[]): number {
  const refuse = (fault: string) => new Refusal("invalid", `Cannot distribute tasks: ${fault}`);
  const existing = new Map(tasksOf(store, run.id).map((task) => [task.id, task]));
  const hashOf = (spec: TaskSpec) => sha256(JSON.stringify([run.goal, spec]));
  const fresh = specs.filter((spec) => existing.get(spec.id)?.specHash !== hashOf(spec));
  const taken = fresh.filter(({ id }) => existing.has(id)).map(({ id }) => id);
  if (taken.length > 0) throw refuse(`run "${run.id}" already has another ${quoteList(taken)}`);
  if (existing.size + fresh.length > MAX_TASKS) {
    throw refuse(`a run holds at most ${count(MAX_TASKS, "task")}`);
  }
  // A project with no checks yet may be about to get them; they are pinned when they first run.
  const known = Object.keys(pinnedChecks(store, run.id));
  const unknown = [...new Set(fresh.flatMap(({ checks }) => checks))]
    .filter((name) => known.length > 0 ? !known.includes(name) : /\s/.test(name));
  if (unknown.length > 0) {
    throw refuse(
      `unknown check ${quoteList(unknown)}; give names, not commands. This project has ${
        quoteList(known) || "none yet"
      }`,
    );
  }

  const earlierWaves = new Map([...existing.values()].map(({ id, wave }) => [id, wave]));
  const waves = assignWaves(fresh, earlierWaves, currentWave(store, run.id));
  for (const spec of fresh) {
    const waiting = spec.dependsOn.filter((on) => existing.get(on)?.status !== "completed");
    store.run(
      "INSERT INTO tasks (run, id, spec, spec_hash, wave, rank, waiting) VALUES (?, ?, ?, ?, ?, ?, ?)",
      ...[run.id, spec.id, JSON.stringify(spec), hashOf(spec), waves.get(spec.id)!],
      ...[Number(RANKS[spec.priority?.toLowerCase() ?? ""]) || 0, waiting.length],
    );
    for (const on of waiting) {
      store.run("INSERT INTO task_edges VALUES (?, ?, ?)", run.id, on, spec.id);
    }
  }
  return fresh.length;
}
