import { join } from "node:path";
import { walk } from "../../code/engine/mod.ts";
import type { EngineContext } from "../../core/engine/context.ts";
import { ifPresent, statIfPresent } from "../../lib/files.ts";
import { newSha256, sha256 } from "../../lib/hash.ts";
import { nulSeparated } from "../../lib/text/nul_separated.ts";
import { DigestCache } from "./digest_cache.ts";
import { type Entry, saveTree } from "./trees.ts";

let cache: DigestCache | undefined;
let cachedRoot: string | undefined;
const buffer = new Uint8Array(1 << 20);

/**
 * Hashes the project's tracked and unignored files as they are now, and stores the result as a
 * tree. The host has git list them; outside git they are walked.
 */
export async function snapshotTree(context: EngineContext): Promise<string> {
  const listing = await context.host.listFiles();
  const paths = listing ? nulSeparated(listing.paths) : walk(context.root);
  const { entries, folders } = digestAll(context, paths);
  // Git names a submodule or a nested repository without its files.
  const nested = folders.flatMap((folder) => walk(context.root, folder));
  const tree = saveTree(context.store, [
    ...listing?.oddlyNamed ?? [],
    ...entries,
    ...digestAll(context, nested).entries,
  ]);
  cache!.save();
  return tree;
}

function digestAll(context: EngineContext, paths: string[]) {
  if (cachedRoot !== context.root) [cache, cachedRoot] = [new DigestCache(context), context.root];
  const entries: Entry[] = [];
  const folders: string[] = [];
  for (const path of new Set(paths)) {
    const absolute = join(context.root, path);
    const digest = ifPresent(() => {
      const info = Deno.lstatSync(absolute);
      if (info.isDirectory && path.endsWith("/")) folders.push(path.slice(0, -1));
      else if (info.isDirectory && statIfPresent(join(absolute, ".git"))) folders.push(path);
      if (info.isSymlink) return sha256(`link to ${Deno.readLinkSync(absolute)}`);
      return info.isFile ? cache!.digest(path, info, () => digestOf(absolute, info)) : undefined;
    });
    if (digest) entries.push([path, digest]);
  }
  return { entries, folders };
}

function digestOf(path: string, { mode, size, mtime }: Deno.FileInfo): string {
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
