import { pendingTests } from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import {
  approvalOfTests,
  type PendingApproval,
  pendingApproval,
  selectRuns,
} from "../../runs/engine/mod.ts";
import { amend, type Conversation, conversationOf, runIfPresent } from "./conversation.ts";
import { FRESH_COUNTS } from "./stop_loop.ts";

/** A user's "approve", and the run that they named with it. */
interface PromptApproval {
  run?: string;
  /** The harness's id for the prompt. */
  turn?: string;
}

/**
 * The decision that a user's "approve" is meant for. If that is in doubt, it gives the runs that
 * are `waiting` instead, since a yes must not land on what the user has not seen.
 */
export function claimApproval(
  { store, root }: EngineContext,
  id: string,
  yes: PromptApproval,
): { pending?: PendingApproval; waiting?: string[] } {
  return store.write(() => {
    const conversation = conversationOf(store, id);
    // With hooks from both a plugin and an install, one word would otherwise approve two things.
    if (conversation.worker || (yes.turn && yes.turn === conversation.approvedTurn)) return {};
    const clause = "WHERE outcome IS NULL AND worktree = ? ORDER BY seq DESC LIMIT 50";
    const waiting = selectRuns(store, clause, root)
      .filter((run) => pendingApproval(store, run)).map((run) => run.id);
    const meant = yes.run ? [yes.run] : runsInMind(store, conversation, waiting);
    const [ofRun, rival] = meant.map((id) => runIfPresent(store, id))
      .flatMap((run) => run && run.outcome !== "verified" && pendingApproval(store, run) || []);
    // Tests that verify has just listed may belong to no run, or be old failures, which hold none up.
    const tests = pendingTests(store, yes.run ? { run: yes.run } : { worktree: root });
    const isMeant = tests && (yes.run || !tests.passedOver);
    const pending = ofRun ?? (isMeant ? approvalOfTests(tests) : undefined);
    if (!pending || rival) return { waiting };
    amend(store, id, {
      ...FRESH_COUNTS,
      run: pending.run ?? conversation.run,
      viewed: undefined,
      loop: conversation.run === pending.run ? conversation.loop && "armed" : undefined,
      approvedTurn: yes.turn,
    });
    return { pending };
  });
}

function runsInMind(store: Store, { run, viewed }: Conversation, waiting: string[]) {
  if (run || viewed) return [...new Set([viewed, run])];
  const sql = "SELECT 1 FROM conversations WHERE run = ?";
  return waiting.length === 1 && !store.get(sql, waiting[0]!) ? waiting : [];
}
