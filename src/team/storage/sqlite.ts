import { DatabaseSync } from "node:sqlite";
import type { Database, SqlQuery } from "./database.ts";
import { Turns } from "./turns.ts";

/** Opens, or creates, a team's database in one file that only the user can read. */
export function openSqlite(path: string): Database {
  Deno.openSync(path, { write: true, create: true, mode: 0o600 }).close();
  const database = new DatabaseSync(path);
  database.exec(`PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL; PRAGMA secure_delete = ON`);
  // deno-lint-ignore require-await
  const run: SqlQuery = async (sql, ...values) =>
    database.prepare(sql.replaceAll("$", "?")).all(...values) as never[];

  // There is one connection, so a statement must not slip into another request's transaction.
  const turns = new Turns();
  const inTurn = <T>(action: () => Promise<T>) => turns.take(path, action);
  return {
    query: (sql, ...values) => inTurn(() => run(sql, ...values)),
    transaction: (action) =>
      inTurn(async () => {
        database.exec("BEGIN IMMEDIATE");
        try {
          const result = await action(run);
          database.exec("COMMIT");
          return result;
        } finally {
          if (database.isTransaction) database.exec("ROLLBACK");
        }
      }),
    // Every transaction here already runs alone.
    lockAll: () => Promise.resolve(),
    [Symbol.asyncDispose]: () => inTurn(() => Promise.resolve(database.close())),
  };
}
