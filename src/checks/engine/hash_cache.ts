import { join } from "node:path";
import type { EngineContext } from "../../core/engine/context.ts";
import { ifPresent, keepNewest, readTextIfPresent, removeIfPresent } from "../../lib/files.ts";
import { newSha256, sha256 } from "../../lib/hash.ts";
import { UNSETTLED } from "../../lib/stamp.ts";
import { decodeLossily } from "../../lib/text/decode.ts";
import { type Entry, type Part, partOf } from "./trees.ts";

/** Evidence rests on these hashes, so a file is read again for longer than a clock needs. */
export const SETTLE_MS = 2_500;
/** Worktrees come and go unannounced. */
const CACHES_KEPT = 12;

/** Files with their stamps, in the same order. */
export interface Stamped {
  paths: string[];
  stamps: number[];
}

/**
 * Remembers the hashes of one worktree's files while their stamps stay the same. It holds no names.
 * A line is one group of files: a hash of all their stamps, the hash of their part, and then each
 * file's key and hash, which are not looked at while the first still fits.
 */
export class HashCache {
  readonly #folder: string;
  readonly #name: string;
  readonly #lines: string[];
  #learned = 0;

  constructor(readonly context: Pick<EngineContext, "root" | "stateDir">) {
    this.#folder = hashCacheFolder(context.stateDir);
    this.#name = join(this.#folder, sha256(context.root).slice(0, 16));
    // A line without its end was cut short.
    this.#lines = readTextIfPresent(`${this.#name}.txt`, decodeLossily)?.split("\n").slice(0, -1) ??
      [];
  }

  /** The files of group number `group` as a part. A file that `hashOf` misses is left out. */
  partOf(group: number, files: Stamped, hashOf: (path: string) => string | undefined): Part {
    const { paths, stamps } = files;
    const line = this.#lines[group] ?? "";
    const allStamps = newSha256().update(paths.join("\0"))
      .update(new Uint8Array(Float64Array.from(stamps).buffer)).digest("hex");
    if (line.startsWith(allStamps)) {
      const entries = () =>
        line.split(" ").slice(2).map((file, at): Entry => [paths[at]!, file.split(":")[1]!]);
      return { hash: line.split(" ", 2)[1]!, entries };
    }
    const known = new Map(line.split(" ").slice(2).map((file) => file.split(":") as Entry));
    const entries: Entry[] = [];
    const kept: string[] = [];
    for (const [at, path] of paths.entries()) {
      const key = keyOf(path, stamps[at]!);
      const hash = known.get(key) ?? hashOf(path);
      if (hash === undefined) continue;
      entries.push([path, hash]);
      if (stamps[at] !== UNSETTLED) kept.push(`${key}:${hash}`);
    }
    const part = partOf(entries);
    this.#lines[group] = [kept.length === paths.length ? allStamps : "-", part.hash, ...kept].join(
      " ",
    );
    this.#learned += paths.length * 100;
    return part;
  }

  /** Notes that a file had to be read. */
  noteRead(bytes: number): void {
    this.#learned += bytes + 4096;
  }

  /** Writes the cache, once that is cheaper than working out again what it lacks. */
  save(): void {
    const bytes = this.#lines.reduce((sum, { length }) => sum + length, 0);
    if (this.#learned < 1_000_000 + bytes / 4) return;
    this.#learned = 0;
    Deno.mkdirSync(this.#folder, { recursive: true });
    const draft = `${this.#name}.${crypto.randomUUID()}`;
    // A prune may take the folder away meanwhile.
    ifPresent(() => {
      Deno.writeTextFileSync(draft, `${this.#lines.join("\n")}\n`);
      Deno.renameSync(draft, `${this.#name}.txt`);
    });
    // Version 1.0 kept the names of files here.
    removeIfPresent(`${this.#name}.json`);
    keepNewest(this.#folder, CACHES_KEPT);
  }
}

/** Where hash caches are kept. All of it may be deleted at any time. */
export function hashCacheFolder(stateDir: string): string {
  return join(stateDir, "digests");
}

function keyOf(path: string, stamp: number): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < path.length; at++) hash = Math.imul(hash ^ path.charCodeAt(at), 0x01000193);
  return `${stamp}.${hash >>> 0}`;
}
