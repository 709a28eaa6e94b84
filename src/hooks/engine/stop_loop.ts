import { passOverWaitingTests } from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import { pendingApproval } from "../../runs/engine/mod.ts";
import { amend, conversationOf, runIfPresent } from "./conversation.ts";

/** Claude Code gives up, and loses the answer, at the ninth refused stop in a row. */
const MAX_HOLDS = 7;
const MAX_STALLS = 2;

const WAY_OUT = "If only the user can unblock you, ask them: note the question with run_control " +
  'and end your turn with it. If it cannot be done, record the task as "failed" with the reason';

/** A loop's counters as they are whenever the user has just set it going. */
export const FRESH_COUNTS = { holds: 0, stalls: 0, progress: undefined };

/** An agent's attempt to end its turn. */
export interface Stop {
  /** Whether its last words ask something of the user. */
  asksUser: boolean;
  /** Whether the harness says that a hook has already prolonged this turn. */
  prolonged: boolean;
}

/** `hold` is what the agent must do before it may stop; `notice` tells the user why it may now. */
interface StopVerdict {
  hold?: string;
  notice?: string;
}

/** Arms the loop, because the user typed /grind or /graph. */
export function armLoop({ store }: EngineContext, id: string): void {
  const { worker, run } = conversationOf(store, id);
  const isOpen = runIfPresent(store, run)?.outcome === undefined;
  if (!worker) amend(store, id, { ...FRESH_COUNTS, loop: "armed", run: isOpen ? run : undefined });
}

/** Disarms the loop. */
export function endLoop({ store }: EngineContext, id: string): void {
  amend(store, id, { loop: undefined });
}

/**
 * Takes in any other prompt, which ends the loop unless the loop was waiting for it. Even such an
 * answer may mean "stop", in any language, so the loop then holds only an agent that got on.
 */
export function notePrompt(context: EngineContext, id: string): void {
  const { store } = context;
  passOverWaitingTests(context);
  const isAnswer = conversationOf(store, id).loop === "paused";
  amend(store, id, {
    ...isAnswer ? { loop: "armed", holds: 0, stalls: MAX_STALLS } : { loop: undefined },
    // A later "approve" may answer something else, and must not reach a run once glanced at.
    viewed: undefined,
  });
}

/** Whether a conversation's stops are judged at all. */
export function isLooping({ store }: EngineContext, id: string): boolean {
  return conversationOf(store, id).loop !== undefined;
}

/** Decides whether a looping agent may stop. */
export async function judgeStop(
  context: EngineContext,
  id: string,
  { asksUser, prolonged }: Stop,
): Promise<StopVerdict> {
  const { store } = context;
  const conversation = conversationOf(store, id);
  const release = (notice?: string) => {
    endLoop(context, id);
    return { notice };
  };
  const pause = (progress?: string) => {
    amend(store, id, { loop: "paused", progress });
    return {};
  };
  const run = runIfPresent(store, conversation.run);
  if (!run) return asksUser ? pause() : release();
  if (run.outcome === "failed" || run.worktree !== context.root) return release();

  // Loaded here, since the hooks around every edit do without it.
  const { tree, left } = await (await import("./work_left.ts")).standingOf(context, run);
  if (!left) return release();
  const progress = `${run.id} ${tree} ${taskProgress(store, run.id)}`;
  if (asksUser || pendingApproval(store, run) || hasOpenQuestion(store, run.id, id)) {
    return pause(progress);
  }
  const stalls = progress === conversation.progress ? conversation.stalls + 1 : 0;
  const letGo = (why: string) => release(`Run "${run.id}" is not verified. The loop ended: ${why}`);
  if (stalls >= (prolonged ? 1 : MAX_STALLS)) return letGo("nothing changed since the last stop");
  if (conversation.holds >= MAX_HOLDS) return letGo(`it had continued ${MAX_HOLDS} times`);
  amend(store, id, { loop: "armed", holds: conversation.holds + 1, stalls, progress });
  return { hold: `Run "${run.id}" is not verified: ${left}. ${WAY_OUT}` };
}

function taskProgress(store: Store, run: string): string {
  const sql = `SELECT count(*), total(attempts), total(status = 'pending'),
    total(status = 'running'), total(status = 'completed') FROM tasks WHERE run = ?`;
  return Object.values(store.get<object>(sql, run)!).join();
}

/** Some harnesses keep an agent's last words from us, so a new, unanswered note can ask too. */
function hasOpenQuestion(store: Store, run: string, id: string): boolean {
  return store.get(
    `SELECT 1 FROM notes WHERE run = ? AND answer IS NULL AND rtrim(text) GLOB '*[?？؟]'
     AND created_at >= (SELECT updated_at FROM conversations WHERE id = ?)`,
    run,
    id,
  ) !== undefined;
}
