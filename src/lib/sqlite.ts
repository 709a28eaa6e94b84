import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { messageOf, Refusal } from "../core/errors.ts";

/** Statements with more values differ with each batch's size, and would only fill a cache. */
const MAX_PREPARED_VALUES = 100;

/** A connection to a SQLite file. It waits for other processes, and prepares a statement once. */
export class Sqlite implements Disposable {
  /** For what needs the connection itself: backups, and functions of our own. */
  readonly connection: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  #reading = false;

  constructor(readonly path: string, private readonly lockTimeoutMs = 30_000) {
    try {
      this.connection = new DatabaseSync(path);
    } catch (error) {
      throw explainSqlite(error, `"${path}"`);
    }
    this.connection.exec(`PRAGMA busy_timeout = ${lockTimeoutMs}`);
  }

  /**
   * Chooses the journal: WAL, unless the drive cannot be trusted with it. A commit has reached the
   * disk when it returns and deleted text is overwritten, unless the file is `disposable`.
   */
  configure({ sharedDrive = false, disposable = false } = {}): void {
    this.#chooseJournal(sharedDrive ? "DELETE" : "WAL");
    this.exec(
      disposable
        ? "PRAGMA synchronous = NORMAL"
        : "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON",
    );
  }

  /** The number that the file's owner gave its format. A new file has 0. */
  get format(): number {
    return this.get<{ user_version: number }>("PRAGMA user_version")!.user_version;
  }

  /** The first row of a query, if any. */
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#execute("get", sql, values) as Row | undefined;
  }

  /** Every row of a query. */
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#execute("all", sql, values) as Row[];
  }

  /** Runs a statement that changes rows. `id` is that of the last row inserted. */
  run(sql: string, ...values: SQLInputValue[]): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.#execute("run", sql, values) as Record<
      string,
      number
    >;
    return { changes: Number(changes), id: Number(lastInsertRowid) };
  }

  /** Runs any number of statements without values. */
  exec(sql: string): void {
    try {
      this.connection.exec(sql);
    } catch (error) {
      throw this.failure(error);
    }
  }

  /**
   * Runs `action`, which must not await, on one moment's state, or as part of the transaction under
   * way. A write is alone among all processes, and whole or not at all.
   */
  transaction<T>(kind: "read" | "write", action: () => T): T {
    if (kind === "write" && this.#reading) throw new Error("Cannot write inside a read");
    if (this.connection.isTransaction) return action();
    this.run(kind === "write" ? "BEGIN IMMEDIATE" : "BEGIN");
    this.#reading = kind === "read";
    try {
      const result = action();
      this.run("COMMIT");
      return result;
    } finally {
      this.#reading = false;
      this.rollBack();
    }
  }

  /** Undoes the transaction under way, if there is one. */
  rollBack(): void {
    if (this.connection.isOpen && this.connection.isTransaction) this.exec("ROLLBACK");
  }

  /** Closes the connection. Closing twice is safe. */
  [Symbol.dispose](): void {
    if (this.connection.isOpen) this.connection.close();
  }

  /** What to throw in place of a statement's error. */
  protected failure(error: unknown): unknown {
    return error;
  }

  #execute(method: "get" | "all" | "run", sql: string, values: SQLInputValue[]): unknown {
    try {
      const statement = values.length > MAX_PREPARED_VALUES
        ? this.connection.prepare(sql)
        : this.#statements.getOrInsertComputed(sql, () => this.connection.prepare(sql));
      return statement[method](...values.map(storable));
    } catch (error) {
      throw this.failure(error);
    }
  }

  #chooseJournal(mode: string): void {
    const deadline = performance.now() + this.lockTimeoutMs;
    while (true) {
      try {
        return this.connection.exec(`PRAGMA journal_mode = ${mode}`);
      } catch (error) {
        // A drive that cannot do WAL keeps the rollback journal, which is slower but as safe.
        if (!messageOf(error).includes("database is locked")) return;
        // SQLite skips its busy handler when several processes switch a new file at once.
        if (performance.now() > deadline) throw this.failure(error);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + Math.random() * 10);
      }
    }
  }
}

/** Rewords SQLite's failure to use a file, called `name`, with the cause and the way out. */
export function explainSqlite(error: unknown, name: string): unknown {
  if (error instanceof Refusal) return error;
  const reason = messageOf(error);
  if (/not a database|image is malformed|malformed database|unsupported file format/.test(reason)) {
    return new Refusal(
      "damaged",
      `Cannot read ${name}: it is damaged (${reason}) and was left as it is. Restore a copy, or move it aside to start afresh`,
    );
  }
  if (reason.includes("readonly database")) {
    return new Refusal(
      "unavailable",
      `Cannot use ${name}: it or its folder is read-only`,
    );
  }
  const isObstacle = /database is locked|disk is full|disk I\/O|open database/.test(reason);
  return isObstacle ? new Refusal("unavailable", `Cannot use ${name}: ${reason}`) : error;
}

// Text is read back only as far as its first NUL, which would silently drop the rest.
function storable(value: SQLInputValue): SQLInputValue {
  return typeof value === "string" ? value.replaceAll("\0", "\ufffd") : value;
}
