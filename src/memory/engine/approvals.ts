import type { Store } from "../../core/engine/store.ts";
import type { Memory } from "./model.ts";
import { updateMemory } from "./records.ts";
import type { Recalled } from "./search/recall.ts";
import { shortHash } from "./short_hash.ts";

const MAX_RULES = 8;

/**
 * Follows what a team's server says of a memory, inside the caller's write. An approved invariant
 * needs no trial by each member, though any of them may stop it.
 */
export function setApproved(store: Store, memory: Memory, isApproved: boolean): void {
  const { seq, content, trust, updated_at } = memory;
  const earlier = store.get<{ digest: string; wasUntrusted: number }>(
    "SELECT digest, was_untrusted AS wasUntrusted FROM memory_approvals WHERE memory = ?",
    seq,
  );
  // Trust is this project's own view, so it must not make the record look newer to a merge.
  if (isApproved && earlier?.digest !== shortHash(content)) {
    const values = [seq, shortHash(content), Number(trust === "untrusted")];
    store.run("INSERT OR REPLACE INTO memory_approvals VALUES (?, ?, ?)", ...values);
    if (trust === "untrusted") updateMemory(store, memory, { trust: "trial", updated_at });
  } else if (!isApproved && earlier) {
    store.run("DELETE FROM memory_approvals WHERE memory = ?", seq);
    if (earlier.wasUntrusted && trust === "trial") {
      updateMemory(store, memory, { trust: "untrusted", updated_at });
    }
  }
}

/** The newest approved invariants that cite no code, and so bind all work. */
export function teamRules(store: Store): Recalled[] {
  return store.all<Pick<Memory, "id" | "type" | "content">>(
    `SELECT id, type, content FROM memory_approvals AS approval JOIN memories ON seq = memory
     WHERE approval.digest = memories.digest AND retired IS NULL AND trust != 'untrusted'
       AND NOT EXISTS (SELECT 1 FROM memory_citations WHERE memory = seq)
     ORDER BY seq DESC LIMIT ?`,
    MAX_RULES,
  ).map((rule) => ({ ...rule, stale: false }));
}
