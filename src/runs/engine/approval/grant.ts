import { acceptTests, pendingTests } from "../../../checks/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import { Store } from "../../../core/engine/store.ts";
import { Refusal } from "../../../core/errors.ts";
import type { ApprovalSource } from "../model.ts";
import { runById, selectRuns } from "../rows.ts";
import { advance, mayLookAtFiles, writeOnTree } from "../tasks/scheduler.ts";
import {
  type Approval,
  approvalOfTests,
  type PendingApproval,
  pendingApproval,
  updateAwaiting,
} from "./pending.ts";
import { pinChecks, proposeChecks, proposedChecks } from "./pins.ts";

/** What the run named waits for; with no name, what the newest waiting run or this worktree does. */
export function approvalNeeded(
  { store, root }: EngineContext,
  id?: string,
): PendingApproval | undefined {
  const runs = id
    ? [runById(store, id)]
    : selectRuns(store, "WHERE outcome IS NOT 'verified' ORDER BY seq DESC LIMIT 50");
  const tests = pendingTests(store, id ? { run: id } : { worktree: root, run: runs[0]?.id });
  return runs.values().map((run) => pendingApproval(store, run)).find(Boolean) ??
    (tests && approvalOfTests(tests));
}

/** The tests of this worktree that keep its checks from passing, other than by failing. */
export function testsToAccept({ store, root }: EngineContext): PendingApproval | undefined {
  const tests = pendingTests(store, { worktree: root });
  return tests && !tests.areOld ? approvalOfTests(tests) : undefined;
}

/** Records a person's yes to tests. Each key names one finding just as it was shown. */
export function approveTests(
  { store }: EngineContext,
  { run, subject, keys = [] }: PendingApproval,
  source: ApprovalSource,
) {
  store.write(() => {
    acceptTests(store, keys, source);
    if (run) noteApproval(store, run, { kind: "tests", subject, source });
  });
  return { run, kind: "tests" as const, subject, source, unblocked: [] as string[] };
}

function noteApproval(
  store: Store,
  run: string,
  { kind, subject, source }: Omit<Approval, "approvedAt">,
) {
  const sql =
    "INSERT INTO approvals (run, kind, subject, source, approved_at) VALUES (?, ?, ?, ?, ?)";
  store.run(sql, run, kind, subject, source, Date.now());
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
    noteApproval(store, id, { kind, subject, source });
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
