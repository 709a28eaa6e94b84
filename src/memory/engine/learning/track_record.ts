import type { Store } from "../../../core/engine/store.ts";
import { DAY_MS } from "../../../lib/time.ts";
import type { Memory, SkillClass } from "../model.ts";
import { topicTerms } from "../search/topic_terms.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { findMemory } from "../records.ts";

const HALF_LIFE_DAYS = 90;
const MAX_SCORE = 20;
/** One task proves nothing either way, and neither do several tasks of one run. */
const RUNS_TO_JUDGE = 2;
const LOWEST_PROVEN_SCORE = 1;

/** A task that a memory went into, and how it last ended. */
export interface Use {
  run: string;
  task: string;
  outcome: "verified" | "reported" | "failed" | null;
  at: number;
}

/** What this project's own evidence says about a memory. Nothing here is ever imported. */
export type TrackRecord = ReturnType<typeof trackRecordOf>;

/** Whether a memory is advice, which can be proven or turn out bad, and not a fact or a rule. */
export function isSkill({ type }: Pick<Memory, "type">): boolean {
  return type === "lesson" || type === "pattern";
}

/** The tasks that a memory went into, oldest first. */
export function usesOf(store: Store, seq: number): Use[] {
  return store.all<Use>(
    "SELECT run, task, outcome, at FROM memory_uses WHERE memory = ? ORDER BY at, rowid",
    seq,
  );
}

/** Classes a memory by the tasks that it went into. */
export function trackRecordOf(store: Store, memory: Memory, now: number = Date.now()) {
  const uses = usesOf(store, memory.seq);
  const decided = uses.filter(({ outcome }) => outcome === "verified" || outcome === "failed");
  const runs = [...Map.groupBy(decided, ({ run }) => run).values()].map((tasks) => ({
    failed: tasks.some(({ outcome }) => outcome === "failed"),
    at: tasks.at(-1)!.at,
  })).sort((a, b) => a.at - b.at);

  const fade = (from: number, to: number) =>
    0.5 ** (Math.max(0, to - from) / DAY_MS / HALF_LIFE_DAYS);
  const score = runs.reduce((sum, { failed, at }, turn) => {
    const bounded = Math.max(-MAX_SCORE, Math.min(MAX_SCORE, sum + (failed ? -1 : 1)));
    return bounded * fade(at, runs[turn + 1]?.at ?? now);
  }, 0);
  const failed = runs.filter((run) => run.failed).length;
  const verified = runs.length - failed;
  const failuresRunning = runs.length - 1 - runs.findLastIndex((run) => !run.failed);

  let skillClass: SkillClass = "correctable";
  if (isSkill(memory) && failuresRunning >= RUNS_TO_JUDGE) skillClass = "anti-pattern";
  else if (verified >= RUNS_TO_JUDGE && score >= LOWEST_PROVEN_SCORE) skillClass = "proven";
  else if (isSkill(memory) && verified === 0 && saysNothing(store, memory)) skillClass = "noise";

  // A canary that fails before it has proven itself is withdrawn, not turned into a warning.
  const failedTrial = memory.trust === "trial" && verified < RUNS_TO_JUDGE && failuresRunning > 0 &&
    !store.get("SELECT 1 FROM memory_approvals WHERE memory = ?", memory.seq);
  return {
    class: skillClass,
    /** Plus one for each verified run and minus one for each failed one, fading with age. */
    score: Math.round(score * 100) / 100,
    /** Tasks that it went into. */
    offered: uses.length,
    /** Runs in which those tasks were verified. */
    verified,
    /** Runs in which one of those tasks failed and stayed failed. */
    failed,
    /** Whether it may go into a brief, as advice or as something to avoid. */
    inBriefs: memory.retired === null && memory.trust !== "untrusted" && !failedTrial &&
      skillClass !== "noise",
  };
}

/** "Be careful and run the tests" is about nothing in particular. */
function saysNothing(store: Store, { seq, content }: Memory): boolean {
  return content.length < 200 && topicTerms(content).length === 0 &&
    !store.get("SELECT 1 FROM memory_citations WHERE memory = ?", seq);
}

type TaskKey = Pick<Use, "run" | "task">;

/** Notes, inside the caller's write, that these memories went into a task's brief. */
export function noteOffered({ store }: EngineContext, { run, task }: TaskKey, ids: string[]): void {
  for (const id of ids) {
    const memory = findMemory(store, id);
    // A task that succeeds after being warned off some advice is no credit to that advice.
    if (!memory || trackRecordOf(store, memory).class === "anti-pattern") continue;
    saveUse(store, memory.seq, { run, task, outcome: null, at: Date.now() });
  }
}

/**
 * Credits or blames, inside the caller's write, the memories that went into a task. A later outcome
 * replaces an earlier one. A success that was only reported counts for nothing.
 */
export function noteTaskOutcome(
  { store }: EngineContext,
  { run, task }: TaskKey,
  outcome: NonNullable<Use["outcome"]>,
): void {
  store.run(
    "UPDATE memory_uses SET outcome = ?, at = ? WHERE run = ? AND task = ?",
    ...[outcome, Date.now(), run, task],
  );
}

/** Adds to a memory's record, unless the task is already in it. */
export function saveUse(store: Store, seq: number, { run, task, outcome, at }: Use): void {
  store.run(
    "INSERT OR IGNORE INTO memory_uses VALUES (?, ?, ?, ?, ?)",
    seq,
    run,
    task,
    outcome,
    at,
  );
}
