import { Refusal } from "../../../core/errors.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { ownedBeyond, pendingApproval, updateAwaiting } from "./pending.ts";
import { createRun, raiseLane } from "../create_run.ts";
import { type Lane, type RunSetup, type Scope, STALE_MS } from "../model.ts";
import { normalisePattern } from "../../../lib/globs.ts";
import { currentRun, noteSession, runById, runOfSession, tasksOf } from "../rows.ts";
import { advance } from "../tasks/scheduler.ts";
import { strayFiles } from "../authors.ts";
import { currentScope, scopeDiff } from "./scope.ts";

/** A call of `scope_set`. With `run: "new"`, or when no run is open, it starts one. */
export interface ScopeRequest {
  run?: string;
  lane?: Lane;
  scope: Scope;
  session?: string;
  setup: RunSetup;
}

/** Stores a new version of a run's scope. The same scope again changes nothing. */
export function setScope(context: EngineContext, { setup, lane, ...request }: ScopeRequest) {
  const { store, root } = context;
  const paths = [...new Set(request.scope.paths.map((path) => normalisePattern(root, path)))];
  const scope = { ...request.scope, paths };
  return store.write(() => {
    const named = request.run && request.run !== "new" ? runById(store, request.run) : undefined;
    if (named?.outcome && named.outcome !== "failed") {
      throw new Refusal("conflict", `Cannot change the scope of run "${named.id}": it has ended`);
    }
    const open = request.run
      ? undefined
      : runOfSession(store, request.session) ?? currentRun(context);
    const { id } = named ??
      (open && !open.outcome && open.worktree === root && Date.now() - open.touchedAt < STALE_MS
        ? open
        : createRun(context, { goal: scope.behavior, setup }));
    raiseLane(store, id, lane);
    noteSession(store, id, request.session);
    const previous = currentScope(store, id);
    const diff = previous ? scopeDiff(previous, scope) : [];
    const changed = !previous || diff.length > 0;
    const version = (previous?.version ?? 0) + Number(changed);
    if (changed) {
      const body = JSON.stringify(scope);
      store.run("INSERT INTO scopes VALUES (?, ?, ?, ?)", id, version, body, Date.now());
    }
    // With its scope known, a task that nobody has started may prove to have a reusable result.
    if (!previous) {
      store.run("UPDATE tasks SET dispatched = 0 WHERE run = ? AND status = 'pending'", id);
    }
    const run = updateAwaiting(store, id, setup.alwaysApprove);
    const tree = run.worktree === root ? setup.tree : undefined;
    const { dispatched = [], cached = [], ending = undefined } = run.outcome
      ? {}
      : advance(context, run, setup.tree);
    return {
      run: id,
      goal: run.goal,
      cached,
      outcome: ending?.outcome,
      version,
      diff,
      ownedOutside: ownedBeyond(scope, tasksOf(store, id)),
      outsideScope: strayFiles(context, run, tree),
      unblocked: dispatched.map((task) => task.id),
      approval: run.awaiting ? pendingApproval(store, run) : undefined,
    };
  });
}
