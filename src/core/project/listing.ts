import { join } from "node:path";
import { statIfPresent } from "../../lib/files.ts";
import { git, tryGit } from "../../lib/git.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import type { GitListing } from "../engine/context.ts";
import type { Location } from "./location.ts";

/** Git's list of tracked and unignored files, each ended by a NUL. */
export function gitListing({ root }: Pick<Location, "root">): Promise<string> {
  return git(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
}

/** All that a snapshot needs from git. Outside git there is nothing. */
export async function listFiles(
  location: Pick<Location, "root" | "git">,
): Promise<GitListing | undefined> {
  if (!location.git) return undefined;
  const { root, git: { top } } = location;
  const [paths, withSubmodules, beyondRoot] = await Promise.all([
    gitListing(location),
    statIfPresent(join(top, ".gitmodules"))
      ? tryGit(root, ["ls-files", "-z", "--recurse-submodules"]).then(({ stdout }) => stdout)
      : "",
    root === top ? [] : (await import("./inputs/beyond_root.ts")).inputsBeyondRoot(root, top),
  ]);
  const odd = paths.includes("\ufffd") ? await oddlyNamed(root) : [];
  return { paths, oddlyNamed: odd, withSubmodules, beyondRoot };
}

/** Deno cannot open a file whose name is not UTF-8, so git hashes those, by their quoted names. */
async function oddlyNamed(root: string): Promise<GitListing["oddlyNamed"]> {
  const list = ["ls-files", "--cached", "--others", "--exclude-standard"];
  const [plain, quoted] = await Promise.all(
    [false, true].map(async (quote) =>
      (await git(root, ["-c", `core.quotePath=${quote}`, ...list])).split("\n")
    ),
  );
  const hash = ["hash-object", "--no-filters", "--stdin-paths"];
  const names = quoted!.filter((_, at) => plain![at]?.includes("\ufffd"));
  const entries: [string, string][] = [];
  for (const name of names) {
    entries.push([name, (await tryGit(root, hash, { input: name })).stdout]);
  }
  return entries;
}

/** Settings that turn off the filters through which git would pass a file to compare it. */
export async function withoutFilters(root: string): Promise<Record<string, string>> {
  const filters = await tryGit(root, ["config", "-z", "--name-only", "--get-regexp", "^filter\\."]);
  return Object.fromEntries(nulSeparated(filters.stdout).map((key) => [key, ""]));
}

/**
 * The files that differ from the last commit, untracked and deleted ones included, by path from
 * the project's root. Outside git there are none. It runs nothing that the repository configures.
 */
export async function uncommittedPaths(
  project: Location,
  env?: Record<string, string>,
): Promise<string[]> {
  if (!project.git) return [];
  const { root, git: { top } } = project;
  const config = await withoutFilters(root);
  const flags = ["--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=dirty"];
  const status = await git(root, ["status", ...flags, "--", "."], { config, env });
  const prefix = "XY ".length + root.length - top.length;
  const lines = nulSeparated(status);
  const pathOf = (line: string) => line.slice(prefix);
  // Without its filter, git takes any such file that it has to read for a changed one.
  const doubtful = Object.keys(config).length > 0
    ? lines.filter((line) => line.startsWith(" M")).map(pathOf)
    : [];
  const same = doubtful.length > 0 &&
    await (await import("./filtered_files.ts")).unchangedAmong(root, doubtful);
  return [...new Set(lines.map(pathOf))].filter((path) => !same || !same.has(path));
}
