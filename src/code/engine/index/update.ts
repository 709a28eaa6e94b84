import type { EngineContext } from "../../../core/engine/context.ts";
import { count, grouped } from "../../../lib/text/phrases.ts";
import { isTestPath } from "../graph/test_paths.ts";
import { languageOf } from "../languages/languages.ts";
import { Batch } from "./batch.ts";
import type { IndexDatabase } from "./database.ts";
import { salvage, skipped } from "../parsing/parse_file.ts";
import { formatOf, hashBytes, isDocument, sourceText } from "../parsing/file_text.ts";
import { LARGE_FILE_BYTES, ParsePool } from "../parsing/parse_pool.ts";
import { readBytes } from "./read_bytes.ts";
import type { ChangedFile, WorktreeChanges } from "./changes.ts";
import { isBinary, SNIFFED_LENGTH } from "./skips.ts";
import type { Edit } from "./records.ts";

/** What an update did. */
export interface UpdateReport {
  /** Files whose content was new to the index. */
  parsed: number;
  /** Files that it had no time to read. */
  pending: number;
}

const PROGRESS_INTERVAL_MS = 100;
/** Loading a language takes about as long as parsing this much. */
const RARE_LANGUAGE_BYTES = 150_000;

/** Reads the changed files, parses those whose content is new, and stores the result. */
export async function applyChanges(
  context: EngineContext,
  database: IndexDatabase,
  { changed, removed }: WorktreeChanges,
  deadline: number,
): Promise<{ report: UpdateReport; edit?: Edit }> {
  const { root, host, progress } = context;
  const batch = new Batch(database, context);
  for (const path of removed) batch.remove(path);
  const queue = inOrderOfUse(changed);
  let bytesLeft = bytesOf(queue.filter(({ size }) => size <= LARGE_FILE_BYTES));
  using pool = new ParsePool(host);
  const failed: { path: string; stamp: number; key: string; bytes: Uint8Array }[] = [];
  let [done, parsed, reportedAt] = [0, 0, performance.now()];
  // Every call makes some headway, however little time it is given.
  for (; done < queue.length && (parsed === 0 || performance.now() < deadline); done++) {
    const { path, stamp, size, rare } = queue[done]!;
    if (size <= LARGE_FILE_BYTES) bytesLeft -= size;
    const file = await read(root, path, size);
    // Written while a worker loads the rare languages, so that little is left for after them.
    if (rare && !queue[done - 1]?.rare) await batch.write(false);
    if (typeof file === "string") batch.put(path, stamp, file, skipped(file));
    else if (batch.has(file.key)) batch.put(path, stamp, file.key);
    else {
      parsed++;
      const submission = { path, bytes: file.bytes, bytesLeft, rare };
      await pool.submit(submission, (result) => {
        if (result) batch.put(path, stamp, file.key, result);
        else failed.push({ path, stamp, ...file });
      });
    }
    if (batch.full) await batch.write(false);
    if (performance.now() - reportedAt < PROGRESS_INTERVAL_MS) continue;
    reportedAt = performance.now();
    progress(`Indexing: ${grouped(done)} of ${count(queue.length, "file")}`);
  }
  await pool.drain();
  // The cause may pass, so the result goes under a key that no later parse looks up.
  for (const { path, stamp, key, bytes } of failed) {
    batch.put(path, stamp, `${key} failed`, await salvage(path, bytes));
  }
  // Their old lines would be cut from new text.
  for (const { path, stamp } of queue.slice(done)) batch.remove(path, stamp);
  await batch.write(done === queue.length);
  // The log keeps the names of removed files, and one may prove to be a secret.
  database.checkpoint(removed.length > 0);
  return { report: { parsed, pending: queue.length - done }, edit: batch.edit };
}

/**
 * In case time runs out: source, its tests, other text, documents, large files. Rare languages
 * come late, since V8 spends tens of megabytes on optimising each parser for as long as work goes on.
 */
function inOrderOfUse(changed: ChangedFile[]): (ChangedFile & { rare: boolean })[] {
  const rareBelow = Math.min(
    RARE_LANGUAGE_BYTES,
    bytesOf(changed.filter(({ path }) => languageOf(path))) / 10,
  );
  const files = [...Map.groupBy(changed, ({ path }) => languageOf(path))].flatMap(
    ([language, own]) => {
      const rare = !!language && bytesOf(own) < rareBelow;
      return own.map((file) => {
        if (file.size > LARGE_FILE_BYTES) return { ...file, rare: false, turn: 5 };
        if (!language) return { ...file, rare, turn: isDocument(formatOf(file.path)) ? 3 : 2 };
        return { ...file, rare, turn: rare ? 4 : +isTestPath(file.path) };
      });
    },
  );
  return files.sort((a, b) => a.turn - b.turn);
}

function bytesOf(files: ChangedFile[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

/** A file's bytes and the key of its content, or the reason for leaving it out. */
async function read(root: string, path: string, size: number) {
  if (size > LARGE_FILE_BYTES && !isDocument(formatOf(path))) {
    const start = readBytes(root, path, SNIFFED_LENGTH);
    if (start && isBinary(sourceText(start))) return "binary";
  }
  const bytes = readBytes(root, path);
  if (!bytes) return "unreadable";
  // The same bytes under another extension parse differently.
  const parser = /([.-]min)?\.[^./]*$|[^./]*$/i.exec(path)![0];
  return { bytes, key: `${await hashBytes(bytes)} ${parser}` };
}
