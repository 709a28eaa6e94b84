import { join } from "node:path";
import { walk } from "../../code/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import { ifPresent, statIfPresent } from "../../lib/files.ts";
import { newSha256, sha256 } from "../../lib/hash.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import { HashCache } from "./hash_cache.ts";
import { type Entry, saveTree } from "./trees.ts";

let cache: HashCache | undefined;
let cachedRoot: string | undefined;
const buffer = new Uint8Array(1 << 20);

/**
 * Hashes the project's tracked and unignored files as they are now, and stores the result as a
 * tree. The host has git list them; outside git they are walked.
 */
export async function snapshotTree(context: EngineContext): Promise<string> {
  const listing = await context.host.listFiles();
  const paths = listing ? nulSeparated(listing.paths) : walk(context.root);
  const { entries, folders } = hashAll(context, paths);
  // Git names a submodule or a nested repository without its files.
  const nested = folders.flatMap((folder) => walk(context.root, folder));
  const tree = saveTree(context.store, [
    ...listing?.oddlyNamed ?? [],
    ...entries,
    ...hashAll(context, nested).entries,
  ]);
  cache!.save();
  return tree;
}

function hashAll(context: EngineContext, paths: string[]) {
  if (cachedRoot !== context.root) [cache, cachedRoot] = [new HashCache(context), context.root];
  const entries: Entry[] = [];
  const folders: string[] = [];
  for (const path of new Set(paths)) {
    const absolute = join(context.root, path);
    const hash = ifPresent(() => {
      const info = Deno.lstatSync(absolute);
      if (info.isDirectory && path.endsWith("/")) folders.push(path.slice(0, -1));
      else if (info.isDirectory && statIfPresent(join(absolute, ".git"))) folders.push(path);
      if (info.isSymlink) return sha256(`link to ${Deno.readLinkSync(absolute)}`);
      return info.isFile ? cache!.hashOf(path, info, () => hashOf(absolute, info)) : undefined;
    });
    if (hash) entries.push([path, hash]);
  }
  return { entries, folders };
}

function hashOf(path: string, { mode, size, mtime }: Deno.FileInfo): string {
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
