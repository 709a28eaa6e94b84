import { dirname, join } from "node:path";
import type { EngineContext } from "../../../core/engine/context.ts";
import { ensureStateDir } from "../../../core/engine/state_files.ts";
import { messageOf, Refusal, toFailure } from "../../../core/errors.ts";
import { removeIfPresent, statIfPresent } from "../../../lib/files.ts";
import { explainSqlite, Sqlite } from "../../../lib/sqlite.ts";
import { ANALYSER_VERSION } from "../../../lib/text/analyser.ts";
import { DAY_MS } from "../../../lib/time.ts";
import { FACTS_VERSION } from "../languages/parse.ts";

/** Raise this when the tables, the keys, or the rules about content or imports change. */
const FORMAT = 5;
/** Two versions of the program may be running, so each format has a file of its own. */
const FILE_NAME = `index-${FORMAT}.${FACTS_VERSION}.${ANALYSER_VERSION}.db`;
const OTHER_FORMATS_KEPT_MS = DAY_MS;
const LONG_LOG_BYTES = 1_000_000;

// A content is what parsing made of some bytes, whichever worktrees hold them. Its id is never
// used again, since postings of a deleted one linger until their segment is merged.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS contents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, skip TEXT, language TEXT,
    redacted INTEGER NOT NULL, terms INTEGER NOT NULL, code_terms INTEGER NOT NULL,
    reduced INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX IF NOT EXISTS reduced_contents ON contents (id) WHERE reduced;
  CREATE TABLE IF NOT EXISTS details (
    content INTEGER PRIMARY KEY REFERENCES contents ON DELETE CASCADE,
    imports TEXT NOT NULL, spans TEXT NOT NULL, stream BLOB NOT NULL, facts TEXT NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS segments (
    id INTEGER PRIMARY KEY, buckets INTEGER NOT NULL, postings INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS buckets (id INTEGER PRIMARY KEY, postings BLOB NOT NULL) STRICT;
  CREATE TABLE IF NOT EXISTS trees (
    id INTEGER PRIMARY KEY, root TEXT NOT NULL UNIQUE,
    generation INTEGER NOT NULL, complete INTEGER NOT NULL, updated_at INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS files (
    tree INTEGER NOT NULL REFERENCES trees ON DELETE CASCADE, path TEXT NOT NULL,
    stamp INTEGER NOT NULL, content INTEGER NOT NULL, PRIMARY KEY (tree, path)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS import_tables (
    tree INTEGER PRIMARY KEY REFERENCES trees ON DELETE CASCADE, listing TEXT NOT NULL,
    manifests TEXT NOT NULL, words BLOB NOT NULL
  ) STRICT;
  PRAGMA user_version = 1`;

/** Our statements are fixed, so here these too mean that the file is damaged. */
const DAMAGE = /malformed|no such (table|column)/;

const IN_MEMORY = ":memory:";

const connections = new Map<string, IndexDatabase>();
/** By state folder: the indexes that stand in where that folder cannot be made. */
const standIns = new Map<string, IndexDatabase>();

/** The file that holds the index of all of a project's worktrees. It is safe to delete. */
export class IndexDatabase extends Sqlite {
  readonly #inode: number | null;

  private constructor(path: string, sharedDrive: boolean) {
    super(path);
    this.#inode = path === IN_MEMORY ? null : Deno.statSync(path).ino;
    if (path !== IN_MEMORY) connections.set(path, this);
    const isNew = this.format === 0;
    if (isNew) this.exec("PRAGMA page_size = 16384");
    // A power cut may lose the last batches, which the next query then redoes.
    this.configure({ sharedDrive, disposable: true });
    // The name of a file that is gone may hold what is only later known to be a secret.
    this.exec("PRAGMA secure_delete = ON");
    if (isNew) this.transaction("write", () => this.exec(SCHEMA));
  }

  /** This thread's connection, if there is an index. */
  static existing({ stateDir, sharedDrive }: EngineContext): IndexDatabase | undefined {
    const path = join(stateDir, FILE_NAME);
    const file = statIfPresent(path);
    const open = connections.get(path);
    if (open && file && file.size > 0 && file.ino === open.#inode) return open;
    open?.[Symbol.dispose]();
    return file && new IndexDatabase(path, sharedDrive);
  }

  /** This thread's connection, to an empty index if there was none. */
  static open(context: EngineContext): IndexDatabase {
    const existing = IndexDatabase.existing(context);
    if (existing) return existing;
    try {
      ensureStateDir(context);
    } catch {
      // A mode, a mount and a harness's sandbox each refuse with an error of their own.
      return standIns.getOrInsertComputed(
        context.stateDir,
        () => new IndexDatabase(IN_MEMORY, false),
      );
    }
    removeOtherFormats(context.stateDir);
    return new IndexDatabase(join(context.stateDir, FILE_NAME), context.sharedDrive);
  }

  /** Deletes the index, so that the next use builds it again. */
  static remove({ stateDir }: Pick<EngineContext, "stateDir">): void {
    const path = join(stateDir, FILE_NAME);
    connections.get(path)?.[Symbol.dispose]();
    for (const end of ["-wal", "-shm", ""]) removeIfPresent(path + end);
  }

  /** Reads JSON that was stored here. */
  parse<Value>(json: string): Value {
    try {
      return JSON.parse(json);
    } catch {
      throw this.#discard();
    }
  }

  /** Empties a long write-ahead log, which every command would otherwise read as it starts. */
  checkpoint(evenIfShort: boolean): void {
    if (this.path === IN_MEMORY) return;
    const logBytes = statIfPresent(`${this.path}-wal`)?.size ?? 0;
    if (evenIfShort || logBytes > LONG_LOG_BYTES) this.get("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  override [Symbol.dispose](): void {
    if (connections.get(this.path) === this) connections.delete(this.path);
    super[Symbol.dispose]();
  }

  protected override failure(error: unknown): unknown {
    const explained = explainSqlite(error, `the index "${this.path}"`);
    const isDamaged = toFailure(explained).code === "damaged" || DAMAGE.test(messageOf(error));
    return isDamaged ? this.#discard() : explained;
  }

  #discard(): Refusal {
    this[Symbol.dispose]();
    // Another process may have replaced it already.
    const isOurs = statIfPresent(this.path)?.ino === this.#inode;
    if (isOurs) IndexDatabase.remove({ stateDir: dirname(this.path) });
    return new Refusal(
      "damaged",
      `Cannot read the index "${this.path}": it was damaged and has been removed. Repeat the call to rebuild it`,
      { rebuilds: true },
    );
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
    if (idleMs > OTHER_FORMATS_KEPT_MS) removeIfPresent(path);
  }
}
