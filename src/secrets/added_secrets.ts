import { join } from "node:path";
import { uncommittedPaths } from "../core/project/listing.ts";
import type { Location } from "../core/project/location.ts";
import { secretFileKind } from "../lib/env_files.ts";
import { ifPresent, projectPath } from "../lib/files.ts";
import { git, tryGit } from "../lib/git.ts";
import { MAX_BLOB_BYTES, readBlobs } from "../lib/git_blobs.ts";
import { coveredBy } from "../lib/globs.ts";
import { decodeLossily } from "../lib/text/decode.ts";
import { nulSeparated } from "../lib/text/nul_separated.ts";
import { listed } from "../lib/text/phrases.ts";
import { findSecrets, type FoundSecret } from "./redaction/find_secrets.ts";
import { openVault, rememberedValues } from "./vault.ts";

/** A secret that a change adds. */
export interface AddedSecret extends FoundSecret {
  /** From the project's root, or from the top of the `worktree` if one was given. */
  path: string;
  /** The commit that has it, if the files no longer do. */
  commit?: string;
}

/** Which change to look at. */
export interface Change {
  /** The commit that it starts from. By default `HEAD`. */
  base?: string;
  /** The commit that it ends with. By default `HEAD` and what is uncommitted. */
  tip?: string;
  /** Only these uncommitted files. */
  files?: string[];
  /** The top of a worktree to look at all of, where that is not just the project's folder. */
  worktree?: string;
}

/** One version of a file. */
interface Version {
  path: string;
  blob: string;
  commit?: string;
}

const RAW = ["--raw", "-z", "-r", "--no-abbrev", "--no-renames", "--relative"];

/**
 * The known values and sure credentials that a change adds, in any of its commits. A line that the
 * base had is not added, even if its file moved. It runs nothing that the repository configures.
 */
export async function secretsAdded(project: Location, change: Change = {}): Promise<AddedSecret[]> {
  if (!project.git) return [];
  const { base = "HEAD", tip, worktree } = change;
  const root = worktree ?? project.root;
  const place = worktree ? { ...project, root, git: { ...project.git, top: root } } : project;
  const hasBase = (await tryGit(root, ["rev-parse", "--quiet", "--verify", base])).code === 0;
  const files = tip ? [] : change.files ?? await uncommittedPaths(place);
  const versions = hasBase && base !== (tip ?? "HEAD")
    ? await committedVersions(root, base, tip ?? "HEAD")
    : [];
  if (files.length + versions.length === 0) return [];

  const find = findSecrets(project);
  const scan = (path: string, bytes: Uint8Array, commit?: string) => {
    const text = decodeLossily(bytes);
    const found = find(path, text);
    const lines = found.length > 0 ? text.split("\n") : [];
    // Every private key has the same first line.
    const wording = (at: number) =>
      lines.slice(at, at + (lines[at]!.includes("-----BEGIN") ? 4 : 1)).map((one) => one.trim())
        .join();
    const inName = find(path, path).map((one) => ({ ...one, what: `${one.what}, in the name,` }));
    return [
      ...found.map((one) => ({ secret: { ...one, path, commit }, wording: wording(one.line - 1) })),
      ...inName.map((one) => ({ secret: { ...one, path, commit }, wording: path })),
    ];
  };
  const scanAll = async (all: Version[]) => {
    const found: ReturnType<typeof scan> = [];
    for await (const [at, bytes] of readBlobs(root, all.map(({ blob }) => blob))) {
      found.push(...scan(all[at]!.path, bytes, all[at]!.commit));
    }
    return found;
  };
  const found = [
    ...files.flatMap((path) => {
      const info = ifPresent(() => Deno.lstatSync(join(root, path)));
      // What git stores of a link is where it leads.
      if (info?.isSymlink) {
        return scan(path, new TextEncoder().encode(Deno.readLinkSync(join(root, path))));
      }
      return info?.isFile && info.size <= MAX_BLOB_BYTES
        ? scan(path, Deno.readFileSync(join(root, path)))
        : [];
    }),
    ...await scanAll(versions),
  ];
  if (found.length === 0) return [];

  const touched = new Set([...files, ...versions.map(({ path }) => path)]);
  const before = hasBase
    ? await scanAll((await versionsAt(root, base)).filter(({ path }) => touched.has(path)))
    : [];
  const old = new Set(before.map(({ wording }) => wording));
  // A branch must not excuse itself, while a crew's answers to what the user has committed since.
  const isFixture = await fixtureTest(project, worktree ? "HEAD" : base, root);
  const added = found.filter(({ secret, wording }) => !old.has(wording) && !isFixture(secret));
  return [...Map.groupBy(added, ({ secret, wording }) => `${secret.path}\0${wording}`).values()]
    .map(([first]) => first!.secret);
}

/** Where secrets are and what to do, without their values. */
export function describeSecrets(secrets: AddedSecret[]): string {
  const places = secrets.map(({ path, line, what, commit }) =>
    `${what} at ${path}:${line}${commit ? ` in commit ${commit.slice(0, 12)}` : ""}`
  );
  const excuse = secrets.some(({ key, path }) => !key || secretFileKind(path))
    ? '. If it is made up, the user lists its file under "secrets.fixtures" in .graphyloop/config.json and commits that first'
    : "";
  return `${
    listed(places, 10)
  }. Read it from the environment, and have git ignore env files${excuse}`;
}

/** What the tip has, then each version on the way there: history is published too. */
async function committedVersions(root: string, base: string, tip: string): Promise<Version[]> {
  const commits = await git(root, ["rev-list", `${base}..${tip}`, "--"]);
  const [net, steps] = await Promise.all([
    git(root, ["diff-tree", ...RAW, base, tip]),
    git(root, ["diff-tree", ...RAW, "--stdin"], { input: commits }),
  ]);
  const versions: Version[] = [];
  const fields = nulSeparated(net + steps).values();
  let commit: string | undefined;
  for (const field of fields) {
    const [, mode, , blob] = field.split(" ");
    if (!blob) commit = field;
    else {versions.push({
        path: fields.next().value!,
        blob: /^1[02]0/.test(mode!) ? blob : "",
        commit,
      });}
  }
  return [...Map.groupBy(versions, ({ path, blob }) => `${blob} ${path}`).values()].map(([first]) =>
    first!
  );
}

async function versionsAt(root: string, commit: string): Promise<Version[]> {
  return nulSeparated(await git(root, ["ls-tree", "-r", "-z", commit])).map((entry) => {
    const tab = entry.indexOf("\t");
    return { path: entry.slice(tab + 1), blob: entry.slice(0, tab).split(" ")[2]! };
  });
}

/** A fixture may hold shapes, and an env file its own values. Nothing excuses a value of the vault. */
async function fixtureTest(project: Location, commit: string, root: string) {
  // Hooks load this file too, and have no time for the config's schema.
  const { loadConfig, parseLayer, PROJECT_CONFIG } = await import("../core/config.ts");
  const { stdout } = await tryGit(project.root, [
    "cat-file",
    "blob",
    `${commit}:./${PROJECT_CONFIG}`,
  ]);
  const committed = Object(parseLayer(stdout || undefined, PROJECT_CONFIG).secrets).fixtures ?? [];
  const isListed = coveredBy([...loadConfig().secrets.fixtures, ...committed]);
  const stored = new Set(rememberedValues(openVault(project)?.contents).map(({ key }) => key));
  const top = root === project.root ? root : project.git!.top;
  return ({ path, key }: AddedSecret) =>
    isListed(projectPath(project.root, join(top, path)) ?? "") &&
    (!key || secretFileKind(path) !== undefined && !stored.has(key));
}
