import { join } from "node:path";
import { changedPaths, changesBetween, snapshotTree } from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import { Refusal } from "../../core/errors.ts";
import { type Author, authorsOfChanges } from "../../journal/engine/mod.ts";
import { statIfPresent } from "../../lib/files.ts";
import { claimedBy, currentScope, outsideScope } from "./approval/scope.ts";
import { authorsAfter, authorsOf, dirtyBefore, isByAgent } from "./authors.ts";
import type { Run } from "./model.ts";
import { findRun, selectRuns, tasksOf } from "./rows.ts";

/** A file that changed during a run, and what stands in the way of committing it as it is. */
export interface PlannedFile {
  path: string;
  /** Why a commit leaves it out. */
  leftOut?: "user" | "unowned";
  /** Whether the run began without it. */
  isNew?: boolean;
  /** Why a person must agree first. */
  doubt?: keyof typeof DOUBTS;
  /** If only the user has changed it since, the hash of the agent's version, which was verified. */
  verified?: string;
}

/** Each reason to ask before committing a file, in words. */
export const DOUBTS = {
  earlier: "also changed before the run",
  both: "also edited by the user",
  later: "also changed after the run",
  unknown: "no hook saw who changed it",
  stray: "outside the scope",
  needed: "not known to be the run's, but its files name it",
};

/** When a run began. */
export function startOf(context: EngineContext, id: string): number {
  return findRun(context, id).createdAt;
}

/** The files that now differ from a tree. */
export async function changedSince(context: EngineContext, tree: string): Promise<string[]> {
  return changedPaths(context.store, tree, await snapshotTree(context));
}

/** Sorts what changed during a finished run into what is the run's to commit and what is not. */
export function planCommit(context: EngineContext, id: string | undefined, tree: string) {
  const { store, root } = context;
  const [latest] = selectRuns(store, "WHERE worktree = ? ORDER BY seq DESC LIMIT 1", root);
  const run = findRun(context, id ?? latest?.id);
  const refuse = (fault: string) =>
    new Refusal("conflict", `Cannot commit run "${run.id}": ${fault}`);
  if (!run.endTree) throw refuse("it has not finished");
  if (run.outcome === "failed") throw refuse("it failed. Retry its tasks first");
  if (run.worktree !== root) throw refuse(`its files are in "${run.worktree}"`);

  const isClaimed = claimedBy(store, run.id, tasksOf(store, run.id));
  const dirty = dirtyBefore(store, run);
  const { authors } = authorsOf(context, run, run.endTree);
  const later = new Map(changesBetween(store, run.endTree, tree).map((one) => [one.path, one]));
  const laterAuthors = later.size > 0 ? authorsAfter(context, run, tree) : {};
  const scope = currentScope(store, run.id);
  const added = new Set(
    changesBetween(store, run.startTree ?? tree, tree).filter(({ before }) => !before).map((
      { path },
    ) => path),
  );
  const unowned = (path: string): PlannedFile => ({
    path,
    leftOut: "unowned",
    isNew: added.has(path),
  });
  const planFor = (path: string, author: Author, since?: { before?: string }): PlannedFile => {
    if (author === "user") return { path, leftOut: "user" };
    if (!isClaimed(path)) {
      // A plan only guesses at files, and what was verified holds all that the agent wrote.
      if (!isByAgent(authors, path)) return unowned(path);
      if (outsideScope(scope, [path]).length > 0) return { path, doubt: "stray" };
    }
    if (dirty.has(path)) return { path, doubt: "earlier" };
    if (author === "both") return { path, doubt: "both" };
    if (!since) return { path, doubt: author === "unknown" ? author : undefined };
    const isSeparate = author === "agent" && laterAuthors[path] === "user" &&
      run.outcome === "verified";
    return { path, doubt: "later", verified: isSeparate ? since.before : undefined };
  };
  const revealed = [...later.values()].filter(({ path }) =>
    isClaimed(path) && !Object.hasOwn(authors, path) && wasWrittenDuring(run, path)
  );
  const period = { since: run.createdAt, run: run.id };
  const files = [
    // Of two entries for a file, the later one counts.
    ...[...later.keys()].filter((path) => laterAuthors[path] !== "user").map(unowned),
    ...Object.entries(authors).map(([path, author]) => planFor(path, author, later.get(path))),
    // Git ignored these then, so a command that wrote one was not seen to.
    ...Object.entries(authorsOfChanges(context, revealed, period).authors)
      .map(([path, author]) => planFor(path, author === "user" ? "unknown" : author)),
  ];
  return { run: run.id, goal: run.goal, outcome: run.outcome!, files };
}

function wasWrittenDuring({ worktree, createdAt, endedAt }: Run, path: string): boolean {
  const written = Number(statIfPresent(join(worktree, path))?.mtime);
  return written >= createdAt && written <= endedAt!;
}
