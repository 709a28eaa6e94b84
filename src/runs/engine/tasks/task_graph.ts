import { Refusal } from "../../../core/errors.ts";
import { quoteList } from "../../../lib/text/phrases.ts";
import type { Task, TaskSpec } from "../model.ts";

type Node = Pick<TaskSpec, "id" | "dependsOn">;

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
  const ordered = dependencyOrder(specs);
  for (const { id, wave, dependsOn } of ordered) {
    const later = wave === undefined ? undefined : dependsOn.find((on) => waves.get(on)! > wave);
    if (later !== undefined) {
      throw refuse(
        `"${id}" in wave ${wave} depends on "${later}" in wave ${
          waves.get(later)
        }, a cycle: each would wait for the other`,
      );
    }
    const earliest = dependsOn.reduce((most, on) => Math.max(most, waves.get(on)!), firstWave);
    waves.set(id, wave ?? earliest);
  }
  if (ordered.length === specs.length) return waves;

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

/** Tasks, each after those among them that it depends on. A cycle and what follows it is left out. */
export function dependencyOrder<T extends Node>(tasks: T[]): T[] {
  const dependants = dependantsOf(tasks);
  const unmet = new Map(
    tasks.map((t) => [t, t.dependsOn.filter((on) => dependants.has(on)).length]),
  );
  const ordered = tasks.filter((task) => unmet.get(task) === 0);
  // An array's iterator also visits what is added along the way, which makes this a queue.
  for (const { id } of ordered) {
    for (const task of dependants.get(id)!) {
      unmet.set(task, unmet.get(task)! - 1);
      if (unmet.get(task) === 0) ordered.push(task);
    }
  }
  return ordered;
}

/** The tasks that must complete before this one, by dependency or by wave. */
export function upstreamOf(task: Task, tasks: Task[]): Task[] {
  const byId = new Map(tasks.map((other) => [other.id, other]));
  const reached = reach(task.id, (id) => byId.get(id)!.dependsOn);
  return tasks.filter(({ id, wave }) => wave < task.wave || reached.has(id));
}

/** The tasks that may run at the same time as this one. */
export function siblingsOf(task: Task, tasks: Task[]): Task[] {
  const dependants = dependantsOf(tasks);
  const after = reach(task.id, (id) => dependants.get(id)?.map((other) => other.id) ?? []);
  const before = new Set(upstreamOf(task, tasks));
  return tasks.filter((other) =>
    other.wave === task.wave && other.id !== task.id && !before.has(other) && !after.has(other.id)
  );
}

function dependantsOf<T extends Node>(tasks: T[]): Map<string, T[]> {
  const dependants = new Map(tasks.map(({ id }) => [id, [] as T[]]));
  for (const task of tasks) for (const on of task.dependsOn) dependants.get(on)?.push(task);
  return dependants;
}

function reach(start: string, next: (id: string) => string[]): Set<string> {
  const reached = new Set(next(start));
  for (const id of reached) for (const further of next(id)) reached.add(further);
  return reached;
}
