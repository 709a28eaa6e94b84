import type { MergeReport } from "./engine/merge.ts";
import { count, grouped } from "../lib/text/phrases.ts";

/** What a pull, a push or an import merged, for a person. */
export function mergeLines(report: MergeReport): string[] {
  const { added, updated, removed, approvals, skipped, conflicts } = report;
  const counts = Object.entries({ added, updated, removed, skipped }).filter(([, n]) => n > 0)
    .map(([action, amount]) => `${grouped(amount)} ${action}`);
  if (approvals > 0) counts.push(count(approvals, "approval"));
  return [
    counts.join(", ") || "nothing new",
    ...conflicts.map(({ id, kept }) =>
      `Conflict in ${id}: the version that lost is kept as the retired memory ${kept}`
    ),
    ...added > 0
      ? [
        `New text stays out of briefs until "graphyloop skills trial ID". See "memory list --untrusted"`,
      ]
      : [],
  ];
}

/** The UTC day of a time. */
export function day(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}
