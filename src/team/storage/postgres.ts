import postgres from "postgres";
import type { Database, SqlQuery } from "./database.ts";

const BIGINT = 20;
/** Longer statements differ with each batch's size, and would only fill the server's cache. */
const MAX_PREPARED_VALUES = 100;
const SETUP_LOCK = 0x67726170;

/** Connects to PostgreSQL. A lost connection fails its own statements and is then made again. */
export function openPostgres(url: string): Database {
  const pool = postgres(url, {
    connect_timeout: 5,
    query_timeout: 30,
    backoff: (attempt) => Math.min(0.05 * attempt, 1),
    onnotice() {},
    types: { bigint: { to: BIGINT, from: [BIGINT], parse: Number, serialize: String } },
  });
  const queryOn = (sql: Pick<typeof pool, "unsafe">): SqlQuery => (text, ...values) =>
    sql.unsafe<never[]>(text, values, { prepare: values.length <= MAX_PREPARED_VALUES })
      .then((rows) => [...rows]);
  return {
    query: queryOn(pool),
    transaction: <T>(action: (query: SqlQuery) => Promise<T>) =>
      pool.begin("isolation level read committed", async (sql) => {
        // A replica that freezes while it holds a tenant's lock must not stop the others for good.
        await sql`SET LOCAL idle_in_transaction_session_timeout = '15s'`;
        return await action(queryOn(sql));
      }) as Promise<T>,
    lockAll: (query) => query(`SELECT pg_advisory_xact_lock(${SETUP_LOCK})`),
    [Symbol.asyncDispose]: () => pool.end({ timeout: 5 }),
  };
}
