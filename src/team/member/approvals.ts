import type { SharedApproval } from "../engine/item.ts";
import type { Project } from "../../core/project/project.ts";

/** An approval serves the change that is under review, so old runs need not be looked at. */
const RECENT_RUNS = 50;

/** The recent runs that kept to a scope which a person approved, each with the tree it ended on. */
export async function ownApprovals({ engine }: Project): Promise<SharedApproval[]> {
  const ended = (await engine.runs.listRuns(RECENT_RUNS))
    .filter(({ state }) => state === "verified" || state === "unverified");
  const views = await Promise.all(
    ended.map(({ id }) => engine.runs.viewRun({ run: id, withFiles: false })),
  );
  return views.flatMap(({ run, approvals, outsideScope }) => {
    const approval = approvals.findLast(({ kind }) => kind === "scope");
    if (!approval || !run.endTree || run.awaiting || outsideScope.length > 0) return [];
    return { run: run.id, tree: run.endTree, approvedAt: approval.approvedAt };
  });
}
