import { changedPaths } from "../../../checks/engine/mod.ts";
import type { Store } from "../../../core/engine/store.ts";
import { coveredBy } from "../../../lib/globs.ts";
import type { Run, Scope, Task } from "../model.ts";

/** One version of a run's requirements. */
export interface ScopeVersion extends Scope {
  version: number;
  createdAt: number;
}

/** Every version of a run's scope, oldest first. */
export function scopeHistory(store: Store, run: string): ScopeVersion[] {
  return store.all<{ version: number; body: string; created_at: number }>(
    "SELECT version, body, created_at FROM scopes WHERE run = ? ORDER BY version",
    run,
  ).map((row) => ({ ...JSON.parse(row.body), version: row.version, createdAt: row.created_at }));
}

/** A run's scope, if it has one. */
export function currentScope(store: Store, run: string): ScopeVersion | undefined {
  return scopeHistory(store, run).at(-1);
}

/** A scope as lines that a person can read and that two versions can be compared by. */
export function scopeLines(scope: Scope): string[] {
  return [
    `Behaviour: ${scope.behavior}`,
    ...scope.acceptance.map((criterion) => `Accept: ${criterion}`),
    ...scope.nonGoals.map((nonGoal) => `Not: ${nonGoal}`),
    ...(scope.paths.length > 0 ? scope.paths : ["anywhere"]).map((path) => `Path: ${path}`),
    ...scope.questions.map(({ question, answer }) => `Q: ${question} A: ${answer ?? "(open)"}`),
    `Confidence: ${scope.confidence}`,
  ];
}

/** The lines removed (`-`) and added (`+`) between two versions. */
export function scopeDiff(before: Scope, after: Scope): string[] {
  const [old, now] = [new Set(scopeLines(before)), new Set(scopeLines(after))];
  return [
    ...[...old.difference(now)].map((line) => `- ${line}`),
    ...[...now.difference(old)].map((line) => `+ ${line}`),
  ];
}

/** The files that differ between a run's start and a tree, whatever tool changed them. */
export function filesChanged(store: Store, { startTree }: Run, tree?: string): string[] {
  return startTree && tree ? changedPaths(store, startTree, tree) : [];
}

/** Those of the files that the scope does not allow to change. */
export function outsideScope(scope: Scope | undefined, files: string[]): string[] {
  if (!scope || scope.paths.length === 0) return [];
  const allowed = coveredBy(scope.paths);
  return files.filter((file) => !allowed(file));
}

/** Whether a run's tasks own a file or its scope names it. A run that claims nothing claims all. */
export function claimedBy(store: Store, run: string, tasks: Task[]): (path: string) => boolean {
  const claimed = [...tasks.flatMap(({ owns }) => owns), ...currentScope(store, run)?.paths ?? []];
  return coveredBy(claimed.length > 0 ? claimed : ["**"]);
}
