import { Refusal } from "../../../core/errors.ts";
import { quoteList } from "../../../lib/text/phrases.ts";
import type { Task, TaskSpec } from "../model.ts";

/**
 * Checks that new tasks can all run, and gives each its wave. `existing` holds the waves of the
 * run's earlier tasks; `firstWave` is for new tasks that name none.
 */
export function assignWaves(
  specs: Pick<TaskSpec, "id" | "wave" | "dependsOn">[],
  existing: ReadonlyMap<string, number> = new Map(),
  firstWave = 0,
): Map<string, number> {
  const refuse = (fault: string) => new Refusal("invalid", `Cannot distribute tasks: ${fault}`);
  const byId = Map.groupBy(specs, ({ id }) => id);
  const repeated = [...byId].filter(([, same]) => same.length > 1).map(([id]) => id);
  if (repeated.length > 0) throw refuse(`repeated id ${quoteList(repeated)}`);
  const unknown = specs.flatMap(({ id, dependsOn }) =>
    dependsOn.filter((on) => !byId.has(on) && !existing.has(on))
      .map((on) => `"${id}" depends on unknown task "${on}"`)
  );
  if (unknown.length > 0) throw refuse(unknown.slice(0, 8).join("; "));

  const waves = new Map(existing);
  const open = new Map(specs.map((s) => [s, s.dependsOn.filter((on) => byId.has(on)).length]));
  const edges = specs.flatMap((spec) => spec.dependsOn.map((on) => ({ on, spec })));
  const dependants = Map.groupBy(edges, ({ on }) => on);
  const queue = specs.filter((spec) => open.get(spec) === 0);
  for (const { id, wave, dependsOn } of queue) {
    const later = wave === undefined ? undefined : dependsOn.find((on) => waves.get(on)! > wave);
    if (later !== undefined) {
      throw refuse(
        `"${id}" in wave ${wave} depends on "${later}" in wave ${
          waves.get(later)
        }, a cycle: each would wait for the other`,
      );
    }
    waves.set(
      id,
      wave ?? dependsOn.reduce((most, on) => Math.max(most, waves.get(on)!), firstWave),
    );
    for (const { spec } of dependants.get(id) ?? []) {
      open.set(spec, open.get(spec)! - 1);
      if (open.get(spec) === 0) queue.push(spec);
    }
  }
  if (queue.length === specs.length) return waves;

  // Every task left waits on another that is left, so following those must come round.
  const visited = new Set<string>();
  let at = specs.find(({ id }) => !waves.has(id))!.id;
  while (!visited.has(at)) {
    visited.add(at);
    at = byId.get(at)![0]!.dependsOn.find((on) => !waves.has(on))!;
  }
  const cycle = [...visited].slice([...visited].indexOf(at)).map((id) => `"${id}"`);
  const shown = cycle.length > 12 ? [...cycle.slice(0, 12), `${cycle.length - 12} more`] : cycle;
  throw refuse(`dependency cycle ${[...shown, cycle[0]].join(" → ")}`);
}

/** The tasks that must complete before this one, by dependency or by wave. */
export function upstreamOf(task: Task, tasks: Task[]): Task[] {
  const byId = new Map(tasks.map((other) => [other.id, other]));
  const reached = reach(task.id, (id) => byId.get(id)!.dependsOn);
  return tasks.filter(({ id, wave }) => wave < task.wave || reached.has(id));
}

/** The tasks that may run at the same time as this one. */
export function siblingsOf(task: Task, tasks: Task[]): Task[] {
  const edges = tasks.flatMap(({ id, dependsOn }) => dependsOn.map((on) => ({ on, id })));
  const dependants = Map.groupBy(edges, ({ on }) => on);
  const after = reach(task.id, (id) => dependants.get(id)?.map((edge) => edge.id) ?? []);
  const before = new Set(upstreamOf(task, tasks));
  return tasks.filter((other) =>
    other.wave === task.wave && other.id !== task.id && !before.has(other) && !after.has(other.id)
  );
}

function reach(start: string, next: (id: string) => string[]): Set<string> {
  const reached = new Set(next(start));
  for (const id of reached) for (const further of next(id)) reached.add(further);
  return reached;
}
