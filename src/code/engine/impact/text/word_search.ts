import { memoized } from "../../graph/memo.ts";
import type { CodeIndex } from "../../index/code_index.ts";
import { leftOut, type Refreshed } from "../../index/open.ts";
import { readBytes } from "../../index/read_bytes.ts";
import { mayHideUses } from "../../index/skips.ts";
import { familyOf } from "../../languages/languages.ts";
import { formatOf, isDocument, isNotebook, sourceText } from "../../parsing/file_text.ts";
import { notebookText } from "../../parsing/notebooks.ts";
import { FileText } from "./file_text.ts";

/** Finds the files that hold a word. It serves one question, and reads each file once. */
export class WordSearch {
  readonly index: CodeIndex;
  /** How many files it has been asked for, as a measure of the work done. */
  visits = 0;

  constructor(private readonly root: string, private readonly refreshed: Refreshed) {
    this.index = refreshed.index;
  }

  /** A file's text, which is empty if it is gone or is not to be read. */
  textOf(path: string): FileText {
    this.visits++;
    return this.#read(path);
  }

  /** The files that may hold a word, and if asked, those too that are minified or too large to parse. */
  filesWith(word: string, evenSkipped: boolean): string[] {
    // The postings know nothing of `$` or `_`.
    if (!/[\p{L}\p{N}]/u.test(word)) return /^[$_]+$/.test(word) ? this.index.paths() : [];
    return this.index.filesMentioning(word).filter((path) => evenSkipped || this.index.file(path));
  }

  /** The files and folders that might hold a use, and whose words the index does not know. */
  unsearched(): ReturnType<typeof leftOut> {
    return leftOut(this.refreshed).filter(({ path, reason }) =>
      mayHideUses(reason) && !(reason === "oversized" && this.index.records.has(path))
    );
  }

  readonly #read = memoized((path) => {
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
