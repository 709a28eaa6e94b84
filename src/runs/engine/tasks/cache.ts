import {
  changedPaths,
  checkChanges,
  type Checks,
  checkStatusOf,
  isLastResultVoid,
} from "../../../checks/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { Store } from "../../../core/engine/store.ts";
import { coveredBy } from "../../../lib/globs.ts";
import { pinnedChecks } from "../approval/pins.ts";
import { currentScope } from "../approval/scope.ts";
import type { Task } from "../model.ts";
import { selectTasks, tasksOf } from "../rows.ts";
import { upstreamOf } from "./task_graph.ts";

/**
 * Whether a task's result may serve again. One with neither checks nor `reads` may have acted
 * outside the tree, and a gated one almost surely did, so those always run.
 */
export function isReusable({ checks, reads, gate }: Task): boolean {
  return gate === undefined && (checks.length > 0 || reads !== undefined);
}

/** Whether a task of the run that is yet to start was completed, just as it is, in another run. */
export function hasEarlierResult(store: Store, run: string): boolean {
  return store.get(
    `SELECT 1 FROM tasks AS earlier INDEXED BY reusable_tasks CROSS JOIN tasks
     ON tasks.id = earlier.id AND tasks.run = ? AND tasks.spec_hash = earlier.spec_hash
     WHERE earlier.tree IS NOT NULL AND tasks.status = 'pending'`,
    run,
  ) !== undefined;
}

interface RunFacts {
  tasks: Task[];
  pinned: Checks;
  requirements: string;
  isOwned: (path: string) => boolean;
}

/** Finds earlier results for the tasks of one step of the scheduler. */
export class ResultCache {
  readonly #runs = new Map<string, RunFacts>();

  constructor(readonly context: EngineContext, readonly tree: string) {}

  /** The same task, completed in an earlier run, if nothing that its result rests on has changed. */
  take(task: Task): Task | undefined {
    if (!isReusable(task) || task.attempts > 0) return undefined;
    const [earlier] = selectTasks(
      this.context.store,
      "WHERE spec_hash = ? AND tree IS NOT NULL ORDER BY position DESC LIMIT 1",
      task.specHash,
    );
    if (!earlier || !this.#stillHolds(task, earlier)) return undefined;
    // The caller completes the task with this result, and later ones must see that.
    this.#factsOf(task.run).tasks.find(({ id }) => id === task.id)!.result = earlier.result;
    return earlier;
  }

  #stillHolds(task: Task, earlier: Task): boolean {
    const [now, then] = [this.#factsOf(task.run), this.#factsOf(earlier.run)];
    if (now.requirements !== then.requirements) return false;
    const upstream = upstreamOf(task, now.tasks);
    const results = new Map(
      upstreamOf(earlier, then.tasks).map((t) => [t.specHash, t.result ?? ""]),
    );
    if (upstream.length !== results.size) return false;
    if (upstream.some(({ specHash, result }) => results.get(specHash) !== (result ?? ""))) {
      return false;
    }

    const { tree } = this;
    const stillPasses = (name: string) => {
      const [check, pinnedThen] = [now.pinned[name], then.pinned[name]];
      if (!check || !pinnedThen || checkChanges(pinnedThen, check).length > 0) return false;
      const { passed, evidence } = checkStatusOf(this.context, name, check, tree, {
        affected: true,
      });
      return passed || (!evidence && !isLastResultVoid(this.context, name));
    };
    if (!task.checks.every(stillPasses)) return false;

    const changed = changedPaths(this.context.store, earlier.tree!, tree);
    if (changed.length === 0) return true;
    const isInput = coveredBy([
      ...[task, ...upstream].flatMap(({ owns }) => owns),
      ...task.reads ?? [],
    ]);
    const namesItsInputs = task.reads !== undefined && task.checks.length === 0;
    // Tasks beside and after this one changed their own files once it was done; that is no news.
    return changed.every((path) => !isInput(path) && (namesItsInputs || now.isOwned(path)));
  }

  #factsOf(run: string): RunFacts {
    const { store } = this.context;
    return this.#runs.getOrInsertComputed(run, () => {
      const tasks = tasksOf(store, run);
      const { behavior, acceptance, nonGoals, questions } = currentScope(store, run) ?? {};
      return {
        tasks,
        pinned: pinnedChecks(store, run),
        requirements: JSON.stringify([behavior, acceptance, nonGoals, questions]),
        isOwned: coveredBy(tasks.flatMap(({ owns }) => owns)),
      };
    });
  }
}
