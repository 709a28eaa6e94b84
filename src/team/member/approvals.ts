import { posix } from "node:path";
import type { Project } from "../../core/project/project.ts";
import { secretFileKind } from "../../lib/env_files.ts";
import { outsideScope } from "../../runs/engine/mod.ts";
import { isTracked, tryGit } from "../../lib/git.ts";
import { isTemplateName } from "../../secrets/mod.ts";
import { markOfFile, MAX_APPROVAL_CHANGES, type SharedApproval } from "../engine/item.ts";

/** An approval serves the change that is under review, so old runs need not be looked at. */
const SENT_RUNS = 50;
const JUDGED_RUNS = 1000;

/**
 * The recent runs that kept to a scope which a person approved, each with the tree it ended on and
 * what it changed. Those `toSend` say nothing of a file of secrets that git does not have.
 */
export async function ownApprovals(
  project: Project,
  { toSend = false } = {},
): Promise<SharedApproval[]> {
  const { engine } = project;
  const approved: SharedApproval[] = [];
  for (const { id, state } of await engine.runs.listRuns(toSend ? SENT_RUNS : JUDGED_RUNS)) {
    if (state !== "verified" && state !== "unverified") continue;
    const view = await engine.runs.viewRun({ run: id, withFiles: false });
    const { run: { startTree, endTree, awaiting }, approvals, scopes, files } = view;
    // An approval covers the whole change, so here the user's own edits count too.
    const outside = outsideScope(scopes.at(-1), files);
    const approvedAt = approvals.findLast(({ kind }) => kind === "scope")?.approvedAt;
    if (approvedAt === undefined || !endTree || awaiting || outside.length > 0) continue;
    const marks: string[] = [];
    const changed = await engine.team.changesOfRun(startTree ?? endTree, endTree);
    for (const { path, before, after } of changed) {
      if (toSend && await isPrivate(project, path)) continue;
      marks.push(markOfFile(path, before) + markOfFile(path, after));
    }
    do {
      const changes = marks.splice(0, MAX_APPROVAL_CHANGES);
      approved.push({ run: id, tree: endTree, approvedAt, changes });
    } while (marks.length > 0);
  }
  return approved;
}

/** Whoever has a file's hash can test guesses at a short secret in it. */
async function isPrivate({ root, git }: Project, path: string): Promise<boolean> {
  if (!secretFileKind(path) || isTemplateName(posix.basename(path))) return false;
  if (!git) return true;
  const history = ["rev-list", "--max-count=1", "--all", "--", `:(literal)${path}`];
  return !isTracked(root, path) && (await tryGit(root, history)).stdout === "";
}
