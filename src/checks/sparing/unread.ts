import type { Project } from "../../core/project/project.ts";
import { isProse } from "../affected/engine/file_roles.ts";
import { selectTests } from "../affected/select.ts";
import type { ChangedFile } from "../base/base.ts";
import { readVersion } from "../base/file_version.ts";
import type { Outdated } from "../engine/reuse.ts";
import { isStaticCheck } from "../proof/change.ts";

/** Files as changed in ways unknown, since evidence keeps only their hashes. */
export function changedSomehow({ root }: Project, paths: string[]): ChangedFile[] {
  return paths.map((path) => ({ path, after: readVersion(root, path), lost: true }));
}

/**
 * Lets passing results stand where all that has changed since is prose that does not bear on them,
 * such as a note. Says whether any does.
 */
export async function overlookUnread(project: Project, tree: string): Promise<boolean> {
  const { outdatedPasses, markUnread } = project.engine.checks;
  let isAnySpared = false;
  for (const pass of await outdatedPasses(tree)) {
    const { evidence: { id, name, definition: check }, paths } = pass;
    if (!paths.every(isProse)) continue;
    const files = changedSomehow(project, paths);
    const isSpared = isStaticCheck(name) && await areUsersOwn(project, pass) ||
      (await selectTests(project, { name, check, files })).kind === "none";
    if (isSpared) await markUnread(id, paths);
    isAnySpared ||= isSpared;
  }
  return isAnySpared;
}

/**
 * A formatter judges each document by itself, so the user's own say nothing of the agent's work.
 * Without hooks, they are those that no task owns and that were saved while the agent waited.
 */
async function areUsersOwn(project: Project, { evidence, paths, meanwhile, theUsers }: Outdated) {
  const owned = evidence.run ? await project.engine.runs.ownedAmong(evidence.run, meanwhile) : [];
  return paths.every((path) =>
    theUsers.includes(path) || (meanwhile.includes(path) && !owned.includes(path))
  );
}
