import { changesBetween, isStored } from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import { type Authors, authorsOfChanges, jointAuthor } from "../../journal/engine/mod.ts";
import { currentScope, filesChanged, outsideScope } from "./approval/scope.ts";
import type { Run } from "./model.ts";

interface Details {
  dirty: string;
  authors: string | null;
  crewWorktree: string | null;
}

function detailsOf(store: Store, run: Run): Details {
  return store.get<Details>(
    `SELECT mixed_files AS dirty, authors, crew_worktree AS crewWorktree FROM run_details
     WHERE run = ?`,
    run.id,
  )!;
}

/** The files that held uncommitted changes, which are the user's, when a run began. */
export function dirtyBefore(store: Store, run: Run): Set<string> {
  return new Set(JSON.parse(detailsOf(store, run).dirty));
}

/** Whose each file is that differs between a run's start and a tree. */
export function authorsOf(context: EngineContext, run: Run, tree: string | undefined): Authors {
  const { store } = context;
  const { authors: kept, crewWorktree } = detailsOf(store, run);
  if (kept && tree === run.endTree) return JSON.parse(kept);
  if (!run.startTree || !tree) return { watched: false, authors: {} };
  if (crewWorktree === run.worktree) {
    const files = filesChanged(store, run, tree);
    return { watched: true, authors: Object.fromEntries(files.map((path) => [path, "agent"])) };
  }
  const { watched, authors } = authorsSince(context, run, run.startTree, tree, run.createdAt);
  for (const path of dirtyBefore(store, run)) {
    if (Object.hasOwn(authors, path)) authors[path] = jointAuthor([authors[path]!, "user"]);
  }
  return { watched, authors };
}

/** Whose each file is that differs between the tree that a run ended with and a later one. */
export function authorsAfter(context: EngineContext, run: Run, tree: string): Authors["authors"] {
  return authorsSince(context, run, run.endTree!, tree, run.endedAt!).authors;
}

/** Keeps the authors of the tree that a run ends with, inside the caller's write. */
export function keepAuthors(store: Store, run: Run, authors: Authors): void {
  store.run("UPDATE run_details SET authors = ? WHERE run = ?", JSON.stringify(authors), run.id);
}

/**
 * The files that a run has changed outside its scope. Where hooks watched, those are only the ones
 * that its agent is known to have written.
 */
export function strayFiles(context: EngineContext, run: Run, tree: string | undefined): string[] {
  const { store } = context;
  const outside = outsideScope(currentScope(store, run.id), filesChanged(store, run, tree));
  if (outside.length === 0) return outside;
  const { watched, authors } = authorsOf(context, run, tree);
  return outside.filter((path) => !watched || isByAgent(authors, path));
}

/** Whether the agent is known to have written in a file. */
export function isByAgent(authors: Authors["authors"], path: string): boolean {
  return authors[path] === "agent" || authors[path] === "both";
}

function authorsSince(context: EngineContext, run: Run, from: string, to: string, since: number) {
  const { store, stateDir } = context;
  let fromChecks: Set<string> | undefined;
  const isFromCheck = (path: string, hash: string | undefined) =>
    (fromChecks ??= versionsFromChecks(store, run.worktree, since)).has(`${hash} ${path}`);
  const period = { since, run: run.id, isFromCheck };
  return authorsOfChanges(
    { root: run.worktree, stateDir },
    changesBetween(store, from, to),
    period,
  );
}

function versionsFromChecks(store: Store, worktree: string, since: number): Set<string> {
  const spans = store.all<{ before: string; after: string }>(
    `SELECT DISTINCT tree AS before, tree_after AS after FROM evidence
     WHERE worktree = ? AND ended_at >= ? AND tree <> tree_after`,
    ...[worktree, since],
  ).filter(({ before, after }) => isStored(store, before) && isStored(store, after));
  return new Set(
    spans.flatMap(({ before, after }) => changesBetween(store, before, after))
      .map(({ path, after }) => `${after} ${path}`),
  );
}
