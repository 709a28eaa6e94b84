import type { SQLInputValue } from "node:sqlite";
import type { Store } from "./store.ts";

/** Rows of a query as objects with camel-case keys, less their NULLs. */
export function records<T>(store: Store, sql: string, ...values: SQLInputValue[]): T[] {
  return store.all<Record<string, unknown>>(sql, ...values).map((row) => {
    const record: Record<string, unknown> = {};
    for (const column in row) if (row[column] !== null) record[camelCase(column)] = row[column];
    return record as T;
  });
}

const camelCases = new Map<string, string>();

function camelCase(column: string): string {
  if (!camelCases.has(column)) {
    camelCases.set(column, column.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()));
  }
  return camelCases.get(column)!;
}
