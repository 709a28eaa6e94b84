/** What a statement can be given. */
export type Value = string | number | null;

/** Runs one statement, whose parameters are `$1`, `$2` and so on, and returns its rows. */
export type SqlQuery = <Row>(sql: string, ...values: Value[]) => Promise<Row[]>;

/** All that the server asks of SQLite or PostgreSQL. Every statement is the same for both. */
export interface Database extends AsyncDisposable {
  query: SqlQuery;
  /** Whole or not at all, and durable once it resolves. `action` must use only its own `query`. */
  transaction<T>(action: (query: SqlQuery) => Promise<T>): Promise<T>;
  /** Makes the transaction that runs it the only one to have done so, among all servers. */
  lockAll(query: SqlQuery): Promise<unknown>;
}

/** `count` parameters for a list, numbered on from `after`. */
export function parameters(count: number, after = 0): string {
  return Array.from({ length: count }, (_, at) => `$${after + at + 1}`).join(", ");
}
