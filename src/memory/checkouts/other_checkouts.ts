import { join, relative } from "node:path";
import { ifReadable } from "../../lib/files.ts";
import { tryGit } from "../../lib/git.ts";
import { entryAt, MAX_SOURCE_BYTES } from "../engine/citations/cited_file.ts";

const MOST_PAST_VERSIONS = 50;
/** A partial clone would otherwise fetch what it lacks, with a program that its config names. */
const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_LITERAL_PATHSPECS: "1" };

/** The versions of a project's files that are not in this worktree. */
export class OtherCheckouts {
  private constructor(
    private readonly root: string,
    private readonly commits: string[],
    private readonly folders: string[],
  ) {}

  /** Finds the other branches, the stashes and the other worktrees. */
  static async of(root: string, top: string): Promise<OtherCheckouts> {
    const format = "--format=%(objectname) %(refname) %(symref) %(upstream) %(HEAD)";
    const [refs, stashes, worktrees] = await Promise.all([
      linesOf(root, ["for-each-ref", format, "refs/heads", "refs/remotes"]),
      linesOf(root, ["rev-list", "--walk-reflogs", "refs/stash", "--"]),
      linesOf(root, ["worktree", "list", "--porcelain"]),
    ]);
    const branches = refs.map((line) => line.split(" "));
    const [, own = "", , upstream = ""] = branches.find((fields) => fields[4] === "*") ?? [];
    // What this branch last pushed is its own past, but a branch may track another.
    const pushed = upstream.endsWith(own.slice("refs/heads".length)) ? upstream : "";
    const commits = [
      ...branches.filter(([, name, target]) => !target && name !== own && name !== pushed)
        .map(([commit]) => commit!),
      // A stash's third parent has its untracked files.
      ...stashes.flatMap((stash) => [stash, `${stash}^3`]),
    ];
    const folders = worktrees.flatMap((line) => /^worktree (.+)/.exec(line)?.[1] ?? [])
      .flatMap((path) =>
        ifReadable(() => Deno.realPathSync(join(path, relative(top, root)))) ?? []
      );
    return new OtherCheckouts(root, [...new Set(commits)], folders.filter((at) => at !== root));
  }

  /** What is at a path in each of them. A folder, or a file too large to cite, is empty. */
  async *versions(path: string): AsyncGenerator<Uint8Array> {
    for (const folder of this.folders) {
      const entry = entryAt(folder, path);
      if (!entry) continue;
      const isCitable = entry.isFile && entry.size <= MAX_SOURCE_BYTES;
      yield isCitable && ifReadable(() => Deno.readFileSync(entry.real)) || new Uint8Array();
    }
    if (this.commits.length === 0) return;
    yield* this.#read(this.commits, path);
    // Another branch may have renamed it, and then has it only in its own commits.
    const range = ["--ignore-missing", "--stdin", `--max-count=${MOST_PAST_VERSIONS}`];
    const input = [...this.commits, "^HEAD", "--", path].join("\n");
    yield* this.#read(await linesOf(this.root, ["rev-list", ...range], input), path);
  }

  /** What has been at a path on the way to this worktree's commit, the latest first. */
  async *pastVersions(path: string): AsyncGenerator<Uint8Array> {
    const args = ["rev-list", `--max-count=${MOST_PAST_VERSIONS}`, "HEAD", "--", path];
    yield* this.#read(await linesOf(this.root, args), path);
  }

  async *#read(commits: string[], path: string): AsyncGenerator<Uint8Array> {
    if (commits.length === 0 || path.includes("\n")) return;
    const names = commits.map((commit) => `${commit}:./${path}`).join("\n");
    for (const line of new Set(await linesOf(this.root, ["cat-file", "--batch-check"], names))) {
      const [, object, type, size] = /^(\w+) (blob|tree) (\d+)$/.exec(line) ?? [];
      if (!object) continue;
      const isCitable = type === "blob" && Number(size) <= MAX_SOURCE_BYTES;
      const blob = isCitable && await tryGit(this.root, ["cat-file", "blob", object]);
      yield new TextEncoder().encode(blob ? blob.stdout : "");
    }
  }
}

async function linesOf(root: string, args: string[], input?: string): Promise<string[]> {
  const { stdout } = await tryGit(root, args, { input: input && `${input}\n`, env: OFFLINE });
  return stdout.split("\n").filter(Boolean);
}
