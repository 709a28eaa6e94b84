import { Refusal } from "../../../core/errors.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { Queue } from "../../../lib/async.ts";
import { setScripts } from "../languages/languages.ts";
import { CodeIndex } from "./code_index.ts";
import { IndexDatabase } from "./database.ts";
import type { IndexRequest } from "./index_request.ts";
import { findChanges, type WorktreeChanges } from "./changes.ts";
import type { Edit } from "./records.ts";
import type { SkipReason } from "./skips.ts";
import type { UpdateReport } from "./update.ts";

export type { CodeIndex, IndexRequest };

/** An index, and what it took to bring it up to date. */
export interface Refreshed extends UpdateReport {
  index: CodeIndex;
  removed: number;
  /** The files that were ruled out without being read. */
  skipped: WorktreeChanges["skipped"];
}

const latest = new Map<string, CodeIndex>();
/** The epoch in which an index was last found to be complete. */
const epochs = new WeakMap<CodeIndex, string | undefined>();
/** Calls that arrive together would each parse the same files. */
const refreshes = new Queue();

/** Runs `action` on a fresh index, and again on a rebuilt one if that proves to be damaged. */
export async function withIndex<T>(
  context: EngineContext,
  request: IndexRequest,
  action: (refreshed: Refreshed) => T | Promise<T>,
): Promise<T> {
  const deadline = performance.now() + (request.timeLimitMs ?? Infinity);
  const attempt = () => refreshes.run(() => refresh(context, request, deadline)).then(action);
  try {
    return await attempt();
  } catch (error) {
    if (isDamage(error)) return await attempt();
    throw error;
  }
}

/** All that is not searched, with the reason. */
export function leftOut({ index, skipped }: Refreshed): { path: string; reason: SkipReason }[] {
  return [...skipped, ...index.records.values()]
    .flatMap(({ path, skip }) => skip ? [{ path, reason: skip }] : []);
}

/** The index as it was last stored, if there is one. Files may have changed since. */
export function existingIndex(context: EngineContext): CodeIndex | undefined {
  try {
    const database = IndexDatabase.existing(context);
    return database && load(database, context.root);
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  }
}

async function refresh(
  context: EngineContext,
  request: IndexRequest,
  deadline: number,
): Promise<Refreshed> {
  const database = IndexDatabase.open(context);
  const stored = load(database, context.root);
  const isOfEpoch = !!stored && !!request.epoch && epochs.get(stored) === request.epoch;
  const found = await findChanges(context, request, stored, isOfEpoch);
  let [index, report] = [stored!, { parsed: 0, pending: 0 }];
  if (!stored || stored.partial || found.changed.length + found.removed.length > 0) {
    const { applyChanges } = await import("./update.ts");
    const applied = await applyChanges(context, database, found, deadline);
    [index, report] = [load(database, context.root, applied.edit)!, applied.report];
    // Files that were only touched leave the index as it is, with all that was worked out from it.
    if (index === stored) {
      for (const { path, stamp } of found.changed) index.restamp(path, stamp);
    }
  }
  if (!index.partial) epochs.set(index, request.epoch);
  return { index, ...report, skipped: found.skipped, removed: found.removed.length };
}

function load(database: IndexDatabase, root: string, edit?: Edit): CodeIndex | undefined {
  const index = CodeIndex.load(database, root, latest.get(root), edit);
  if (index) latest.set(root, index);
  setScripts(index?.scripts ?? new Map());
  return index;
}

function isDamage(error: unknown): boolean {
  return error instanceof Refusal && error.details.rebuilds === true;
}
