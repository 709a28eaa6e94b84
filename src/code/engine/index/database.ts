import { dirname, join } from "node:path";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import type { EngineContext } from "../../../core/engine/context.ts";
import { ensureStateDir } from "../../../core/engine/state_files.ts";
import { messageOf, Refusal } from "../../../core/errors.ts";
import { ifPresent, statIfPresent } from "../../../lib/files.ts";
import { ANALYSER_VERSION } from "../../../lib/text/analyser.ts";
import { FACTS_VERSION } from "../languages/parse.ts";

/** Raise this when the tables, the keys or the rules about content change. */
const FORMAT = 2;
/** Two versions of the program may be running, so each format has a file of its own. */
const FILE_NAME = `index-${FORMAT}.${FACTS_VERSION}.${ANALYSER_VERSION}.db`;
const OTHER_FORMATS_KEPT_MS = 24 * 60 * 60 * 1000;
const LOCK_TIMEOUT_MS = 30_000;
const LONG_LOG_BYTES = 1_000_000;

// A content is what parsing made of some bytes, whichever worktrees hold them. Its id is never
// used again, since postings of a deleted one linger until their segment is merged.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS contents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, skip TEXT, language TEXT,
    redacted INTEGER NOT NULL, terms INTEGER NOT NULL, code_terms INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS details (
    content INTEGER PRIMARY KEY REFERENCES contents ON DELETE CASCADE,
    imports TEXT NOT NULL, spans TEXT NOT NULL, stream BLOB NOT NULL, facts TEXT NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS segments (
    id INTEGER PRIMARY KEY, buckets INTEGER NOT NULL, postings INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS buckets (id INTEGER PRIMARY KEY, postings BLOB NOT NULL) STRICT;
  CREATE TABLE IF NOT EXISTS trees (
    id INTEGER PRIMARY KEY, root TEXT NOT NULL UNIQUE, revision INTEGER NOT NULL,
    generation INTEGER NOT NULL, complete INTEGER NOT NULL, updated_at INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS files (
    tree INTEGER NOT NULL REFERENCES trees ON DELETE CASCADE, path TEXT NOT NULL,
    stamp INTEGER NOT NULL, content INTEGER NOT NULL, PRIMARY KEY (tree, path)
  ) STRICT, WITHOUT ROWID;
  PRAGMA user_version = 1`;

const DAMAGE = /not a database|malformed|no such (table|column)|unsupported file format/;
const OBSTACLE = /database is locked|readonly database|disk is full|disk I\/O|open database/;

const connections = new Map<string, IndexDatabase>();

/** The file that holds the index of all of a project's worktrees. It is safe to delete. */
export class IndexDatabase {
  readonly #statements = new Map<string, StatementSync>();
  readonly #database: DatabaseSync;
  readonly #inode: number | null;

  private constructor(readonly path: string, sharedDrive: boolean) {
    this.#database = this.#guard(() => new DatabaseSync(path));
    this.#inode = Deno.statSync(path).ino;
    connections.set(path, this);
    this.#guard(() => this.#setUp(sharedDrive));
  }

  /** This thread's connection, if there is an index. */
  static existing({ stateDir, sharedDrive }: EngineContext): IndexDatabase | undefined {
    const path = join(stateDir, FILE_NAME);
    const file = statIfPresent(path);
    const open = connections.get(path);
    if (open && file && file.size > 0 && file.ino === open.#inode) return open;
    open?.close();
    return file && new IndexDatabase(path, sharedDrive);
  }

  /** This thread's connection, to an empty index if there was none. */
  static open(context: EngineContext): IndexDatabase {
    const existing = IndexDatabase.existing(context);
    if (existing) return existing;
    ensureStateDir(context);
    removeOtherFormats(context.stateDir);
    return new IndexDatabase(join(context.stateDir, FILE_NAME), context.sharedDrive);
  }

  /** Deletes the index, so that the next use builds it again. */
  static remove({ stateDir }: Pick<EngineContext, "stateDir">): void {
    const path = join(stateDir, FILE_NAME);
    connections.get(path)?.close();
    for (const end of ["-wal", "-shm", ""]) ifPresent(() => Deno.removeSync(path + end));
  }

  /** The first row of a query, if any. */
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#guard(() => this.#prepare(sql).get(...values) as Row | undefined);
  }

  /** Every row of a query. */
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#guard(() => this.#prepare(sql).all(...values) as Row[]);
  }

  /** Runs a statement that changes rows, and returns how many it changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return this.#guard(() => Number(this.#prepare(sql).run(...values).changes));
  }

  /** Reads JSON that was stored here. */
  parse<Value>(json: string): Value {
    return this.#guard(() => JSON.parse(json));
  }

  /** Runs `action` on one moment's state. A write is alone among all processes. */
  transaction<T>(kind: "read" | "write", action: () => T): T {
    if (this.#database.isTransaction) return action();
    this.run(kind === "write" ? "BEGIN IMMEDIATE" : "BEGIN");
    try {
      const result = action();
      this.run("COMMIT");
      return result;
    } finally {
      if (this.#database.isOpen && this.#database.isTransaction) this.#database.exec("ROLLBACK");
    }
  }

  /** Empties a long write-ahead log, which every command would otherwise read as it starts. */
  checkpoint(): void {
    const logBytes = statIfPresent(`${this.path}-wal`)?.size ?? 0;
    if (logBytes > LONG_LOG_BYTES) this.get("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  /** Closes the connection. */
  close(): void {
    if (connections.get(this.path) === this) connections.delete(this.path);
    if (this.#database.isOpen) this.#database.close();
  }

  #setUp(sharedDrive: boolean): void {
    // A power cut may lose the last batches, which the next query then redoes.
    this.#database.exec(
      `PRAGMA busy_timeout = ${LOCK_TIMEOUT_MS}; PRAGMA synchronous = NORMAL`,
    );
    if (this.get<{ user_version: number }>("PRAGMA user_version")!.user_version > 0) return;
    this.#database.exec("PRAGMA page_size = 16384");
    try {
      this.#database.exec(`PRAGMA journal_mode = ${sharedDrive ? "DELETE" : "WAL"}`);
    } catch (error) {
      // SQLite does not wait when another process is making the same switch, which is for all.
      if (!messageOf(error).includes("database is locked")) throw error;
    }
    this.transaction("write", () => this.#database.exec(SCHEMA));
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, statement = this.#database.prepare(sql));
    return statement;
  }

  #guard<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      const reason = messageOf(error);
      if (error instanceof Refusal) throw error;
      if (OBSTACLE.test(reason)) {
        throw new Refusal("unavailable", `Cannot use the index "${this.path}": ${reason}`);
      }
      if (!DAMAGE.test(reason) && !(error instanceof SyntaxError)) throw error;
      this.close();
      // Another process may have replaced it already.
      const isOurs = statIfPresent(this.path)?.ino === this.#inode;
      if (isOurs) IndexDatabase.remove({ stateDir: dirname(this.path) });
      throw new Refusal(
        "damaged",
        `Cannot read the index "${this.path}": it was damaged and has been removed. Repeat the call to rebuild it`,
        { rebuilds: true },
      );
    }
  }
}

/** A stored array of keys. */
export function wordsOf(blob: Uint8Array): Uint32Array {
  const aligned = blob.byteOffset % 4 === 0 ? blob : blob.slice();
  return new Uint32Array(aligned.buffer, aligned.byteOffset, aligned.length >> 2);
}

/** An array of keys as it is stored. */
export function bytesOf(words: Uint32Array): Uint8Array {
  // SQLite would store an empty array, which has no address, as NULL.
  return words.length > 0
    ? new Uint8Array(words.buffer, words.byteOffset, words.byteLength)
    : new Uint8Array(1);
}

function removeOtherFormats(stateDir: string): void {
  for (const { name } of Deno.readDirSync(stateDir)) {
    if (!/^index-[\d.]+\.db/.test(name) || name.startsWith(FILE_NAME)) continue;
    const path = join(stateDir, name);
    const idleMs = Date.now() - Number(statIfPresent(path)?.mtime);
    if (idleMs > OTHER_FORMATS_KEPT_MS) ifPresent(() => Deno.removeSync(path));
  }
}
