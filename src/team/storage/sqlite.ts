import { Queue } from "../../lib/async.ts";
import { OWNER_ONLY } from "../../lib/replace_file.ts";
import { Sqlite } from "../../lib/sqlite.ts";
import type { Database, SqlQuery } from "./database.ts";

const LOCK_TIMEOUT_MS = 10_000;

/** Opens, or creates, a team's database in one file that only the user can read. */
export function openSqlite(path: string): Database {
  Deno.openSync(path, { write: true, create: true, mode: OWNER_ONLY }).close();
  const database = new Sqlite(path, LOCK_TIMEOUT_MS);
  database.configure();
  // deno-lint-ignore require-await
  const run: SqlQuery = async (sql, ...values) => database.all(sql.replaceAll("$", "?"), ...values);

  // There is one connection, so a statement must not slip into another request's transaction.
  const queue = new Queue();
  return {
    query: (sql, ...values) => queue.run(() => run(sql, ...values)),
    transaction: (action) =>
      queue.run(async () => {
        database.exec("BEGIN IMMEDIATE");
        try {
          const result = await action(run);
          database.exec("COMMIT");
          return result;
        } finally {
          database.rollBack();
        }
      }),
    // Every transaction here already runs alone.
    lockAll: () => Promise.resolve(),
    [Symbol.asyncDispose]: () => queue.run(() => database[Symbol.dispose]()),
  };
}
