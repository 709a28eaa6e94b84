import type { Checks } from "../../../checks/engine/mod.ts";
import type { Store } from "../../../core/engine/store.ts";

/** The checks as they were when the run began, or when a person last approved a change. */
export function pinnedChecks(store: Store, run: string): Checks {
  const row = store.get<{ checks: string }>("SELECT checks FROM run_details WHERE run = ?", run);
  return JSON.parse(row!.checks);
}

/** Pins checks to a run, over any of the same names. */
export function pinChecks(store: Store, run: string, checks: Checks): void {
  const pinned = JSON.stringify({ ...pinnedChecks(store, run), ...checks });
  store.run("UPDATE run_details SET checks = ? WHERE run = ?", pinned, run);
}

/** Changed checks that wait for a person, if any do. */
export function proposedChecks(store: Store, run: string): Checks | undefined {
  const sql = "SELECT proposed_checks AS proposed FROM run_details WHERE run = ?";
  const { proposed } = store.get<{ proposed: string | null }>(sql, run)!;
  return proposed === null ? undefined : JSON.parse(proposed);
}

/** Sets, or with `undefined` withdraws, the changed checks that wait for a person. */
export function proposeChecks(store: Store, run: string, checks: Checks | undefined): void {
  const proposed = checks ? JSON.stringify(checks) : null;
  store.run("UPDATE run_details SET proposed_checks = ? WHERE run = ?", proposed, run);
}
