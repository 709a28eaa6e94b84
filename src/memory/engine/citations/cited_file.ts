import { familyOf, type FileFacts, parseSource, sourceText } from "../../../code/engine/mod.ts";
import { realPathWithin, statIfPresent } from "../../../lib/files.ts";
import { isUnchanged, stampOf } from "../../../lib/stamp.ts";
import { shortHash } from "../short_hash.ts";

/** The largest file whose code can be cited. */
export const MAX_SOURCE_BYTES = 16 * 1024 * 1024;
const MAX_CACHED_BYTES = 2 * MAX_SOURCE_BYTES;

/** A line that is not blank, without space that has no meaning. */
export interface Line {
  text: string;
  number: number;
  /** A hash of the line without its indent. */
  mark: number;
}

/** One version of a file. Each view of it is worked out on first use. */
export class CitedFile {
  readonly text: string;
  readonly hash: string;
  #lines?: Line[];
  #marks?: Set<number>;
  #facts?: Promise<FileFacts | undefined>;

  constructor(readonly path: string, bytes: Uint8Array) {
    this.text = comparableText(bytes);
    this.hash = shortHash(this.text);
  }

  get lines(): Line[] {
    return this.#lines ??= linesOf(this);
  }

  get lineCount(): number {
    return this.text.replace(/\n$/, "").split("\n").length;
  }

  /** The share of these marks that some line of the file has. */
  shareOf(marks: number[]): number {
    const held = this.#marks ??= new Set(this.lines.map(({ mark }) => mark));
    return marks.filter((mark) => held.has(mark)).length / (marks.length || 1);
  }

  /** What the parser finds, or `undefined` if it does not know the language. */
  facts(): Promise<FileFacts | undefined> {
    return this.#facts ??= parseSource(this.path, this.text);
  }
}

const cache = new Map<string, { stamp: number; source: CitedFile }>();
let cachedBytes = 0;

/** What is at a path of the project, if anything: a link that leads out of it is nothing. */
export function entryAt(root: string, path: string): Deno.FileInfo & { real: string } | undefined {
  const real = realPathWithin(root, path);
  const info = real === undefined ? undefined : statIfPresent(real);
  return info && Object.assign(info, { real: real! });
}

/** A file as it is now, or `undefined` if no regular file of a citable size is there. */
export function readCitedFile(root: string, path: string): CitedFile | undefined {
  const entry = entryAt(root, path);
  if (!entry?.isFile || entry.size > MAX_SOURCE_BYTES) return undefined;
  const key = `${root}\0${path}`;
  const stamp = stampOf(entry);
  const known = cache.get(key);
  if (known && isUnchanged(stamp, known.stamp)) return known.source;
  const read = new CitedFile(path, Deno.readFileSync(entry.real));
  const source = known?.source.hash === read.hash ? known.source : read;
  if (source === read && (cachedBytes += entry.size) > MAX_CACHED_BYTES) {
    cache.clear();
    cachedBytes = entry.size;
  }
  cache.set(key, { stamp, source });
  return source;
}

/** When a file was last written or renamed, in epoch milliseconds. */
export function changedAt({ ctime, mtime }: Deno.FileInfo): number {
  return Math.max(ctime?.getTime() ?? 0, mtime?.getTime() ?? 0);
}

function linesOf({ path, text: whole }: CitedFile): Line[] {
  // In the other parsed languages an indent is only layout, which formatters change at will.
  const indentMatters = (familyOf(path) ?? "python") === "python";
  const lines: Line[] = [];
  for (const [at, raw] of whole.split("\n").entries()) {
    const bare = raw.trim();
    if (bare === "") continue;
    lines.push({ text: indentMatters ? raw.trimEnd() : bare, number: at + 1, mark: markOf(bare) });
  }
  return lines;
}

/** A 32-bit FNV-1a hash. */
export function markOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x1000193);
  return hash >>> 0;
}

function comparableText(bytes: Uint8Array): string {
  const text = sourceText(bytes);
  // Bytes that are not UTF-8 all decode alike, which would hide a change among them.
  return text.includes("\ufffd") ? new TextDecoder("latin1").decode(bytes) : text;
}
