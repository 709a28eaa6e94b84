import { BoundedCache } from "../../../lib/bounded_cache.ts";
import type { FileFacts, ImportFact } from "../languages/file_facts.ts";
import { languageByName, type LanguageName } from "../languages/languages.ts";
import { type IndexDatabase, wordsOf } from "./database.ts";
import { visitPostings } from "./postings.ts";
import type { SectionSpan } from "../parsing/sections.ts";
import { byContent, type Edit, type IndexedFile, recordsOf, type Tree } from "./records.ts";
import { FIELD, FIRST_KEY, foldName, keyOf, termStream, visitNames } from "./term_keys.ts";

export type { IndexedFile };

const CACHED_SPANS = 40_000;
const CACHED_STREAM_BYTES = 8_000_000;

/** What was decoded, by content. A content never changes, so this outlasts edits to other files. */
class Decoded {
  readonly outlines = new BoundedCache<number, SectionSpan[]>(CACHED_SPANS, (it) => it.length + 1);
  readonly streams = new BoundedCache<number, Uint32Array>(
    CACHED_STREAM_BYTES,
    (it) => it.byteLength,
  );
}

const decoded = new WeakMap<IndexDatabase, Decoded>();

/** One worktree's index at one moment. */
export class CodeIndex {
  /** The worktree that it is of. */
  readonly root: string;
  /** Differs whenever a file was added, changed or removed. */
  readonly generation: number;
  /** Whether time ran out before every file was read. */
  readonly partial: boolean;
  /** The searchable files, in order of path. */
  readonly files: readonly IndexedFile[];
  /** Every file that was read, including those that their content ruled out. */
  readonly records: ReadonlyMap<string, IndexedFile>;
  /** The languages of the source files whose names do not give them. */
  readonly scripts = new Map<string, LanguageName>();
  readonly #decoded: Decoded;
  #byContent?: ReturnType<typeof byContent>;
  #unsearched?: Map<number, IndexedFile[]>;
  #imports?: Map<string, ImportFact[]>;

  private constructor(readonly database: IndexDatabase, tree: Tree, all: Iterable<IndexedFile>) {
    this.#decoded = decoded.getOrInsertComputed(database, () => new Decoded());
    this.root = tree.root;
    this.generation = tree.generation;
    this.partial = !tree.complete;
    const [records, files] = [new Map<string, IndexedFile>(), [] as IndexedFile[]];
    for (const stored of all) {
      const { path, skip, language } = stored;
      const position = skip ? -1 : files.length;
      // An earlier index, which a call may still be using, shares the records that stay as they are.
      const file = stored.position === position ? stored : { ...stored, position };
      records.set(path, file);
      if (!skip) files.push(file);
      if (language && !languageByName(path)) this.scripts.set(path, language as LanguageName);
    }
    [this.records, this.files] = [records, files];
  }

  /**
   * What is stored for a worktree. That is `earlier` itself if its files are the same, and if an
   * `edit` is all that happened to them, only those files are read.
   */
  static load(database: IndexDatabase, root: string, earlier?: CodeIndex, edit?: Edit) {
    return database.transaction("read", () => {
      const tree = database.get<Tree>("SELECT * FROM trees WHERE root = ?", root);
      if (!tree) return undefined;
      const known = earlier?.database === database ? earlier : undefined;
      if (known?.generation === tree.generation && known.partial === !tree.complete) return known;
      const isEdit = known && edit?.from === known.generation && edit.to === tree.generation &&
        edit.paths.every((path) => known.records.has(path));
      if (!isEdit) return new CodeIndex(database, tree, recordsOf(database, tree));
      const fresh = new Map<string, IndexedFile | undefined>(
        edit.paths.map((it) => [it, undefined]),
      );
      for (const file of recordsOf(database, tree, edit.paths)) fresh.set(file.path, file);
      const all = [...known.records.values()]
        .map((file) => fresh.has(file.path) ? fresh.get(file.path) : file);
      return new CodeIndex(database, tree, all.filter((file) => file !== undefined));
    });
  }

  /** Notes that a file which has the same content as before has a new stamp. */
  restamp(path: string, stamp: number): void {
    const file = this.records.get(path);
    if (file) file.stamp = stamp;
  }

  /** The paths of all searchable files: source, documents and other text. */
  paths(): string[] {
    return this.files.map(({ path }) => path);
  }

  /** A searchable file's record. */
  file(path: string): IndexedFile | undefined {
    const file = this.records.get(path);
    return file?.skip ? undefined : file;
  }

  /** The SHA-256 of a searchable file's bytes, in hexadecimal. */
  hashOf(path: string): string | undefined {
    return this.#content(path)?.key.split(" ")[0];
  }

  /** Whether a file was found to hold nothing shaped like a credential. */
  isClean(path: string): boolean {
    return this.#content(path)?.redacted === 0;
  }

  /** The files of which a part is indexed only as text. */
  reduced(): string[] {
    const rows = this.database.all<{ id: number }>("SELECT id FROM contents WHERE reduced");
    const ids = new Set(rows.map(({ id }) => id));
    return this.files.filter(({ content }) => ids.has(content)).map(({ path }) => path);
  }

  /** All that parsing learnt from a source file. It is read afresh for each call. */
  facts(path: string): FileFacts | undefined {
    const file = this.file(path);
    const row = file?.language && this.database.get<{ imports: string; facts: string }>(
      "SELECT imports, facts FROM details WHERE content = ?",
      file.content,
    );
    if (!row) return undefined;
    const rest = this.database.parse<FileFacts>(row.facts);
    const symbols = this.spans(path) as FileFacts["symbols"];
    return { ...rest, symbols, imports: this.database.parse(row.imports) };
  }

  /** A source file's symbols or a document's sections. Cheaper than {@linkcode facts}. */
  spans(path: string): SectionSpan[] {
    const content = this.file(path)?.content ?? 0;
    return this.#decoded.outlines.get(
      content,
      () => this.database.parse(this.#detail<string>("spans", content) ?? "[]"),
    );
  }

  /** The keys of a file's terms in order, as `termStream` gives them. */
  stream({ content }: IndexedFile): Uint32Array {
    return this.#decoded.streams.get(
      content,
      () => wordsOf(this.#detail<Uint8Array>("stream", content) ?? new Uint8Array()),
    );
  }

  /** The imports of every source file. */
  imports(): ReadonlyMap<string, ImportFact[]> {
    const source = () => this.files.filter(({ language }) => language).map(({ path }) => path);
    return this.#imports ??= this.importsOf(source());
  }

  /** The imports of some files, read together. */
  importsOf(paths: string[]): Map<string, ImportFact[]> {
    const { json } = this.database.get<{ json: string }>(
      `SELECT '[' || coalesce(group_concat(coalesce(imports, '[]') ORDER BY key), '') || ']' AS json
       FROM json_each(?) LEFT JOIN details ON content = value`,
      JSON.stringify(paths.map((path) => this.file(path)?.content ?? 0)),
    )!;
    const lists = this.database.parse<ImportFact[][]>(json);
    return new Map(paths.map((path, at) => [path, lists[at]!]));
  }

  /** The files that define a symbol of exactly this name. */
  filesDefining(name: string): string[] {
    return this.#holding(keyOf(foldName(name)) | FIELD.defines)
      .filter((path) => this.spans(path).some((span) => span.name === name));
  }

  /** The files that call or inherit from this name. Names are hashed, so confirm in the facts. */
  filesReferencing(name: string): string[] {
    return this.#holding(keyOf(name) | FIELD.references);
  }

  /**
   * The files of any kind whose text may hold an identifier, even if they are too large or too
   * minified to be searched. Words are stemmed and hashed, so confirm in the text.
   */
  filesMentioning(name: string): string[] {
    // An identifier's last term is all of it.
    const term = termStream(name).findLast((key) => key >= FIRST_KEY);
    const unsearched = this.#unsearched ??= Map.groupBy(
      this.records.values().filter(({ skip }) => skip),
      ({ content }) => content,
    );
    const paths = term === undefined ? [] : this.#holding(term & ~3);
    let last = 0;
    visitNames(name, (key) => last = key);
    visitPostings(this.database, [last | FIELD.references], (_, content) => {
      for (const { path } of unsearched.get(content) ?? []) paths.push(path);
    });
    return paths.sort();
  }

  /** Calls `visit` for each file that holds one of the keys, with that key's position. */
  visit(keys: number[], visit: (key: number, file: IndexedFile, count: number) => void): void {
    const { files } = this;
    const { first, next } = this.#byContent ??= byContent(files);
    visitPostings(this.database, keys, (key, content, count) => {
      for (let at = first[content] ?? -1; at >= 0; at = next[at]!) visit(key, files[at]!, count);
    });
  }

  #content(path: string): { key: string; redacted: number } | undefined {
    const sql = "SELECT key, redacted FROM contents WHERE id = ?";
    return this.database.get(sql, this.file(path)?.content ?? 0);
  }

  #holding(key: number): string[] {
    const paths: string[] = [];
    this.visit([key], (_, { path }) => paths.push(path));
    return paths.sort();
  }

  #detail<Value>(column: "spans" | "stream", content: number): Value | undefined {
    const sql = `SELECT ${column} AS value FROM details WHERE content = ?`;
    return this.database.get<{ value: Value }>(sql, content)?.value;
  }
}
