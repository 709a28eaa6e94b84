import { changesBetween } from "../../checks/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import type { SharedApproval, SharedItem } from "./item.ts";

/** Keeps an approval, or its withdrawal, as one server or key gave it. Says if that was news. */
export function saveApproval(store: Store, { id, author, approval }: SharedItem, voucher: string) {
  const before = store.get<{ approval: string | null }>(
    "SELECT approval FROM shared_approvals WHERE id = ? AND voucher = ?",
    ...[id, voucher],
  );
  const text = approval ? JSON.stringify(approval) : null;
  const values = [id, voucher, author ?? null, text];
  store.run("INSERT OR REPLACE INTO shared_approvals VALUES (?, ?, ?, ?)", ...values);
  return (before?.approval ?? null) !== text;
}

/** Whether a server is known to have, or to have withdrawn, an approval. */
export function hasApproval(store: Store, id: string, voucher: string): boolean {
  return !!store.get("SELECT 1 FROM shared_approvals WHERE id = ? AND voucher = ?", id, voucher);
}

/** The approvals that came from elsewhere, or those of a tree, each with who vouched for it. */
export function receivedApprovals({ store }: EngineContext, tree?: string) {
  return store.all<{ voucher: string; author: string | null; approval: string }>(
    `SELECT voucher, author, approval FROM shared_approvals
     WHERE ${tree ? "approval ->> 'tree' = ?" : "approval IS NOT NULL"}`,
    ...tree ? [tree] : [],
  ).map(({ voucher, author, approval }) => (
    { ...JSON.parse(approval) as SharedApproval, voucher, author: author ?? undefined }
  ));
}

/** How the files differ between the trees that a run started and ended on. */
export function changesOfRun({ store }: EngineContext, startTree: string, endTree: string) {
  return changesBetween(store, startTree, endTree);
}
