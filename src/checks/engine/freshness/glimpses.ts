import { join } from "node:path";
import { ifReadable } from "../../../lib/files.ts";
import { sha256 } from "../../../lib/hash.ts";
import { ABSENT, momentaryStampOf } from "../../../lib/stamp.ts";

/** How many suspects, and how many other files, one look takes in. */
const FILES_A_LOOK = 64;
const MAX_BYTES = 4_000_000;
/** What a formatter adds or takes away. */
const LAYOUT = /[\s"'`;,()]/g;

/**
 * What a file was seen to go through before it got its bytes back: nothing but a write, the stages
 * of being made again (absent, partly written or not yet formatted), or other content.
 */
export type Passage = "rewritten" | "rebuilt" | "swapped";

/** A file's text without its layout, by its length and hash. `undefined` if it was absent. */
type Glimpse = { length: number; hash: string } | undefined;

/** Looks at a few files at a time while a check runs, and notes what touched ones hold. */
export class Glimpses {
  readonly #all: string[];
  readonly #suspects: string[];
  /** The stamp that each suspect had at the last look, and the one with which it was read. */
  readonly #states = new Map<string, { stamp?: number; read?: number; seen: Glimpse[] }>();
  #looks = 0;

  constructor(
    readonly root: string,
    readonly stamps: Map<string, number>,
    suspects: Iterable<string>,
  ) {
    this.#all = [...stamps.keys()];
    this.#suspects = [...new Set(suspects)].filter((path) => stamps.has(path));
    for (const path of this.#suspects) this.#states.set(path, { seen: [] });
  }

  /** Takes the next look. */
  look(): void {
    const first = this.#looks++ * FILES_A_LOOK;
    const turnOf = (paths: string[]) =>
      Array.from(
        { length: Math.min(FILES_A_LOOK, paths.length) },
        (_, at) => paths[(first + at) % paths.length]!,
      );
    for (const path of new Set([...turnOf(this.#suspects), ...turnOf(this.#all)])) {
      this.#lookAt(path);
    }
  }

  /** The files that were seen to differ from how they began. */
  seen(): string[] {
    return this.#suspects.filter((path) => this.#states.get(path)!.seen.length > 0);
  }

  /** What a file went through, judged by what it holds now. */
  passageOf(path: string): Passage {
    const seen = this.#states.get(path)?.seen ?? [];
    if (seen.length === 0) return "rewritten";
    const text = this.#textOf(path);
    const isStage = (glimpse: Glimpse) =>
      !glimpse || (text !== undefined && sha256(text.slice(0, glimpse.length)) === glimpse.hash);
    if (!seen.every(isStage)) return "swapped";
    return seen.every((glimpse) => glimpse?.length === text?.length) ? "rewritten" : "rebuilt";
  }

  #lookAt(path: string): void {
    const info = ifReadable(() => Deno.lstatSync(join(this.root, path)));
    const stamp = info ? momentaryStampOf(info) : ABSENT;
    if (stamp === this.stamps.get(path) || (info && (!info.isFile || info.size > MAX_BYTES))) {
      return;
    }
    const state = this.#states.getOrInsertComputed(
      path,
      () => (this.#suspects.push(path), { seen: [] }),
    );
    // Only what lasts from one look to the next: a write under way may show anything.
    if (state.stamp === stamp && state.read !== stamp) {
      const text = this.#textOf(path);
      state.seen.push(text === undefined ? undefined : { length: text.length, hash: sha256(text) });
      state.read = stamp;
    }
    state.stamp = stamp;
  }

  #textOf(path: string): string | undefined {
    const absolute = join(this.root, path);
    return ifReadable(() =>
      Deno.lstatSync(absolute).isFile ? Deno.readTextFileSync(absolute) : undefined
    )
      ?.replace(LAYOUT, "");
  }
}
