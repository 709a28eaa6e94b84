import { dirname } from "node:path";
import { messageOf, Refusal } from "../core/errors.ts";
import { ifPresent, readTextIfPresent, statIfPresent } from "./files.ts";
import { decodeLossily } from "./text/decode.ts";

/** The mode of a file that only its owner may read and write. */
export const OWNER_ONLY = 0o600;
const LINE_FEED = 0x0a;

/** Options of {@linkcode replaceFile}. */
export interface ReplaceOptions {
  /** Makes it a new file with this mode. Without one, it keeps its mode, owner and hard links. */
  mode?: number;
  /** Whether the content must survive a power cut. It must by default. */
  durable?: boolean;
  /** Where it is written first, for a caller that holds a lock and cleans up after a crash. */
  draft?: string;
}

/**
 * Replaces a file whole or not at all, so that neither a full disk nor a reader finds half of it.
 * A symbolic link keeps pointing at it. What a rename would harm is written in place: a pipe, a
 * device, a file with other hard links, and a mounted file. The last two are never emptied first.
 */
export function replaceFile(
  path: string,
  content: string | Uint8Array,
  options: ReplaceOptions = {},
): void {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  try {
    const present = statIfPresent(path);
    if (present && !present.isFile) return Deno.writeFileSync(path, bytes);
    const kept = options.mode === undefined ? present : undefined;
    if (kept && kept.nlink! > 1) return overwrite(path, bytes, options);
    renameOver(present ? Deno.realPathSync(path) : path, bytes, kept, options);
  } catch (error) {
    throw writeRefusal(path, error);
  }
}

/** Creates a file whole or not at all, where there is nothing yet. */
export function createFile(path: string, text: string): void {
  if (ifPresent(() => Deno.lstatSync(path))) {
    throw new Refusal("conflict", `Cannot write "${path}": it exists`);
  }
  replaceFile(path, text);
}

/** A failed write, in the system's own words. */
export function writeRefusal(path: string, error: unknown): Refusal {
  const reason = messageOf(error).replace(/ \(os error.*/s, "");
  return new Refusal("unavailable", `Cannot write "${path}": ${reason}`);
}

function renameOver(
  path: string,
  bytes: Uint8Array,
  kept: Deno.FileInfo | undefined,
  { draft = `${path}.${Deno.pid}.draft`, ...options }: ReplaceOptions,
): void {
  try {
    write(draft, bytes, kept ? { ...options, mode: OWNER_ONLY } : options);
    if (kept && Deno.build.os !== "windows") {
      if (Deno.uid() === 0) Deno.chownSync(draft, kept.uid, kept.gid);
      Deno.chmodSync(draft, kept.mode! & 0o7777);
    }
    Deno.renameSync(draft, path);
  } catch (error) {
    if (statIfPresent(draft)?.isFile) Deno.removeSync(draft);
    // Containers mount single config files, and a mount cannot be replaced.
    if (Object(error).code !== "EBUSY") throw error;
    overwrite(path, bytes, options);
  }
}

/**
 * Writes over a file in one call. Shorter content is padded with line ends until the file is cut to
 * size, so that a kill in between leaves none of the old text after it.
 */
function overwrite(path: string, bytes: Uint8Array, { durable = true }: ReplaceOptions): void {
  const old = Deno.readFileSync(path);
  const padded = new Uint8Array(Math.max(old.length, bytes.length)).fill(LINE_FEED);
  padded.set(bytes);
  using file = Deno.openSync(path, { write: true });
  const put = (content: Uint8Array, size: number) => {
    file.seekSync(0, Deno.SeekMode.Start);
    for (let done = 0; done < content.length;) done += file.writeSync(content.subarray(done));
    file.truncateSync(size);
    if (durable) file.syncSync();
  };
  try {
    put(padded, bytes.length);
  } catch (error) {
    // The old content needs no room that it does not have already.
    put(old, old.length);
    throw error;
  }
}

function write(path: string, bytes: Uint8Array, { mode, durable = true }: ReplaceOptions): void {
  Deno.writeFileSync(path, bytes, { mode });
  if (!durable) return;
  using file = Deno.openSync(path, { write: true });
  file.syncSync();
}

/** Writes a page where the user asked, over nothing but an earlier one with this signature. */
export function writePage(path: string, page: string, signature: string): void {
  const present = statIfPresent(path);
  const taken = present?.isDirectory ||
    (present?.isFile && present.size > 0 &&
      !readTextIfPresent(path, decodeLossily)?.includes(signature));
  if (taken) {
    throw new Refusal(
      "conflict",
      `Cannot write "${path}": something else is there. Choose another --output`,
    );
  }
  Deno.mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, page);
}
