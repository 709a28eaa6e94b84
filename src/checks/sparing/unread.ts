import type { Project } from "../../core/project/project.ts";
import { isProse } from "../affected/engine/file_roles.ts";
import { selectTests } from "../affected/select.ts";
import type { ChangedFile } from "../base/base.ts";
import { readVersion } from "../base/file_version.ts";

/** Files as changed in ways unknown, since evidence keeps only their hashes. */
export function changedSomehow({ root }: Project, paths: string[]): ChangedFile[] {
  return paths.map((path) => ({ path, after: readVersion(root, path), lost: true }));
}

/**
 * Lets passing results stand where all that has changed since is prose that their checks do not
 * read, such as a note. Says whether any does.
 */
export async function overlookUnread(project: Project, tree: string): Promise<boolean> {
  const { outdatedPasses, markUnread } = project.engine.checks;
  let isAnySpared = false;
  for (const { evidence: { id, name, definition }, paths } of await outdatedPasses(tree)) {
    if (!paths.every(isProse)) continue;
    const files = changedSomehow(project, paths);
    if ((await selectTests(project, { name, check: definition, files })).kind !== "none") continue;
    await markUnread(id, paths);
    isAnySpared = true;
  }
  return isAnySpared;
}
