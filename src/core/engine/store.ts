import { backup, type SQLInputValue } from "node:sqlite";
import { statIfPresent } from "../../lib/files.ts";
import { explainSqlite, Sqlite } from "../../lib/sqlite.ts";
import { Refusal } from "../errors.ts";
import { MIGRATIONS } from "./migrations.ts";
import { ensureStateDir, stateFile } from "./state_files.ts";

const LOG_BYTES = 4_000_000;

/** How to open a project's database. */
export interface StoreOptions {
  stateDir: string;
  /** Where a read-only state folder was copied to be read. Changes to it are refused. */
  copyDir?: string;
  /** Use a rollback journal, because this drive cannot be trusted with WAL. */
  sharedDrive?: boolean;
  lockTimeoutMs?: number;
}

/**
 * `state.db`. Until the first write there is no file and reads see empty tables, so looking at a
 * project leaves nothing in it. A write has reached the disk when `write` returns.
 */
export class Store {
  readonly path: string;
  readonly #opened: string;
  #file?: Sqlite;
  #inode?: number | null;
  #standIn?: Sqlite;

  constructor(private readonly options: StoreOptions) {
    this.path = stateFile(options);
    this.#opened = stateFile({ stateDir: options.copyDir ?? options.stateDir });
  }

  /** Opens the file once it exists, backing up an older format before migrating it. */
  async refresh(): Promise<void> {
    const info = statIfPresent(this.#opened);
    // Writes to a file that was deleted or replaced under us would be acknowledged and then lost.
    if (this.#file && info?.ino !== this.#inode) this.close();
    if (this.#file || !info) return;
    const file = this.#connect();
    const format = this.#formatOf(file);
    if (format > 0 && format < MIGRATIONS.length && !this.options.copyDir) {
      await backup(file.connection, `${this.path}.format-${format}.${crypto.randomUUID()}.bak`);
    }
    this.#adopt(file);
  }

  /** The first row of a query, if any. */
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#readable.get(sql, ...values);
  }

  /** Every row of a query. */
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#readable.all(sql, ...values);
  }

  /** Runs a statement that changes rows, in the current `write` or in one of its own. */
  run(sql: string, ...values: SQLInputValue[]): { changes: number; id: number } {
    return this.write(() => this.#file!.run(sql, ...values));
  }

  /** Runs several queries against one moment's state. */
  read<T>(action: () => T): T {
    return this.#readable.transaction("read", action);
  }

  /** Runs `action`, which must not await, alone among all processes: whole or not at all. */
  write<T>(action: () => T): T {
    if (!this.options.copyDir || this.#file?.connection.isTransaction) return this.derive(action);
    return this.derive(() => {
      const changes = () => this.get<{ count: number }>("SELECT total_changes() AS count")!.count;
      const [before, result] = [changes(), action()];
      if (changes() === before) return result;
      throw new Refusal("unavailable", `Cannot write "${this.path}": its folder is read-only`);
    });
  }

  /** A `write` of what can be worked out again, which a copy of read-only state therefore takes. */
  derive<T>(action: () => T): T {
    const current = this.#file ?? this.#standIn;
    if (current?.connection.isTransaction) return current.transaction("write", action);
    const file = this.#file ?? this.#create();
    return file.transaction("write", () => {
      // A newer program may have migrated the file since this one opened it.
      this.#formatOf(file);
      return action();
    });
  }

  /** Closes the connection. Closing twice is safe. */
  close(): void {
    for (const database of [this.#file, this.#standIn]) database?.[Symbol.dispose]();
    this.#file = this.#standIn = undefined;
  }

  /** Rewords a SQLite failure of this file so that it names the cause and the way out. */
  explain(error: unknown): unknown {
    return explainSqlite(error, `"${this.path}"`);
  }

  get #readable(): Sqlite {
    return this.#file ?? (this.#standIn ??= emptyTables());
  }

  #create(): Sqlite {
    if (!this.options.copyDir) ensureStateDir(this.options);
    return this.#adopt(this.#connect());
  }

  #connect(): Sqlite {
    const file = new Sqlite(this.#opened, this.options.lockTimeoutMs);
    this.#inode = statIfPresent(this.#opened)?.ino;
    return file;
  }

  /** A file's format. It refuses one that is newer than this program. */
  #formatOf({ format }: Sqlite): number {
    if (format <= MIGRATIONS.length) return format;
    throw new Refusal(
      "unavailable",
      `Cannot open "${this.path}": it has format ${format} and this version reads up to ${MIGRATIONS.length}. Update GraphyLoop`,
    );
  }

  #adopt(file: Sqlite): Sqlite {
    try {
      const behind = this.#formatOf(file) < MIGRATIONS.length;
      file.configure(this.options);
      // Or else the log stays as long as the largest write ever made it.
      file.exec(`PRAGMA journal_size_limit = ${LOG_BYTES}`);
      if (behind) {
        file.transaction("write", () => {
          for (const sql of MIGRATIONS.slice(this.#formatOf(file))) file.exec(sql);
          file.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
        });
      }
    } catch (error) {
      file[Symbol.dispose]();
      throw error;
    }
    this.close();
    return this.#file = file;
  }
}

function emptyTables(): Sqlite {
  const database = new Sqlite(":memory:");
  database.exec(`${MIGRATIONS.join("\n")}; PRAGMA query_only = ON`);
  return database;
}
