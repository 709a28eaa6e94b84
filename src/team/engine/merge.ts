import type { Store } from "../../core/engine/store.ts";
import { clip } from "../../lib/text/phrases.ts";
import {
  columnsOf,
  deleteMemory,
  findMemory,
  holdStanding,
  insertMemory,
  LIMITS,
  type Memory,
  setApproved,
  supersede,
  updateMemory,
} from "../../memory/engine/mod.ts";
import { saveApproval } from "./approvals.ts";
import { hashFields, mergeFields } from "./fields.ts";
import {
  commitChanges,
  fieldsAt,
  type Head,
  headOf,
  noteVersion,
  saveHead,
  sharedForm,
} from "./heads.ts";
import { isApprovalId, type SharedItem, type SharedMemory, versionAfter } from "./item.ts";
import { saveFacts } from "./shared_facts.ts";
import { saveWord } from "./standings.ts";

/** Where items come from. */
export interface MergeOrigin {
  /** Shown with each memory: "team", or a bundle's name. */
  origin: string;
  /** The server that sent them, or the key whose signature on them verified. */
  voucher?: string;
  isServer: boolean;
}

/** What a merge did. In a conflict, `kept` is the retired memory that holds the losing version. */
export interface MergeReport {
  added: number;
  updated: number;
  removed: number;
  unchanged: number;
  approvals: number;
  /** Those that were forgotten or are private here, and approvals that nobody vouches for. */
  skipped: number;
  conflicts: { id: string; kept: string }[];
}

type Action = Exclude<keyof MergeReport, "conflicts">;

/** Merges checked items, inside the caller's write. Merging one twice changes nothing. */
export function mergeItems(store: Store, items: SharedItem[], source: MergeOrigin): MergeReport {
  const counts = { added: 0, updated: 0, removed: 0, unchanged: 0, approvals: 0, skipped: 0 };
  const merge = new Merge(store, source);
  commitChanges(store);
  for (const item of items) {
    counts[merge.take(item)]++;
    if (source.isServer) followReview(store, item);
  }
  return { ...counts, conflicts: merge.conflicts };
}

/** Only a server's word approves, and only of the very text that its admin read. */
function followReview(store: Store, { id, state, memory }: SharedItem): void {
  const local = findMemory(store, id);
  if (local?.type !== "invariant") return;
  const isSame = memory?.type === local.type && memory.content === local.content;
  setApproved(store, local, state === "approved" && isSame);
}

class Merge {
  readonly conflicts: MergeReport["conflicts"] = [];

  constructor(readonly store: Store, readonly source: MergeOrigin) {}

  take(item: SharedItem): Action {
    const { store, source: { isServer, voucher } } = this;
    if (isApprovalId(item.id)) {
      if (voucher === undefined) return "skipped";
      return saveApproval(store, item, voucher) ? "approvals" : "unchanged";
    }
    if (voucher !== undefined) saveWord(store, item, voucher, isServer);
    const [head, local] = [headOf(store, item.id), findMemory(store, item.id)];
    if (head ? head.detached && !head.mine : local) return "skipped";
    const { id, version, ancestors } = item;
    const remote = isServer ? version : head?.remote ?? null;
    const theirs = { mine: 0, detached: 0, ...head, id, version, ancestors, remote } as const;
    if (!head) return this.#adopt({ ...theirs, unsent: 0 }, item, local);

    const isKnown = head.ancestors.includes(version) || fieldsAt(store, id, version) !== undefined;
    if (isKnown || head.detached) return this.#keep(head, item);
    const follows = ancestors.includes(head.version) || isServer && head.version === head.remote;
    // What only passes through here in a bundle is not this member's to send on.
    const next = { ...theirs, unsent: isServer ? 0 : head.unsent } as const;
    if (follows) return this.#adopt(next, item, local);
    if (!local?.shared) return this.#keep(head, item);
    return this.#reconcile({ ...head, remote }, next, item, local);
  }

  /** Leaves the head as it is, since it follows the item or is a deletion. */
  #keep(head: Head, { id, version }: SharedItem): Action {
    const { store, source: { isServer } } = this;
    const isHead = head.version === version;
    if (isServer) {
      const unsent = isHead ? 0 : head.unsent | head.mine;
      store.run("UPDATE shared_heads SET remote = ?, unsent = ? WHERE id = ?", version, unsent, id);
    }
    return "unchanged";
  }

  /** Merges two versions of which neither follows the other. */
  #reconcile(head: Head, next: Head, item: SharedItem, local: Memory): Action {
    const { store } = this;
    const ours = sharedForm(store, local, head.mine);
    if (!item.memory) {
      if (head.unsent) this.conflicts.push({ id: item.id, kept: item.id });
      return this.#adopt(next, item, local, head.unsent === 1);
    }
    const base = item.ancestors.values().map((at) => fieldsAt(store, item.id, at)).find(Boolean);
    const { merged, loser } = mergeFields(base ?? {}, ours, item.memory);
    if (loser) {
      const provenance = loser === ours ? local : this.#provenance(item);
      const retired = `conflict with ${item.id}`;
      const copy = { ...provenance, ...columnsOf(loser), id: undefined, shared: 0 } as const;
      const kept = insertMemory(store, { ...copy, retired }, loser.citations).id;
      this.conflicts.push({ id: item.id, kept });
    }
    const isTheirs = JSON.stringify(hashFields(merged)) === JSON.stringify(hashFields(item.memory));
    noteVersion(store, item, item.memory);
    const result = isTheirs ? next : { ...head, ...versionAfter(head, item), unsent: 1 } as const;
    return this.#adopt(result, { ...item, memory: merged }, local, loser === ours);
  }

  /** Makes the memory say what the item says. `conflicted` means that ours lost and is reported. */
  #adopt(head: Head, item: SharedItem, local: Memory | undefined, conflicted = false): Action {
    const { store, source: { isServer } } = this;
    // Only at the gate is it known whether a bundle's key is trusted.
    const isHeld = (!isServer || item.standing !== undefined) && holdStanding(store, item.id);
    if (!item.memory) {
      // Nobody else can erase what was written, confirmed or changed here.
      if (local && (local.trust === "trusted" || conflicted || isHeld)) {
        // Expiry is no judgement of it, so it stays in use here.
        const retired = item.state === "expired" ? local.retired : `${item.state} by the team`;
        updateMemory(store, local, { shared: 0, retired });
      } else if (local) deleteMemory(store, local);
      saveHead(store, head);
      return local ? "removed" : "unchanged";
    }
    const memory = this.#write(item, item.memory, local, conflicted);
    if (!head.mine) saveFacts(store, memory, item.memory.facts);
    saveHead(store, head, sharedForm(store, memory, head.mine));
    return local ? "updated" : "added";
  }

  #write(
    item: SharedItem,
    form: SharedMemory,
    local: Memory | undefined,
    conflicted: boolean,
  ): Memory {
    const { store } = this;
    const { citations = [], createdAt, agent = null } = form;
    const columns = { ...columnsOf(form), shared: 1 } as const;
    const provenance = { ...this.#provenance(item), agent };
    if (!local) {
      const given = { id: item.id, ...columns, ...provenance, created_at: createdAt };
      return insertMemory(store, given, citations);
    }
    if (local.type === form.type && local.content === form.content) {
      const origin = local.trust === "trusted" ? local.origin : provenance.origin;
      return updateMemory(store, local, { ...columns, origin }, citations);
    }
    supersede(store, local, { keep: !conflicted });
    return updateMemory(store, local, { ...columns, ...provenance }, citations);
  }

  #provenance({ author, state }: SharedItem) {
    const { origin, isServer } = this.source;
    return {
      origin: clip(isServer && state !== "open" ? `${origin}, ${state}` : origin, LIMITS.name),
      author: author ?? null,
      trust: "untrusted",
    } as const;
  }
}
