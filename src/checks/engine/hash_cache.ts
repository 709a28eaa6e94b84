import { join } from "node:path";
import type { EngineContext } from "../../core/engine/context.ts";
import { readTextIfPresent } from "../../lib/files.ts";
import { sha256 } from "../../lib/hash.ts";
import { tryJson } from "../../lib/json.ts";
import { stampOf, UNSETTLED } from "../../lib/stamp.ts";

/** Evidence rests on these hashes, so a file is read again for longer than a clock needs. */
const SETTLE_MS = 2_500;

type Known = Map<string, [stamp: number, hash: string]>;

/** Remembers the hashes of one worktree's files while their metadata stays the same. */
export class HashCache {
  readonly #folder: string;
  readonly #path: string;
  #known: Known;
  #seen: Known = new Map();
  #learned = 0;

  constructor({ root, stateDir }: EngineContext) {
    this.#folder = hashCacheFolder(stateDir);
    this.#path = join(this.#folder, `${sha256(root).slice(0, 16)}.json`);
    // A torn write costs only hashing the files again.
    this.#known = new Map(tryJson(readTextIfPresent(this.#path)) as Known | undefined);
  }

  /** The file's hash. */
  hashOf(path: string, info: Deno.FileInfo, compute: () => string): string {
    const stamp = stampOf(info, SETTLE_MS);
    if (stamp === UNSETTLED) return compute();
    const known = this.#known.get(path);
    const hash = known?.[0] === stamp ? known[1] : compute();
    this.#seen.set(path, [stamp, hash]);
    if (known?.[0] !== stamp) this.#learned += info.size + 4096;
    return hash;
  }

  /** Ends a pass, and writes the cache once that is cheaper than hashing what it lacks. */
  save(): void {
    [this.#known, this.#seen] = [this.#seen, new Map()];
    if (this.#learned < 1_000_000 + this.#known.size * 200) return;
    this.#learned = 0;
    Deno.mkdirSync(this.#folder, { recursive: true });
    Deno.writeTextFileSync(this.#path, JSON.stringify([...this.#known]));
  }
}

/** Where hash caches are kept. All of it may be deleted at any time. */
export function hashCacheFolder(stateDir: string): string {
  return join(stateDir, "digests");
}
