import type { Project } from "../core/project/project.ts";
import type { VerifyPlan } from "../runs/engine/mod.ts";
import { isProse } from "./affected/engine/file_roles.ts";
import { changesSince } from "./base/base.ts";
import { hashOfVersion } from "./base/file_version.ts";
import { baseFor } from "./base/kept_bases.ts";
import { isLinter } from "./sparing/unread.ts";

/** What the user has edited beside the agent, of which the failure of these checks may well come. */
export async function usersEditsOf(
  project: Project,
  { startTree, run }: VerifyPlan,
  failed: string[],
): Promise<string[]> {
  const base = await baseFor(project, startTree);
  // A bare commit does not say when the work began.
  if (!base || !(startTree || base.conversation)) return [];
  const changes = (await changesSince(project, base)).filter(({ path }) =>
    !isProse(path) || failed.some(isLinter)
  )
    .map(({ path, before, after }) => (
      { path, before: hashOfVersion(before), after: hashOfVersion(after) }
    ));
  return await project.engine.checks.usersEditsAmong(changes, base.takenAt, run);
}
