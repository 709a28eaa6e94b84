import type { EngineContext } from "../../../core/engine/context.ts";
import { Refusal } from "../../../core/errors.ts";
import type { ApprovalSource } from "../model.ts";
import { runById, selectRuns } from "../rows.ts";
import { advance, mayLookAtFiles, writeOnTree } from "../tasks/scheduler.ts";
import { type PendingApproval, pendingApproval, updateAwaiting } from "./pending.ts";
import { pinChecks, proposeChecks, proposedChecks } from "./pins.ts";

/** What the run named waits for; with no name, what the newest waiting run does. */
export function approvalNeeded({ store }: EngineContext, id?: string): PendingApproval | undefined {
  const runs = id
    ? [runById(store, id)]
    : selectRuns(store, "WHERE outcome IS NOT 'verified' ORDER BY seq DESC LIMIT 50");
  return runs.values().map((run) => pendingApproval(store, run)).find(Boolean);
}

/** Records a person's yes to the decision that `token` came with. No tool reaches this. */
export function approve(
  context: EngineContext,
  { run: id, token, source }: { run: string; token: string; source: ApprovalSource },
) {
  const { store } = context;
  return writeOnTree(context, () => mayLookAtFiles(store, id), (tree) => {
    const pending = pendingApproval(store, runById(store, id));
    if (pending?.token !== token) {
      throw new Refusal("conflict", `Cannot approve run "${id}": it changed since it was shown`);
    }
    const { kind, subject } = pending;
    store.run(
      "INSERT INTO approvals (run, kind, subject, source, approved_at) VALUES (?, ?, ?, ?, ?)",
      ...[id, kind, subject, source, Date.now()],
    );
    if (kind === "gate") {
      store.run("UPDATE tasks SET gate_open = 1 WHERE id = ? AND run = ?", subject, id);
    }
    if (kind === "checks") {
      pinChecks(store, id, proposedChecks(store, id)!);
      proposeChecks(store, id, undefined);
    }
    const { dispatched } = advance(context, updateAwaiting(store, id), tree);
    return { run: id, kind, subject, source, unblocked: dispatched.map((task) => task.id) };
  });
}
