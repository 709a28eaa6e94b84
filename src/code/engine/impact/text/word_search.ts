import { memoized } from "../../graph/memo.ts";
import type { CodeIndex } from "../../index/code_index.ts";
import { leftOut, type Refreshed } from "../../index/open.ts";
import { visitPostings } from "../../index/postings.ts";
import { readBytes } from "../../index/read_bytes.ts";
import { mayHideUses } from "../../index/skips.ts";
import { FIELD, FIRST_KEY, foldName, keyOf, termStream } from "../../index/term_keys.ts";
import { familyOf } from "../../languages/languages.ts";
import { formatOf, isDocument, isNotebook, sourceText } from "../../parsing/file_text.ts";
import { notebookText } from "../../parsing/notebooks.ts";
import { FileText } from "./file_text.ts";

/** A word in more files than this is too common to be looked for in all of them without cause. */
export const CROWD = 300;
/** What reading a file or its facts adds to {@linkcode WordSearch.effort}. */
export const EFFORT_OF_READING = 20;
const MOST_COUNTED = 255;
const POSTINGS_WORTH_A_SEARCH = 8;

/** Finds the files that hold a word. It serves one question, and reads each file once. */
export class WordSearch {
  readonly index: CodeIndex;
  /** The work done so far, in units of about what searching a file that is already read takes. */
  effort = 0;

  constructor(private readonly root: string, private readonly refreshed: Refreshed) {
    this.index = refreshed.index;
  }

  /** A file's text, which is empty if it is gone or is not to be read. */
  textOf(path: string): FileText {
    this.effort++;
    return this.#read(path);
  }

  /** The files that may hold a word, and if asked, those too that are minified or too large to parse. */
  filesWith(word: string, evenSkipped: boolean): ReadonlySet<string> {
    return evenSkipped ? this.#mentioning(word) : this.#indexedMentioning(word);
  }

  /** Whether a word is in a crowd of files. That is much cheaper to tell than which they are. */
  readonly isCommon = memoized((word) => {
    let files = 0;
    visitPostings(this.index.database, [textKeyOf(word)], () => files++);
    return files > CROWD;
  });

  /** The files in which a name stands only where something is defined, with how often it does. */
  onlyDefining(name: string): Map<string, number> {
    const keys = [
      keyOf(foldName(name)) | FIELD.defines,
      textKeyOf(name),
      keyOf(name) | FIELD.references,
    ];
    const counts = new Map<string, number[]>();
    this.index.visit(
      keys,
      (key, { path }, count) => counts.getOrInsertComputed(path, () => [])[key] = count,
    );
    const found = new Map<string, number>();
    for (const [path, [defined, written, used]] of counts) {
      if (defined && defined === written && defined < MOST_COUNTED && !used) {
        found.set(path, defined);
      }
    }
    return found;
  }

  /** The files and folders that might hold a use, and whose words the index does not know. */
  unsearched(): ReturnType<typeof leftOut> {
    return leftOut(this.refreshed).filter(({ path, reason }) =>
      mayHideUses(reason) && !(reason === "oversized" && this.index.records.has(path))
    );
  }

  readonly #mentioning = memoized((word) => {
    // The postings know nothing of `$` or `_`.
    const paths = /^[$_]+$/.test(word) ? this.index.paths() : this.index.filesMentioning(word);
    this.effort += 1 + paths.length / POSTINGS_WORTH_A_SEARCH;
    return new Set(paths);
  });

  readonly #indexedMentioning = memoized((word) => {
    const paths = this.#mentioning(word);
    const isIndexed = (path: string) => this.index.file(path);
    return paths.values().every(isIndexed) ? paths : new Set(paths.values().filter(isIndexed));
  });

  readonly #read = memoized((path) => {
    this.effort += EFFORT_OF_READING;
    const { skip, language } = this.index.records.get(path) ?? { skip: "unreadable" };
    const isText = (!skip || skip === "oversized" || skip === "minified") &&
      !isDocument(formatOf(path));
    const bytes = isText && readBytes(this.root, path);
    const written = bytes ? sourceText(bytes) : "";
    const text = bytes && isNotebook(path) ? notebookText(written) : written;
    return new FileText(
      path,
      text,
      language && !skip ? familyOf(path) : undefined,
      skip === "minified",
    );
  });
}

/** An identifier's last term is the whole of it. */
function textKeyOf(word: string): number {
  return (termStream(word).findLast((key) => key >= FIRST_KEY) ?? 0) & ~3;
}
