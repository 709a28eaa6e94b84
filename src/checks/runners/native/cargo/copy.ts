import { cp } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { readTextIfPresent, realPathWithin, statIfPresent } from "../../../../lib/files.ts";
import type { RunnerJob } from "../../runner.ts";
import { entriesOf, inProject, manifests } from "../layout.ts";
import type { Workspace } from "./selection.ts";

const TARGET_VARIABLES = ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"];
/** Years of builds pile up in a target folder. The newest come first. */
const MOST_BORROWED_BYTES = 2 * 1024 ** 3;

/**
 * Makes a copy build in a folder of its own: Cargo would take the original's build for the copy's,
 * and the other way round. Returns where the environment had the original build.
 */
export function keepBuildInCopy(job: RunnerJob): string | undefined {
  const { env, root } = job;
  const given = TARGET_VARIABLES.map((name) => env[name]).find(Boolean);
  const above = (folder: string): string[] =>
    folder === dirname(folder) ? [] : [dirname(folder), ...above(dirname(folder))];
  const folders = new Set(
    manifests(job, /^Cargo\.toml$/).flatMap((path) => above(join(root, path))),
  );
  const configs = [
    env.CARGO_HOME ?? join(env.HOME ?? env.USERPROFILE ?? root, ".cargo"),
    ...[...folders].map((folder) => join(folder, ".cargo")),
  ].flatMap((folder) =>
    ["config.toml", "config"].map((name) => readTextIfPresent(join(folder, name)))
  )
    .join("\n");
  const isLinkedOut = statIfPresent(join(root, "target")) &&
    !realPathWithin(Deno.realPathSync(root), "target");
  const own = join(root, isLinkedOut ? "target-copy" : "target");
  if (given || isLinkedOut || configs.includes("target-dir")) env.CARGO_TARGET_DIR = own;
  if (env.CARGO_BUILD_BUILD_DIR || configs.includes("build-dir")) env.CARGO_BUILD_BUILD_DIR = own;
  return given ?? /\btarget-dir\s*=\s*["'](.+?)["']/.exec(configs)?.[1];
}

/** Starts a copy's first build with the original's compiled dependencies, and none of its own. */
export async function borrowDependencies(job: RunnerJob, workspace: Workspace, given = "target") {
  const folder = inProject(job, workspace.workspace_root);
  if (!folder || !inProject(job, workspace.target_directory)) return;
  const locked = (readTextIfPresent(join(workspace.workspace_root, "Cargo.lock")) ?? "")
    .split("[[package]]");
  const nameOf = (entry: string) => /^name = "(.+)"/m.exec(entry)?.[1];
  const foreign = new Set(locked.map(nameOf));
  for (const entry of locked) if (!/^source = /m.test(entry)) foreign.delete(nameOf(entry));

  for (const profile of ["debug", "release"]) {
    const from = resolve(job.original!, folder, given, profile);
    const to = join(workspace.target_directory, profile);
    if (statIfPresent(to)) continue;
    const hashOf = (name: string) => /-([0-9a-f]{16})(\.|$)/.exec(name)?.[1];
    const built = Map.groupBy(entriesOf(from, "deps").map(({ name }) => name), hashOf);
    const stat = (...path: string[]) => statIfPresent(join(from, ...path));
    const units = entriesOf(from, ".fingerprint").filter(({ name }) =>
      foreign.has(name.slice(0, -17))
    )
      .map(({ name }) => ({ name, time: Number(stat(".fingerprint", name)?.mtime) }))
      .sort((a, b) => b.time - a.time);
    let bytes = 0;
    for (const { name } of units) {
      if (bytes > MOST_BORROWED_BYTES) break;
      const files = (built.get(hashOf(name)) ?? []).map((file) => join("deps", file));
      // The fingerprint is last, so that a unit that was half copied is built anew.
      for (const path of [...files, join("build", name), join(".fingerprint", name)]) {
        const info = stat(path);
        if (!info) continue;
        bytes += info.size;
        await cp(join(from, path), join(to, path), { recursive: true, preserveTimestamps: true });
      }
    }
  }
}
