import { familyOf, type IndexRequest, skipByName, walk } from "../../../code/engine/mod.ts";
import { ifReadable, readProjectText, statIfPresent } from "../../../lib/files.ts";
import { decodeLossily } from "../../../lib/text/decode.ts";
import { nulSeparated } from "../../../lib/text/nul_separated.ts";
import { shortHash } from "./units/unit.ts";

/** Larger files are data or bundles, which name no other file. */
const MAX_BYTES = 1_000_000;

/** Thrown when a project is so large that choosing its tests would save no time. */
export class OutOfTime extends Error {}

/** The files of a project, each read at most once. */
export class ProjectTexts {
  /** On the clock of `performance`. */
  deadline = Infinity;
  readonly #texts = new Map<string, string>();
  readonly #hashes = new Map<string, string>();

  constructor(readonly root: string, readonly paths: string[]) {}

  /** The files that git listed for a request, or outside git those that a walk finds. */
  static listedBy(root: string, { listing }: IndexRequest): ProjectTexts {
    return new ProjectTexts(root, listing ? nulSeparated(decodeLossily(listing)) : walk(root));
  }

  /** A short hash of a file's bytes. A huge one is known by its size and time. */
  hashOf(path: string): string {
    return this.#hashes.getOrInsertComputed(path, () =>
      ifReadable(() => {
        const { isFile, size, mtime } = Deno.statSync(`${this.root}/${path}`);
        const isRead = isFile && size <= MAX_BYTES;
        return shortHash(
          isRead ? Deno.readFileSync(`${this.root}/${path}`) : `${size} ${mtime?.getTime()}`,
        );
      }) ?? "absent");
  }

  /** A file's text, or "" if it is absent, huge, or of a kind that the index skips too. */
  of(path: string): string {
    if (performance.now() > this.deadline) throw new OutOfTime();
    return this.#texts.getOrInsertComputed(path, () =>
      ifReadable(() => {
        const size = statIfPresent(`${this.root}/${path}`)?.size ?? Infinity;
        const isSkipped = size > MAX_BYTES || (!familyOf(path) && skipByName(path));
        return isSkipped ? undefined : readProjectText(this.root, path);
      }) ?? "");
  }

  /** Those of the files whose text matches. */
  matching(pattern: RegExp, among = this.paths): string[] {
    return among.filter((path) => pattern.test(this.of(path)));
  }
}

/** A pattern for any of these words, where it is not part of a longer name. */
export function anyWord(words: Iterable<string>): RegExp {
  const choices = Array.from(words, (word) => RegExp.escape(word)).join("|");
  return new RegExp(`(?<![\\w$])(?:${choices || "(?!)"})(?![\\w$])`);
}
