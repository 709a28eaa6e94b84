import { join } from "node:path";
import type { Project } from "../../../core/project/project.ts";
import { git, tryGit } from "../../../lib/git.ts";
import type { ApprovedChanges } from "../../../team/mod.ts";
import { versionsAt } from "../../base/base.ts";
import { type FileVersion, hashOfVersion } from "../../base/file_version.ts";
import type { Change } from "../../engine/trees.ts";

/** A state of a file that is as good as approved, on top of the base's state `onBase`. */
interface Merged {
  onBase?: string;
  hash?: string;
  runs: string[];
}

/**
 * The runs that account for files which both sides of a merge changed. No run made the merged text,
 * so it counts if each side was approved or the base's own, and it is just what git makes of them.
 */
export async function routesThroughMerges(
  project: Project,
  base: string,
  files: Change[],
  approved: ApprovedChanges,
): Promise<Map<string, string[]>> {
  if (files.length === 0) return new Map();
  const { root } = project;
  const paths = files.map(({ path }) => path);
  const merged = new Map(paths.map((path): [string, Merged[]] => [path, []]));
  const routeTo = (path: string, onBase?: string, hash?: string) =>
    [{ onBase, hash: onBase, runs: [] }, ...merged.get(path)!].values()
      .filter((start) => start.onBase === onBase).flatMap((start) => {
        const route = approved.route(path, start.hash, hash);
        return route ? [[...start.runs, ...route]] : [];
      }).next().value;

  const read = new Map<string, ReturnType<typeof versionsAt>>();
  const filesAt = (commit: string) =>
    read.getOrInsertComputed(commit, () => versionsAt(project, commit, paths));
  const forkOf = async (one: string, other: string) =>
    (await tryGit(root, ["merge-base", one, other])).stdout.trim();
  const side = async (commit: string) => ({
    now: await filesAt(commit),
    onBase: await filesAt(await forkOf(commit, base)),
  });

  const order = ["--min-parents=2", "--max-parents=2", "--topo-order", "--reverse", "--parents"];
  const merges = await git(root, ["rev-list", ...order, `${base}..HEAD`, "--"]);
  for (const [, merge, ours, theirs] of merges.matchAll(/^(\w+) (\w+) (\w+)$/gm)) {
    const result = await side(merge!);
    const sides = await Promise.all([ours!, await forkOf(ours!, theirs!), theirs!].map(side));
    for (const path of paths) {
      const routes = sides.map(({ now, onBase }) =>
        routeTo(path, hashOfVersion(onBase.get(path)), hashOfVersion(now.get(path)))
      );
      if (!routes.every((route) => route !== undefined)) continue;
      const hash = hashOfVersion(await cleanMerge(sides.map(({ now }) => now.get(path))));
      if (hash === undefined || hash !== hashOfVersion(result.now.get(path))) continue;
      const onBase = hashOfVersion(result.onBase.get(path));
      merged.get(path)!.push({ onBase, hash, runs: routes.flat() });
    }
  }
  return new Map(files.flatMap(({ path, before, after }) => {
    const runs = routeTo(path, before, after);
    return runs ? [[path, runs]] : [];
  }));
}

/** What git makes of ours, their common ancestor and theirs, unless they conflict. */
async function cleanMerge(versions: (FileVersion | undefined)[]): Promise<FileVersion | undefined> {
  const [ours, ancestor, theirs] = versions;
  if (!ours || !ancestor || !theirs || versions.some((version) => version!.isLink)) {
    return undefined;
  }
  const folder = Deno.makeTempDirSync({ prefix: "graphyloop-merge-" });
  try {
    const names = ["ours", "ancestor", "theirs"];
    names.forEach((name, at) => Deno.writeFileSync(join(folder, name), versions[at]!.bytes));
    if ((await tryGit(folder, ["merge-file", "--quiet", ...names])).code !== 0) return undefined;
    const { executable } = ours.executable === ancestor.executable ? theirs : ours;
    return { bytes: Deno.readFileSync(join(folder, "ours")), executable };
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}
