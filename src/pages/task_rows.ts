import { awaitsGate, dependencyOrder, type RunView, type Task } from "../runs/engine/mod.ts";

/** The sign of each way in which a task can stand. No two differ by colour alone. */
export const GLYPHS = {
  verified: "✓",
  reported: "◇",
  cached: "≡",
  running: "●",
  ready: "○",
  waiting: "·",
  gated: "!",
  blocked: "⊘",
  failed: "✗",
} as const;

/** Where a task stands, as every page shows it. `blocked` is behind a failure. */
export type TaskState = keyof typeof GLYPHS;

/** A task with what the pages derive from the rest of its run. */
export interface TaskRow extends Task {
  state: TaskState;
  /** Time spent on all its tries. Absent if it was never claimed. */
  durationMs?: number;
  retries: number;
  /** The length of the longest chain of tasks before it. */
  depth: number;
}

/** A run's tasks, by wave, and within one after those they depend on. */
export function taskRowsOf(view: RunView, now: number): TaskRow[] {
  const attempts = Map.groupBy(view.attempts, ({ task }) => task);
  const stuck = new Set<string>();
  const stateOf = (task: Task): TaskState => {
    if (task.status === "completed") return task.proof ?? "reported";
    if (task.status !== "pending") return task.status;
    if (task.dependsOn.some((id) => stuck.has(id))) return "blocked";
    if (awaitsGate(task)) return "gated";
    return task.dispatched && !view.run.awaiting ? "ready" : "waiting";
  };
  const depths = new Map<string, number>();
  for (const { id, dependsOn } of dependencyOrder(view.tasks)) {
    depths.set(id, dependsOn.reduce((most, on) => Math.max(most, depths.get(on)! + 1), 0));
  }
  const byDepth = view.tasks.toSorted((a, b) => depths.get(a.id)! - depths.get(b.id)!);
  return byDepth.map((task) => {
    const state = stateOf(task);
    if (state === "failed" || state === "blocked") stuck.add(task.id);
    const tries = attempts.get(task.id) ?? [];
    const spans = [...tries, ...state === "running" ? [{ ...task, endedAt: now }] : []]
      .flatMap(({ startedAt, endedAt }) => startedAt ? [Math.max(0, endedAt - startedAt)] : []);
    const failures = tries.filter(({ status }) => status === "failed" || status === "abandoned");
    return {
      ...task,
      state,
      durationMs: spans.length > 0 ? spans.reduce((sum, span) => sum + span) : undefined,
      retries: Math.max(0, failures.length - Number(state === "failed")),
      depth: depths.get(task.id)!,
    };
  }).sort((a, b) => a.wave - b.wave);
}

/** How many tasks stand each way, in the order of `GLYPHS` and without the zeros. */
export function countStates(tasks: TaskRow[]): [TaskState, number][] {
  const groups = Map.groupBy(tasks, ({ state }) => state);
  return (Object.keys(GLYPHS) as TaskState[]).filter((state) => groups.has(state))
    .map((state) => [state, groups.get(state)!.length]);
}

/** How a check stands: passing, failing on these very files, or yet to run on them. */
export function checkState({ passed, failed }: RunView["checks"][number]): TaskState {
  return passed ? "verified" : failed ? "failed" : "ready";
}

/** Whether a task is completed, however it got there. */
export function isFinished({ status }: Task): boolean {
  return status === "completed";
}
