import type { SQLInputValue } from "node:sqlite";
import type { EngineContext } from "../../core/engine/context.ts";
import { records } from "../../core/engine/records.ts";
import type { Store } from "../../core/engine/store.ts";
import { quoteList } from "../../lib/text/phrases.ts";
import { checkChanges, type CheckDefinition, type Checks } from "./definition.ts";
import { type Viewpoint, voidReason } from "./freshness/void_reason.ts";
import type { Watched } from "./freshness/watch.ts";
import { setWaiting, shortcomingOf, withAcceptances } from "./proof/acceptance.ts";
import type { Comparison } from "./proof/comparison.ts";
import { RECENT_RESULTS, tidy } from "./retention.ts";
import { changedPaths, requireStored } from "./trees.ts";
import { overlookedBy } from "./unread.ts";

/** What a check left out, when it ran only the tests that some edits can reach. */
export interface Part {
  /** Whether it speaks for the whole check, which had passed before edits of the user's. */
  isWhole?: boolean;
  /** Whether tests that the change can reach were left for the end of the run. */
  isDeferred?: boolean;
  leftOut: string;
}

/** One run of one check, by us, and the bytes it ran on. */
export interface Evidence {
  id: number;
  run?: string;
  task?: string;
  name: string;
  definition: CheckDefinition;
  tree: string;
  treeAfter: string;
  exitCode: number;
  timedOut: boolean;
  durationMs: number;
  /** The end of its output. */
  output: string;
  endedAt: number;
  /** What its tests showed beside the base's. Evidence of format 1 has none. */
  tests?: Comparison;
  /** The file of its whole output, if it failed. Only the latest few are kept. */
  log?: string;
  /** Digests of its environment and of its base. */
  environment?: string;
  base?: string;
  part?: Part;
  /** Files that it does not read, and versions that it is excused from: they leave it standing. */
  unread?: string[];
}

/** How a task's evidence is judged more mildly than a run's, and the gate's less so. */
export interface Leniency {
  /** Files whose changes do not count. */
  ignored?: (path: string) => boolean;
  /** Whether the affected tests are enough. */
  affected?: boolean;
  /** Whether the user's edits count like any others, since the files are judged and not an agent. */
  exact?: boolean;
}

type Json = "definition" | "tests" | "part" | "unread";

/** Whether a check holds for some bytes, and if not, why. */
export interface CheckStatus {
  name: string;
  passed: boolean;
  reason?: string;
  evidence?: Evidence;
}

/** The evidence that a SQL clause selects. */
export function selectEvidence(store: Store, clause: string, ...values: SQLInputValue[]) {
  return records<Omit<Evidence, Json> & Partial<Record<Json, string>>>(
    store,
    `SELECT id, run, task, name, definition, tree, tree_after, exit_code, timed_out, duration_ms,
       output, ended_at, tests, log, environment, base, part, unread FROM evidence ${clause}`,
    ...values,
  ).map((row): Evidence => ({
    ...row,
    definition: JSON.parse(row.definition!),
    part: row.part === undefined ? undefined : JSON.parse(row.part),
    unread: JSON.parse(row.unread!),
    timedOut: Boolean(row.timedOut),
    tests: row.tests === undefined ? undefined : withAcceptances(store, JSON.parse(row.tests)),
  }));
}

/** Why a result is no pass, whatever has happened to the tree since, or `undefined` if it is one. */
function failureIn({ exitCode, timedOut, tests }: Evidence): string | undefined {
  const ending = timedOut ? "timed out" : exitCode === 0 ? undefined : `exited with ${exitCode}`;
  if (!tests) return ending;
  const shortcoming = shortcomingOf(tests);
  // A command without a known runner is one test, and its exit code says all that there is to say.
  return shortcoming && (tests.counts?.failed ? shortcoming : tests.fault ?? ending ?? shortcoming);
}

/** Whether a result was a pass on the bytes that it ran on. */
export function succeeded(evidence: Evidence): boolean {
  return failureIn(evidence) === undefined;
}

/** Whether a result speaks for all of its check's tests. */
export function isWhole({ part }: Evidence): boolean {
  return !part || part.isWhole === true;
}

/** A check's latest results in this worktree whose trees are still stored, newest first. */
export function recentEvidence({ store, root }: Viewpoint, name: string, limit = RECENT_RESULTS) {
  return selectEvidence(
    store,
    `WHERE worktree = ? AND name = ? AND tree IN (SELECT hash FROM trees)
       AND tree_after IN (SELECT hash FROM trees) ORDER BY id DESC LIMIT ?`,
    root,
    name,
    limit,
  );
}

/**
 * Judges a check by its latest result in this worktree on the bytes of `tree`. Who asked for that
 * result does not matter, so one run at a join serves all.
 */
export function checkStatusOf(
  context: Viewpoint,
  name: string,
  definition: CheckDefinition | undefined,
  tree: string,
  leniency: Leniency = {},
): CheckStatus {
  let reason: string | undefined;
  for (const evidence of recentEvidence(context, name)) {
    if (!definition || checkChanges(definition, evidence.definition).length > 0) {
      reason ??= "has not run as this run pinned it";
      continue;
    }
    const overlooked = overlookedBy(context.store, evidence, tree, leniency.exact);
    const ignored = (path: string) => overlooked.has(path) || leniency.ignored?.(path) === true;
    const relevant = (from: string, to: string) =>
      changedPaths(context.store, from, to).filter((path) => !ignored(path));
    const during = relevant(evidence.tree, evidence.treeAfter);
    const since = relevant(evidence.treeAfter, tree);
    const failure = failureIn(evidence);
    if (since.length === 0 && failure) return { name, passed: false, reason: failure, evidence };
    if (since.length === 0 && during.length === 0) {
      const fault = leniency.affected || (leniency.exact ? !evidence.part : isWhole(evidence))
        ? voidReason(context, evidence.id, ignored)
        : "ran only the affected tests";
      if (!fault) return { name, passed: true, evidence };
      reason ??= fault;
    }
    reason ??= since.length > 0
      ? `ran before ${quoteList(since, 3)} changed`
      : `is void: ${quoteList(during, 3)} changed while it ran (have git ignore what it generates)`;
  }
  return { name, passed: false, reason: reason ?? "has not run" };
}

/** Puts before a person what a result leaves for them to settle. */
export function offerFindings(
  context: EngineContext,
  { name: check, run, task, tests }: Pick<Evidence, "name" | "run" | "task" | "tests">,
): void {
  const waiting = (["weakened", "alreadyFailing"] as const)
    .flatMap((kind) => tests?.[kind].map((finding) => ({ kind, finding })) ?? []);
  setWaiting(context, { check, run, task }, waiting);
}

/** Stores a check's result and returns its id. Only the host's runner reaches this. */
export function recordEvidence(
  context: EngineContext,
  evidence: Omit<Evidence, "id"> & Partial<Watched>,
) {
  const { store, root } = context;
  const { name: check, run, task, tests } = evidence;
  return store.write(() => {
    const { tree, treeAfter, inputs, wrote, restored } = evidence;
    for (const each of [tree, treeAfter, inputs, wrote, restored]) {
      if (each) requireStored(store, each);
    }
    offerFindings(context, evidence);
    const { id } = store.run(
      `INSERT INTO evidence (run, task, worktree, name, definition, tree, tree_after, exit_code,
         timed_out, duration_ms, output, ended_at, inputs, wrote, restored, tests, log, environment,
         base, part)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[run ?? null, task ?? null, root, check],
      ...[JSON.stringify(evidence.definition), evidence.tree, evidence.treeAfter],
      ...[evidence.exitCode, Number(evidence.timedOut), evidence.durationMs],
      ...[evidence.output, evidence.endedAt],
      ...[
        inputs ?? null,
        wrote ?? null,
        restored ?? null,
        tests ? JSON.stringify(tests) : null,
        evidence.log ?? null,
      ],
      ...[evidence.environment ?? null, evidence.base ?? null],
      evidence.part ? JSON.stringify(evidence.part) : null,
    );
    if (id % RECENT_RESULTS === 0) tidy(store);
    return id;
  });
}

/** How each of the checks stands for exactly this tree, in this worktree. */
export function checkStatuses(context: EngineContext, checks: Checks, tree: string): CheckStatus[] {
  return Object.entries(checks)
    .map(([name, check]) => checkStatusOf(context, name, check, tree, { exact: true }));
}
