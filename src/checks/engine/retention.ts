import type { Store } from "../../core/engine/store.ts";

/** How far back to look for a check's result on some bytes. */
export const RECENT_RESULTS = 40;

/** How many of the newest trees stay although nothing refers to them: a call under way may. */
export const LOOSE_TREES = 96;

const RECENT_EVIDENCE = `SELECT id FROM (
  SELECT id, row_number() OVER (PARTITION BY worktree, name ORDER BY id DESC) AS age FROM evidence)
  WHERE age <= ${RECENT_RESULTS}`;

/** An episode tells what changed after a task's last failure. */
const LAST_FAILURES = `SELECT max(id) FROM evidence
  WHERE run IS NOT NULL AND (exit_code <> 0 OR timed_out OR tests ->> '$.fault' IS NOT NULL
    OR json_array_length(tests, '$.broken') + json_array_length(tests, '$.weakened') +
      json_array_length(tests, '$.alreadyFailing') > 0) GROUP BY run, task`;

/**
 * Deletes what can never be read again: superseded evidence that is no run's, and the trees that
 * nothing needs, apart from the newest `loose`. The audit trail keeps its entries.
 */
export function tidy(store: Store, loose = LOOSE_TREES): void {
  store.run(`DELETE FROM evidence WHERE run IS NULL AND id NOT IN (${RECENT_EVIDENCE})`);
  store.run("DELETE FROM worktree_inputs WHERE worktree NOT IN (SELECT worktree FROM evidence)");
  store.run(
    `WITH needed (tree) AS (
       SELECT start_tree FROM runs UNION SELECT end_tree FROM runs UNION SELECT tree FROM tasks
       UNION SELECT inputs FROM worktree_inputs
       UNION SELECT value FROM evidence, json_each(json_array(tree, tree_after, inputs, wrote, restored))
         WHERE evidence.id IN (${RECENT_EVIDENCE} UNION ${LAST_FAILURES}))
     DELETE FROM trees WHERE rowid <= (SELECT max(rowid) FROM trees) - ?
       AND hash NOT IN (SELECT tree FROM needed WHERE tree IS NOT NULL)`,
    loose,
  );
  store.run(
    `WITH RECURSIVE needed (part) AS (
       SELECT value FROM trees, json_each(parts)
       UNION SELECT base FROM needed JOIN tree_parts ON hash = part WHERE base IS NOT NULL)
     DELETE FROM tree_parts WHERE hash NOT IN needed`,
  );
}
