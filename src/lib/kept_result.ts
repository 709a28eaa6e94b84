import { ifReadable } from "./files.ts";
import { ABSENT, isUnchanged, stampOf } from "./stamp.ts";

/** Names a file or folder that a result depends on. It need not exist. */
export type DependOn = (path: string) => void;

/** How far the clock of a file system may be from ours. */
const CLOCK_MARGIN_MS = 20;

/** A result that is worked out from the disk, and kept while what it depends on is untouched. */
export class KeptResult<Result> {
  #kept?: { result: Result; stamps: Map<string, number> };

  /** The result as of now. `work` may name a path before or after it reads it. */
  async get(work: (dependOn: DependOn) => Result | Promise<Result>): Promise<Result> {
    const kept = this.#kept;
    const holds = kept?.stamps.entries().every(([path, stamp]) =>
      isUnchanged(stampAt(path), stamp)
    );
    if (holds) return kept!.result;
    const [start, stamps] = [Date.now(), new Map<string, number>()];
    // What was touched since the work began has no settled stamp, and is read again next time.
    const result = await work((path) =>
      stamps.set(path, stampAt(path, Date.now() - start + CLOCK_MARGIN_MS))
    );
    this.#kept = { result, stamps };
    return result;
  }
}

/** The stamp of what is at a path, links followed. */
export function stampAt(path: string, marginMs?: number): number {
  const info = ifReadable(() => Deno.statSync(path));
  return info ? stampOf(info, marginMs) : ABSENT;
}
