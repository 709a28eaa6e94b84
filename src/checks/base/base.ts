import { join } from "node:path";
import { walk } from "../../code/engine/mod.ts";
import { uncommittedPaths } from "../../core/project/listing.ts";
import type { BareProject } from "../../core/project/project.ts";
import { secretFileKind } from "../../lib/env_files.ts";
import { ifPresent } from "../../lib/files.ts";
import { git, tryGit } from "../../lib/git.ts";
import { sha256 } from "../../lib/hash.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import { type FileVersion, hashOfVersion, readVersion } from "./file_version.ts";

/** Uncommitted files are kept up to these sizes. Of the rest, only a change can be told. */
const MAX_KEPT_FILE_BYTES = 2_000_000;
const MAX_KEPT_BYTES = 20_000_000;

/** A file that differed from the base's commit. One that did not exist has no `mark`. */
interface KeptFile {
  /** Its hash, or its size and time if it was not read. */
  mark?: string;
  /** Redacted, and so not always its very bytes. */
  text?: string;
  executable?: boolean;
}

/** The files that a change is compared with: a commit, and whatever differed from it. */
export interface Base {
  /** Absent outside git, and before the first commit. */
  commit?: string;
  kept: Record<string, KeptFile>;
  takenAt: number;
  /** The conversation that began on it, if one did. */
  conversation?: string;
}

/** A file that differs from the base. `undefined` stands for its absence. */
export interface ChangedFile {
  path: string;
  before?: FileVersion;
  after?: FileVersion;
  /** Whether it was there, but what it held was not kept. */
  lost?: boolean;
}

/** The commit that a name stands for, if any. */
export async function commitOf({ root }: BareProject, name: string): Promise<string | undefined> {
  const args = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{commit}`];
  return (await tryGit(root, args)).stdout.trim() || undefined;
}

/** A commit alone, as a base. */
export function baseAt(commit: string): Base {
  return { commit, kept: {}, takenAt: Date.now() };
}

/** The project's files as they are now, as a base. */
export async function takeBase(project: BareProject): Promise<Base> {
  const takenAt = Date.now();
  const [commit, paths] = project.git
    ? await Promise.all([commitOf(project, "HEAD"), uncommittedPaths(project)])
    : [undefined, walk(project.root)];
  let room = MAX_KEPT_BYTES;
  const keep = (path: string): KeptFile => {
    const info = ifPresent(() => Deno.lstatSync(join(project.root, path)));
    if (!info) return {};
    if (!info.isFile || info.size > Math.min(room, MAX_KEPT_FILE_BYTES)) {
      return { mark: stamp(info) };
    }
    room -= info.size + 1000;
    const version = readVersion(project.root, path);
    if (!version) return {};
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(version.bytes);
    const isKept = !/[\0\ufffd]/.test(text) && !secretFileKind(path);
    const { executable } = version;
    return {
      mark: sha256(version.bytes),
      text: isKept ? project.redact(text) : undefined,
      executable,
    };
  };
  // A file with a secret in its name is left out, and so counts as new.
  const named = paths.filter((path) => project.redact(path) === path);
  return { commit, kept: Object.fromEntries(named.map((path) => [path, keep(path)])), takenAt };
}

function stamp({ size, mtime }: Deno.FileInfo): string {
  return `${size} ${mtime?.getTime()}`;
}

/** The files that differ between a base and the project as it is now, with both versions. */
export async function changesSince(project: BareProject, base: Base): Promise<ChangedFile[]> {
  const { root } = project;
  const isAsKept = (path: string, { mark }: KeptFile) => {
    const info = ifPresent(() => Deno.lstatSync(join(root, path)));
    if (!info || !mark) return !info && !mark;
    return mark.includes(" ")
      ? mark === stamp(info)
      : mark === sha256(readVersion(root, path)?.bytes ?? "");
  };
  const paths = [
    ...new Set([...await pathsBeyond(project, base.commit), ...Object.keys(base.kept)]),
  ]
    .filter((path) => !Object.hasOwn(base.kept, path) || !isAsKept(path, base.kept[path]!)).sort();
  const committed = await versionsAt(
    project,
    base.commit,
    paths.filter((path) => !Object.hasOwn(base.kept, path)),
  );
  return paths.map((path): ChangedFile => {
    const after = readVersion(root, path);
    if (!Object.hasOwn(base.kept, path)) return { path, before: committed.get(path), after };
    const { mark, text, executable = false } = base.kept[path]!;
    if (text === undefined) return { path, after, lost: mark !== undefined };
    return { path, before: { bytes: new TextEncoder().encode(text), executable }, after };
  }).filter(({ before, after, lost }) => lost || hashOfVersion(before) !== hashOfVersion(after));
}

/** The files that may differ from a commit. */
async function pathsBeyond(project: BareProject, commit?: string): Promise<string[]> {
  if (!project.git) return walk(project.root);
  const [uncommitted, since] = await Promise.all([
    uncommittedPaths(project),
    tryGit(
      project.root,
      commit
        ? ["diff-tree", "-r", "-z", "--name-only", "--relative", commit, "HEAD"]
        : ["ls-files", "-z"],
    ),
  ]);
  return [...uncommitted, ...nulSeparated(since.stdout)];
}

/** Files of a commit as a checkout would write them, through an index of our own. */
export async function versionsAt(
  { root, git: repository }: BareProject,
  commit: string | undefined,
  paths: string[],
) {
  const versions = new Map<string, FileVersion | undefined>();
  if (!commit || paths.length === 0) return versions;
  const scratch = Deno.makeTempDirSync({ prefix: "graphyloop-base-" });
  try {
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    const config = {
      "core.splitIndex": "false",
      "core.sparseCheckout": "false",
      "core.hooksPath": scratch,
    };
    await git(root, ["read-tree", commit], { env, config });
    // It fails for the paths that the commit lacks, and still writes the others.
    await tryGit(
      root,
      ["checkout-index", "--quiet", `--prefix=${scratch}/files/`, "-z", "--stdin"],
      {
        env,
        config,
        input: paths.map((path) => `${path}\0`).join(""),
      },
    );
    const folder = join(scratch, "files", root.slice(repository!.top.length));
    for (const path of paths) versions.set(path, readVersion(folder, path));
    return versions;
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}
