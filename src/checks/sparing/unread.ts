import type { Project } from "../../core/project/project.ts";
import { isProse } from "../affected/engine/file_roles.ts";
import { selectTests } from "../affected/select.ts";
import type { ChangedFile } from "../base/base.ts";
import { readVersion } from "../base/file_version.ts";
import type { Outdated } from "../engine/reuse.ts";

const LINTER = /^(?:lint|types?|typecheck|format|fmt|vet|clippy|style)\b/;
/** What no program makes pages of. */
const NOTE = /^[^/]*$|^\.|(?:^|\/)(?:readme|notes?|todo|change(?:s|log))[^/]*(?:\/|$)/i;

/** Whether a check, by its name, judges each document by itself. A build does not. */
export function isLinter(name: string): boolean {
  return LINTER.test(name);
}

/** Files as changed in ways unknown, since evidence keeps only their hashes. */
export function changedSomehow({ root }: Project, paths: string[]): ChangedFile[] {
  return paths.map((path) => ({ path, after: readVersion(root, path), lost: true }));
}

/**
 * Lets passing results stand where all that has changed since is prose that does not bear on them,
 * such as a note. Says whether any does.
 */
export async function overlookUnread(project: Project, tree: string): Promise<boolean> {
  const { outdatedPasses, markUnread, excuse } = project.engine.checks;
  let isAnySpared = false;
  for (const pass of await outdatedPasses(tree)) {
    const { evidence, paths } = pass;
    if (!paths.every(isProse)) continue;
    if (await areUnread(project, pass)) await markUnread(evidence.id, paths);
    else if (isLinter(evidence.name) && await areUsersOwn(project, pass)) {
      await excuse(evidence, paths, tree);
    } else continue;
    isAnySpared = true;
  }
  return isAnySpared;
}

async function areUnread(project: Project, { evidence, paths }: Outdated): Promise<boolean> {
  const { name, definition: check, tests } = evidence;
  // A tool that is not known may read a folder of documents without being told its name.
  if (!tests?.counts && !isLinter(name) && !paths.every((path) => NOTE.test(path))) return false;
  const files = changedSomehow(project, paths);
  return (await selectTests(project, { name, check, files })).kind === "none";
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
