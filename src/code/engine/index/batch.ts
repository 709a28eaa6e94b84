import type { EngineContext } from "../../../core/engine/context.ts";
import { hideSecretsIn } from "./hidden_names.ts";
import { bytesOf, type IndexDatabase } from "./database.ts";
import type { ParsedFile } from "../parsing/parse_file.ts";
import { addSegment, FULL_SEGMENT, sweepPostings, toPostings } from "./postings.ts";
import type { Edit, Tree } from "./records.ts";

/** Worktrees come and go unannounced. Forgetting one costs only a reread of its files. */
const MAX_TREES = 24;
/** Contents that no worktree holds are kept for a switch back, up to this many or half of all. */
const SPARE_CONTENTS = 500;
const MAX_BATCH_BYTES = 3_000_000;

/** Changes to one worktree's index, written together so that an interruption loses only them. */
export class Batch {
  #contents = new Map<string, ParsedFile>();
  #files: { path: string; stamp: number; key: string }[] = [];
  #removed: { path: string; unless: number }[] = [];
  #unchecked: ParsedFile[] = [];
  #postings = 0;
  #bytes = 0;
  /** What the last write did. */
  edit?: Edit;

  constructor(private readonly database: IndexDatabase, private readonly context: EngineContext) {}

  /** Whether it holds as much as is worth keeping in memory. */
  get full(): boolean {
    return this.#postings >= FULL_SEGMENT || this.#bytes >= MAX_BATCH_BYTES;
  }

  /** Whether a content is known, from any path of any worktree. */
  has(key: string): boolean {
    return this.#contents.has(key) ||
      this.database.get("SELECT 1 FROM contents WHERE key = ?", key) !== undefined;
  }

  /** Records that a path holds a content, with what parsing made of that content if it is new. */
  put(path: string, stamp: number, key: string, parsed?: ParsedFile): void {
    this.#files.push({ path, stamp, key });
    if (!parsed) return;
    this.#contents.set(key, parsed);
    this.#unchecked.push(parsed);
    this.#postings += parsed.counts.length / 2;
    this.#bytes += parsed.stream.byteLength + parsed.facts.length + parsed.spans.length;
  }

  /** Records that a path is not in the index, unless another process stores it with `stamp`. */
  remove(path: string, stamp = 0): void {
    this.#removed.push({ path, unless: stamp || -1 });
  }

  /** Writes the changes. `complete` says that no file is left to read. */
  async write(complete: boolean): Promise<void> {
    // Workers go on adding files while the host is asked.
    while (this.#unchecked.length > 0) {
      await hideSecretsIn(this.context.host, this.#unchecked.splice(0));
    }
    const { database } = this;
    database.transaction("write", () => {
      const { id: tree, generation: from } = database.get<Tree>(
        `INSERT INTO trees VALUES (NULL, ?, random() >> 12, ?, unixepoch())
         ON CONFLICT DO UPDATE SET complete = excluded.complete, updated_at = excluded.updated_at
         RETURNING *`,
        this.context.root,
        +complete,
      )!;
      addSegment(database, [...this.#contents].flatMap((entry) => this.#store(...entry)));
      if (this.#writeFiles(tree) > 0) {
        const sql = "UPDATE trees SET generation = random() >> 12 WHERE id = ? RETURNING *";
        const paths = [...this.#files, ...this.#removed].map(({ path }) => path);
        this.edit = { from, to: database.get<Tree>(sql, tree)!.generation, paths };
      }
      if (complete && this.#contents.size > 0) this.#tidy();
    });
    this.#contents = new Map();
    [this.#files, this.#removed, this.#postings, this.#bytes] = [[], [], 0, 0];
  }

  #store(key: string, parsed: ParsedFile): Uint32Array[] {
    const { skip = null, language = null, terms, codeTerms } = parsed;
    const id = this.database.get<{ id: number }>(
      "INSERT INTO contents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id",
      ...[key, skip, language, +parsed.redacted, terms, codeTerms, +parsed.reduced],
    )?.id;
    // Another process may have stored the same content meanwhile.
    if (id === undefined) return [];
    this.database.run(
      "INSERT INTO details VALUES (?, ?, ?, ?, ?)",
      ...[id, parsed.imports, parsed.spans, bytesOf(parsed.stream), parsed.facts],
    );
    return [toPostings(id, parsed.counts)];
  }

  /** Returns how many paths were added, changed or removed. */
  #writeFiles(tree: number): number {
    let changes = 0;
    for (const { path, unless } of this.#removed) {
      const sql = "DELETE FROM files WHERE tree = ? AND path = ? AND stamp != ?";
      changes += this.database.run(sql, tree, path, unless).changes;
    }
    for (const { path, stamp, key } of this.#files) {
      const content = "(SELECT id FROM contents WHERE key = ?4)";
      const touched = this.database.run(
        `UPDATE files SET stamp = ?3 WHERE tree = ?1 AND path = ?2 AND content = ${content}`,
        ...[tree, path, stamp, key],
      );
      if (touched.changes > 0) continue;
      changes += this.database.run(
        `REPLACE INTO files VALUES (?1, ?2, ?3, coalesce(${content}, 0))`,
        ...[tree, path, stamp, key],
      ).changes;
    }
    return changes;
  }

  #tidy(): void {
    const { database } = this;
    database.run(
      "DELETE FROM trees WHERE id IN (SELECT id FROM trees ORDER BY updated_at DESC LIMIT -1 OFFSET ?)",
      MAX_TREES,
    );
    const { all, held } = database.get<{ all: number; held: number }>(
      `SELECT (SELECT count(*) FROM contents) AS "all", count(DISTINCT content) AS held FROM files`,
    )!;
    if (all - held <= Math.max(SPARE_CONTENTS, held)) return;
    database.run("DELETE FROM contents WHERE id NOT IN (SELECT content FROM files)");
    sweepPostings(database);
  }
}
