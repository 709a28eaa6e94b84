// What earlier results can spare a check that is about to run.
import type { EngineContext } from "../../core/engine/context.ts";
import { authorsOfChanges } from "../../journal/engine/mod.ts";
import { DAY_MS } from "../../lib/time.ts";
import { checkChanges, type CheckDefinition } from "./definition.ts";
import {
  checkStatusOf,
  type Evidence,
  offerFindings,
  recentEvidence,
  succeeded,
} from "./evidence.ts";
import { inputsChangedAfter, voidReason } from "./freshness/void_reason.ts";
import { type Change, changedPaths, changesBetween } from "./trees.ts";
import { overlookedBy } from "./unread.ts";

/** A check as it would run now. */
export interface Occasion {
  name: string;
  definition: CheckDefinition;
  tree: string;
  environment: string;
  affected?: boolean;
  deferring?: boolean;
  exact?: boolean;
}

/** A check's latest result, which passed, and the files that keep it from counting. */
export interface Outdated {
  evidence: Evidence;
  paths: string[];
  /** Those of them that changed while it ran, unless hooks show the agent to have written them. */
  meanwhile: string[];
  /** Those that hooks show the user alone to have edited, then or since. */
  theUsers: string[];
}

/** Whether a result was made as it would be now. Services are not watched, so it also ages. */
function suits({ environment, endedAt, part }: Evidence, occasion: Occasion): boolean {
  return environment === occasion.environment && Date.now() - endedAt < DAY_MS &&
    (!part?.isDeferred || occasion.deferring === true);
}

/**
 * The result that running a check again would only repeat: a pass, or a green run that waits for a
 * person. A failure may have come from a service that was down, so it is never reused.
 */
export function reusableEvidence(context: EngineContext, occasion: Occasion): Evidence | undefined {
  const { name, definition, tree, affected, exact } = occasion;
  const { passed, evidence } = checkStatusOf(context, name, definition, tree, { affected, exact });
  if (!evidence || !suits(evidence, occasion)) return undefined;
  if (passed) return evidence;
  const { tests, exitCode, part } = evidence;
  const onlyWaits = exitCode === 0 && tests && !tests.fault &&
    tests.broken.length + tests.alreadyFailing.length === 0;
  const isFresh = evidence.tree === evidence.treeAfter && !voidReason(context, evidence.id);
  return onlyWaits && isFresh && (affected || !part) ? evidence : undefined;
}

/** Lets an earlier result answer for a run or a task. */
export function adoptEvidence(
  context: EngineContext,
  { id, ...evidence }: Pick<Evidence, "id" | "name" | "run" | "task" | "tests">,
): void {
  offerFindings(context, evidence);
  if (!evidence.run) return;
  context.store.run("UPDATE evidence SET run = ? WHERE id = ? AND run IS NULL", evidence.run, id);
}

/** The latest result of each check in this worktree, if it passed and only edits have voided it. */
export function outdatedPasses(context: EngineContext, tree: string): Outdated[] {
  const { store, root } = context;
  const names = store
    .all<{ name: string }>("SELECT DISTINCT name FROM evidence WHERE worktree = ?", root);
  return names.flatMap(({ name }) => recentEvidence(context, name, 1)).filter(succeeded)
    .flatMap((evidence) => {
      const during = changedPaths(store, evidence.tree, evidence.treeAfter);
      const edited = new Set([...during, ...changedPaths(store, evidence.treeAfter, tree)]);
      const unread = overlookedBy(store, evidence, tree);
      const paths = [...edited.difference(unread)];
      const isKnown = (path: string) => edited.has(path) || unread.has(path);
      if (paths.length === 0 || voidReason(context, evidence.id, isKnown)) return [];
      const { endedAt, durationMs, run } = evidence;
      const { authors } = authorsOfChanges(context, changesBetween(store, evidence.tree, tree), {
        since: endedAt - durationMs,
        run,
      });
      const theUsers = paths.filter((path) => authors[path] === "user");
      const meanwhile = during.filter((path) => !["agent", "both"].includes(authors[path] ?? ""));
      return [{ evidence, paths, meanwhile, theUsers }];
    });
}

/** Those of some changes that hooks show to be the user's alone. In a run, its agent's hooks must. */
export function usersEditsAmong(
  context: EngineContext,
  changes: Change[],
  since: number,
  run?: string,
) {
  const { authors } = authorsOfChanges(context, changes, { since, run });
  return changes.map(({ path }) => path).filter((path) => authors[path] === "user");
}

/** A check's last pass, if nobody but the user has edited since it began. */
export function passBeforeUsersEdits(context: EngineContext, occasion: Occasion) {
  const { name, tree, definition } = occasion;
  return outdatedPasses(context, tree).find(({ evidence, paths, theUsers }) =>
    evidence.name === name && suits(evidence, occasion) &&
    checkChanges(definition, evidence.definition).length === 0 &&
    paths.every((path) => theUsers.includes(path))
  );
}

/** The inputs, such as ignored files, that have changed since a check last ran in this worktree. */
export function inputsChangedSince(context: EngineContext, name: string): string[] {
  const [last] = recentEvidence(context, name, 1);
  return last ? inputsChangedAfter(context, last.id) : [];
}

/** For each check that has run here: how long it last took whole, and whether it wrote files. */
export function habitsOfChecks({ store, root }: EngineContext) {
  const rows = store.all<{ name: string; durationMs: number; writes: number }>(
    `SELECT name, duration_ms AS durationMs, wrote IS NOT NULL OR tree <> tree_after AS writes, max(id)
     FROM evidence WHERE worktree = ? AND part IS NULL GROUP BY name`,
    root,
  );
  return rows.map(({ name, durationMs, writes }) => ({ name, durationMs, writes: writes === 1 }));
}
