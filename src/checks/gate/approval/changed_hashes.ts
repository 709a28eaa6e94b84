import { join } from "node:path";
import type { BareProject } from "../../../core/project/project.ts";
import { statIfPresent } from "../../../lib/files.ts";
import { git } from "../../../lib/git.ts";
import { baseAt, changesSince, commitOf } from "../../base/base.ts";
import { hashOfVersion } from "../../base/file_version.ts";
import type { Change } from "../../engine/trees.ts";

const RAW_CHANGE = /:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g;
const SUBMODULE_MODE = "160000";

/** The files that differ between a commit and the tree, hashed as a run's trees hash them. */
export async function changedHashes(project: BareProject, commit?: string): Promise<Change[]> {
  const files = await changesSince(project, commit ? baseAt(commit) : { kept: {}, takenAt: 0 });
  const changes: Change[] = files.map(({ path, before, after }) => (
    { path, before: hashOfVersion(before), after: hashOfVersion(after) }
  ));
  if (!commit) return changes;
  const args = ["diff-tree", "-r", "-z", "--relative", "--ignore-submodules=none", commit, "HEAD"];
  const raw = await git(project.root, args);
  for (const [, oldMode, newMode, from, to, path] of raw.matchAll(RAW_CHANGE)) {
    if (newMode !== SUBMODULE_MODE) continue;
    const before = oldMode === SUBMODULE_MODE ? from : undefined;
    changes.push(...await insideSubmodule(project, { path: path!, before, after: to }));
  }
  return changes;
}

/** A run sees a submodule as its files. One whose files cannot be compared stays one change. */
async function insideSubmodule(project: BareProject, moved: Change): Promise<Change[]> {
  const root = join(project.root, moved.path);
  const inner = { ...project, root, git: { ...project.git!, top: root } };
  const isComparable = statIfPresent(join(root, ".git")) &&
    await commitOf(inner, "HEAD") === moved.after &&
    (!moved.before || await commitOf(inner, moved.before));
  if (!isComparable) return [moved];
  return (await changedHashes(inner, moved.before))
    .map((change) => ({ ...change, path: `${moved.path}/${change.path}` }));
}
