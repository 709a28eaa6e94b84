import { join } from "node:path";
import type { EngineContext } from "../../core/engine/context.ts";
import { readTextIfPresent } from "../../lib/files.ts";
import { sha256 } from "../../lib/hash.ts";

/** A file changed this recently could change again within its timestamp's resolution. */
const SETTLE_MS = 2_500;

type Known = Map<string, [stamp: string, digest: string]>;

/** Remembers the digests of one worktree's files while their metadata stays the same. */
export class DigestCache {
  readonly #folder: string;
  readonly #path: string;
  #known: Known;
  #seen: Known = new Map();
  #learned = 0;

  constructor({ root, stateDir }: EngineContext) {
    this.#folder = digestFolder(stateDir);
    this.#path = join(this.#folder, `${sha256(root).slice(0, 16)}.json`);
    try {
      this.#known = new Map(JSON.parse(readTextIfPresent(this.#path) ?? "[]"));
    } catch (error) {
      // A torn write costs only hashing the files again.
      if (!(error instanceof SyntaxError)) throw error;
      this.#known = new Map();
    }
  }

  /** The file's digest. The change time is part of the stamp because programs cannot set it. */
  digest(path: string, info: Deno.FileInfo, compute: () => string): string {
    const [modified, changed] = [info.mtime?.getTime() ?? 0, info.ctime?.getTime() ?? 0];
    const stamp = `${info.size} ${modified} ${changed} ${info.ino} ${info.mode}`;
    const known = this.#known.get(path);
    const settled = Date.now() - Math.max(modified, changed) > SETTLE_MS;
    const digest = known?.[0] === stamp ? known[1] : compute();
    if (settled) this.#seen.set(path, [stamp, digest]);
    if (settled && known?.[0] !== stamp) this.#learned += info.size + 4096;
    return digest;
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

/** Where digest caches are kept. All of it may be deleted at any time. */
export function digestFolder(stateDir: string): string {
  return join(stateDir, "digests");
}
