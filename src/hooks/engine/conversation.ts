import type { EngineContext } from "../../core/engine/context.ts";
import { records } from "../../core/engine/records.ts";
import type { Store } from "../../core/engine/store.ts";
import { type Run, selectRuns } from "../../runs/engine/mod.ts";

const KEPT_MS = 90 * 86_400_000;

/** One conversation in a harness, its subagents included. */
export interface Conversation {
  id: string;
  /** The run that it works on. Without one it is never denied or held. */
  run?: string;
  /** A run that it saw waiting for approval, or left, since its user's last other message. */
  viewed?: string;
  /** 1 for a crew's worker, whose prompts are no person's. */
  worker: number;
  /** 1 while its briefing waits for its next prompt. */
  unbriefed: number;
  loop?: "armed" | "paused";
  holds: number;
  stalls: number;
  /** The files and tasks as they were at its last stop. */
  progress?: string;
  approvedTurn?: string;
}

/** What is known of a conversation, which may be nothing. */
export function conversationOf(store: Store, id: string): Conversation {
  const [known] = records<Conversation>(store, "SELECT * FROM conversations WHERE id = ?", id);
  return known ?? { id, worker: 0, unbriefed: 0, holds: 0, stalls: 0 };
}

/** The run with this id, if there is one. A hook may be shown any id. */
export function runIfPresent(store: Store, id: string | undefined): Run | undefined {
  return selectRuns(store, "WHERE id = ?", id ?? null)[0];
}

/** Changes a conversation. If it is already so, nothing is written and no lock is taken. */
export function amend(store: Store, id: string, changes: Partial<Conversation>): void {
  const known = conversationOf(store, id);
  const keys = Object.keys(changes) as (keyof Conversation)[];
  if (keys.every((key) => known[key] === changes[key])) return;
  store.write(() => {
    const next = { ...conversationOf(store, id), ...changes };
    const { run, viewed, worker, unbriefed, loop, holds, stalls, progress, approvedTurn } = next;
    const row = [id, run, viewed, worker, unbriefed, loop, holds, stalls, progress, approvedTurn];
    store.run("DELETE FROM conversations WHERE updated_at < ?", Date.now() - KEPT_MS);
    store.run(
      "REPLACE INTO conversations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      ...row.map((value) => value ?? null),
      Date.now(),
    );
  });
}

/** Records that a conversation works on a run. */
export function attachToRun({ store }: EngineContext, id: string, run: string): void {
  if (runIfPresent(store, run)) amend(store, id, { run, viewed: undefined });
}

/** Records that a conversation was shown what a run waits for, so that "approve" can mean it. */
export function noteViewed({ store }: EngineContext, id: string, run: string): void {
  if (runIfPresent(store, run)) amend(store, id, { viewed: run });
}

/**
 * Frees a conversation of a run that it handed off or gave to a crew. One that awaits approval
 * keeps its hold, or handing off would be a way to edit without it.
 */
export function leave({ store }: EngineContext, id: string, run: string): void {
  const isFreed = conversationOf(store, id).run === run && !runIfPresent(store, run)?.awaiting;
  amend(store, id, { loop: undefined, ...isFreed && { run: undefined, viewed: run } });
}

/** Records that a conversation is a crew's worker. */
export function markWorker({ store }: EngineContext, id: string): void {
  amend(store, id, { worker: 1, loop: undefined });
}
