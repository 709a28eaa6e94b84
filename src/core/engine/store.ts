import { backup, DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { statIfPresent } from "../../lib/files.ts";
import { messageOf, Refusal } from "../errors.ts";
import { MIGRATIONS } from "./migrations.ts";
import { ensureStateDir, stateFile } from "./state_files.ts";

/** How to open a project's database. */
export interface StoreOptions {
  stateDir: string;
  /** Use a rollback journal, because this drive cannot be trusted with WAL. */
  sharedDrive?: boolean;
  lockTimeoutMs?: number;
  migrations?: readonly string[];
}

/**
 * `state.db`. Until the first write there is no file and reads see empty tables, so looking at a
 * project leaves nothing in it. A write has reached the disk when `write` returns.
 */
export class Store {
  readonly path: string;
  readonly #options: Required<StoreOptions>;
  readonly #statements = new Map<string, StatementSync>();
  #database?: DatabaseSync;
  #onDisk = false;
  #transaction?: "read" | "write";

  constructor(
    { stateDir, sharedDrive = false, lockTimeoutMs = 30_000, migrations = MIGRATIONS }:
      StoreOptions,
  ) {
    this.#options = { stateDir, sharedDrive, lockTimeoutMs, migrations };
    this.path = stateFile({ stateDir });
  }

  /** Opens the file once it exists, backing up an older format before migrating it. */
  async refresh(): Promise<void> {
    const exists = statIfPresent(this.path) !== undefined;
    // Writes to a file that was deleted under us would be acknowledged and then lost.
    if (this.#onDisk && !exists) this.close();
    if (this.#onDisk || !exists) return;
    const database = this.#connect();
    const format = this.#formatOf(database);
    if (format > 0 && format < this.#options.migrations.length) {
      await backup(database, `${this.path}.format-${format}.${crypto.randomUUID()}.bak`);
    }
    this.#adopt(database);
  }

  /** The first row of a query, if any. */
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepare(sql).get(...values.map(storable)) as Row | undefined;
  }

  /** Every row of a query. */
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepare(sql).all(...values.map(storable)) as Row[];
  }

  /** Runs a statement that changes rows, in the current `write` or in one of its own. */
  run(sql: string, ...values: SQLInputValue[]): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.write(() =>
      this.#prepare(sql).run(...values.map(storable))
    );
    return { changes: Number(changes), id: Number(lastInsertRowid) };
  }

  /** Runs several queries against one moment's state. */
  read<T>(action: () => T): T {
    return this.#transaction ? action() : this.#transact("read", action);
  }

  /** Runs `action`, which must not await, alone among all processes: whole or not at all. */
  write<T>(action: () => T): T {
    if (this.#transaction === "write") return action();
    if (this.#transaction) throw new Error("Cannot write inside a read of the store");
    if (!this.#onDisk) {
      ensureStateDir(this.#options);
      this.#adopt(this.#connect());
    }
    return this.#transact("write", () => {
      // A newer program may have migrated the file since this one opened it.
      this.#refuseNewer(this.get<{ user_version: number }>("PRAGMA user_version")!.user_version);
      return action();
    });
  }

  /** Closes the connection. Closing twice is safe. */
  close(): void {
    this.#statements.clear();
    this.#database?.close();
    this.#database = undefined;
    this.#onDisk = false;
  }

  /** Rewords a SQLite failure of this file so that it names the cause and the way out. */
  explain(error: unknown): unknown {
    if (error instanceof Refusal) return error;
    const reason = messageOf(error);
    if (/file is not a database|disk image is malformed|malformed database schema/.test(reason)) {
      return new Refusal(
        "damaged",
        `Cannot read "${this.path}": it is damaged (${reason}) and was left as it is. Restore a copy, or move it aside to start afresh`,
      );
    }
    if (reason.includes("readonly database")) {
      return new Refusal(
        "unavailable",
        `Cannot use "${this.path}": it or its folder is read-only, and even reading takes a lock there`,
      );
    }
    if (/database is locked|disk is full|disk I\/O|open database/.test(reason)) {
      return new Refusal("unavailable", `Cannot use "${this.path}": ${reason}`);
    }
    return error;
  }

  #transact<T>(kind: "read" | "write", action: () => T): T {
    this.#prepare(kind === "write" ? "BEGIN IMMEDIATE" : "BEGIN").run();
    this.#transaction = kind;
    try {
      const result = action();
      this.#prepare("COMMIT").run();
      return result;
    } finally {
      this.#transaction = undefined;
      if (this.#database!.isTransaction) this.#database!.exec("ROLLBACK");
    }
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) {
      this.#database ??= this.#emptyStandIn();
      this.#statements.set(sql, statement = this.#database.prepare(sql));
    }
    return statement;
  }

  #emptyStandIn(): DatabaseSync {
    const database = new DatabaseSync(":memory:");
    database.exec(`${this.#options.migrations.join("\n")}; PRAGMA query_only = ON`);
    return database;
  }

  #connect(): DatabaseSync {
    const database = new DatabaseSync(this.path);
    database.exec(`PRAGMA busy_timeout = ${this.#options.lockTimeoutMs}`);
    return database;
  }

  #formatOf(database: DatabaseSync): number {
    return this.#refuseNewer(Number(database.prepare("PRAGMA user_version").get()!.user_version));
  }

  #refuseNewer(format: number): number {
    const known = this.#options.migrations.length;
    if (format <= known) return format;
    throw new Refusal(
      "unavailable",
      `Cannot open "${this.path}": it has format ${format} and this version reads up to ${known}. Update GraphyLoop`,
    );
  }

  #adopt(database: DatabaseSync): void {
    const { migrations } = this.#options;
    try {
      const behind = this.#formatOf(database) < migrations.length;
      this.#chooseJournal(database);
      // Deleted text is overwritten, so a forgotten memory or a scrubbed secret is really gone.
      database.exec("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON");
      if (behind) {
        database.exec("BEGIN IMMEDIATE");
        for (const sql of migrations.slice(this.#formatOf(database))) database.exec(sql);
        database.exec(`PRAGMA user_version = ${migrations.length}; COMMIT`);
      }
    } catch (error) {
      database.close();
      throw error;
    }
    this.close();
    this.#database = database;
    this.#onDisk = true;
  }

  #chooseJournal(database: DatabaseSync): void {
    const { sharedDrive, lockTimeoutMs } = this.#options;
    const deadline = performance.now() + lockTimeoutMs;
    while (true) {
      try {
        return database.exec(`PRAGMA journal_mode = ${sharedDrive ? "DELETE" : "WAL"}`);
      } catch (error) {
        // A drive that cannot do WAL keeps the rollback journal, which is slower but as safe.
        if (!messageOf(error).includes("database is locked")) return;
        // SQLite skips its busy handler when several processes switch a new file at once.
        if (performance.now() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + Math.random() * 10);
      }
    }
  }
}

// Text is read back only as far as its first NUL, which would silently drop the rest.
function storable(value: SQLInputValue): SQLInputValue {
  return typeof value === "string" ? value.replaceAll("\0", "\ufffd") : value;
}
