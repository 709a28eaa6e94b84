import { join } from "node:path";
import { walk } from "../../code/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import {
  type EntryCounter,
  findInputs,
  type Input,
} from "../../core/project/inputs/find_inputs.ts";
import { ifPresent, ifReadable, statIfPresent } from "../../lib/files.ts";
import { newSha256, sha256 } from "../../lib/hash.ts";
import { ABSENT, momentaryStampOf, stampOf } from "../../lib/stamp.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import { HashCache, SETTLE_MS, type Stamped } from "./hash_cache.ts";
import { readPart } from "./stored_parts.ts";
import {
  bucketOf,
  type Entry,
  hashOfParts,
  type Part,
  partHashes,
  partOf,
  PARTS,
  saveTree,
  splitIntoParts,
} from "./trees.ts";

/** In the cache, these come after the parts of the tree. */
const [INPUTS_GROUP, FOLDERS_GROUP] = [PARTS, PARTS + 1];

/** A worktree at one moment. */
export interface Snapshot {
  root: string;
  tree: string;
  parts: Part[];
  /** The momentary stamp of each listed file. */
  stamps: Map<string, number>;
  /** What checks may read besides the tree, and the hash under which that is stored. */
  inputs: Input[];
  inputsTree: string;
}

let cache: HashCache | undefined;
let latest: Snapshot | undefined;
const buffer = new Uint8Array(1 << 20);

/** Stores the project's tracked and unignored files, as they are now, as a tree. */
export async function snapshotTree(context: EngineContext): Promise<string> {
  return (await takeSnapshot(context)).tree;
}

/** This engine's last snapshot, if it was of this tree. */
export function lastSnapshotOf({ root }: EngineContext, tree?: string): Snapshot | undefined {
  return latest?.root === root && latest.tree === tree ? latest : undefined;
}

/**
 * Hashes and stores the tree and the inputs, by which evidence is judged from then on. The host has
 * git list the files; outside git they are walked.
 */
export async function takeSnapshot(context: EngineContext): Promise<Snapshot> {
  const { root, stateDir, store, host } = context;
  const asked = host.listFiles();
  if (cache?.context.root !== root) cache = new HashCache({ root, stateDir });
  const hashes = cache;
  const listing = await asked;
  const hashOf = (path: string) => ifPresent(() => hashFile(join(root, path), hashes));

  const { buckets, stamps, links } = stampAll(
    root,
    listing ? nulSeparated(listing.paths) : walk(root),
  );
  const parts = buckets.map((files, at) => hashes.partOf(at, files, hashOf));
  for (const entry of listing?.oddlyNamed ?? []) {
    const at = bucketOf(entry[0]);
    parts[at] = partOf([...parts[at]!.entries(), entry]);
  }

  const hidden = nulSeparated(listing?.withSubmodules ?? "").filter((path) => !stamps.has(path));
  const inputs = withTracked(
    root,
    findInputs(root, stamps, links, entryCounter(root, hashes)),
    hidden,
  );
  const hashed = withHashes(inputs, (files) => hashes.partOf(INPUTS_GROUP, files, hashOf));
  const all = [...hashed, ...listing?.beyondRoot ?? []];
  const tree = await saveTree(context, "files", parts);
  const entries = all.map(({ path, kind, mark }): Entry => [path, `${kind} ${mark}`]);
  const inputsTree = await saveTree(context, "inputs", splitIntoParts(entries));
  if (
    !store.get("SELECT 1 FROM worktree_inputs WHERE worktree = ? AND inputs = ?", root, inputsTree)
  ) {
    store.derive(() =>
      store.run("INSERT OR REPLACE INTO worktree_inputs VALUES (?, ?)", root, inputsTree)
    );
  }
  hashes.save();
  return latest = { root, tree, parts, stamps, inputs: all, inputsTree };
}

/** The hash that a stored tree would have with some files replaced or, without a digest, removed. */
export function hashOfTreeWith(
  context: EngineContext,
  tree: string,
  files: { path: string; digest?: string }[],
): string {
  const hashes = partHashes(context.store, tree);
  // The snapshot has the names that were redacted in the store.
  const live = lastSnapshotOf(context, tree)?.parts;
  for (const [at, replaced] of Map.groupBy(files, ({ path }) => bucketOf(path))) {
    const entries = live ? new Map(live[at]!.entries()) : readPart(context.store, hashes[at]!);
    for (const { path, digest } of replaced) {
      if (digest === undefined) entries.delete(path);
      else entries.set(path, digest);
    }
    hashes[at] = partOf([...entries]).hash;
  }
  return hashOfParts(hashes);
}

/** Whether a file is now as a stored tree has it. */
export function isAsInTree({ root, store }: EngineContext, tree: string, path: string): boolean {
  const stored = readPart(store, partHashes(store, tree)[bucketOf(path)]!).get(path);
  return stored === ifPresent(() => hashFile(join(root, path)));
}

function stampAll(root: string, listed: string[]) {
  const buckets = Array.from({ length: PARTS }, (): Stamped => ({ paths: [], stamps: [] }));
  const stamps = new Map<string, number>();
  const links: string[] = [];
  const add = (path: string) => {
    if (stamps.has(path)) return;
    const info = ifPresent(() => Deno.lstatSync(`${root}/${path}`));
    if (!info) return void stamps.set(path, ABSENT);
    // Git names a submodule or a nested repository without its files.
    if (info.isDirectory && (path.endsWith("/") || statIfPresent(join(root, path, ".git")))) {
      walk(root, path.replace(/\/$/, "")).forEach(add);
    }
    if (!info.isFile && !info.isSymlink) return;
    if (info.isSymlink) links.push(path);
    const stamp = stampOf(info, SETTLE_MS);
    stamps.set(path, stamp || momentaryStampOf(info));
    const bucket = buckets[bucketOf(path)]!;
    bucket.paths.push(path);
    bucket.stamps.push(stamp);
  };
  listed.forEach(add);
  return { buckets, stamps, links };
}

/** Adds files that a submodule tracks against its own ignore rules, whatever their names suggest. */
function withTracked(root: string, inputs: Input[], paths: string[]): Input[] {
  const tracked = new Set(paths);
  const files = paths.flatMap((path): Input[] => {
    const info = ifReadable(() => Deno.lstatSync(join(root, path)));
    if (!info || info.isDirectory) return [];
    const stamp = String(momentaryStampOf(info));
    return [{ path, kind: "setting", mark: stamp, stamp, info }];
  });
  return [...inputs.filter(({ path }) => !tracked.has(path)), ...files];
}

/** Spares reading again the many folders in which nothing is ignored. */
function entryCounter(root: string, cache: HashCache): EntryCounter {
  const countOf = (folder: string) =>
    ifReadable(() => String([...Deno.readDirSync(join(root, folder))].length));
  return (folders) => {
    const stamps = Array.from(folders.values(), (info) => stampOf(info, SETTLE_MS));
    const counts = cache.partOf(FOLDERS_GROUP, { paths: [...folders.keys()], stamps }, countOf);
    return new Map(counts.entries().map(([folder, count]) => [folder, Number(count)]));
  };
}

/** Marks small inputs by their bytes, so that writing the same ones again voids nothing. */
function withHashes(inputs: Input[], hashAll: (files: Stamped) => Part): Input[] {
  const small = inputs.filter(({ info }) => info);
  const stamps = small.map(({ info }) => stampOf(info!, SETTLE_MS));
  const hashes = new Map(hashAll({ paths: small.map(({ path }) => path), stamps }).entries());
  return inputs.map(({ info: _, ...input }) => ({
    ...input,
    mark: hashes.get(input.path) ?? input.mark,
  }));
}

function hashFile(path: string, cache?: HashCache): string | undefined {
  const { isFile, isSymlink, mode, size, mtime } = Deno.lstatSync(path);
  if (isSymlink) return sha256(`link to ${Deno.readLinkSync(path)}`);
  if (!isFile) return undefined;
  cache?.noteRead(size);
  const hash = newSha256();
  try {
    using file = Deno.openSync(path);
    for (let read = file.readSync(buffer); read; read = file.readSync(buffer)) {
      hash.update(buffer.subarray(0, read));
    }
  } catch (error) {
    // Such as a container's output, owned by root: its size and time stand in for its bytes.
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    hash.update(`unreadable ${size} ${mtime?.getTime()}`);
  }
  return hash.digest("hex") + ((mode ?? 0) & 0o100 ? "x" : "");
}
