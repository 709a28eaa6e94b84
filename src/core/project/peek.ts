import type { SQLInputValue } from "node:sqlite";
import { stateFile } from "../engine/state_files.ts";
import type { Location } from "./location.ts";
import { Sqlite } from "../../lib/sqlite.ts";

/**
 * Whether a query of the state may have a row. Most events concern no run and no memory, and this
 * tells so in a tenth of the time that the sandbox takes to start.
 */
export function mayHaveRow(location: Location, sql: string, ...values: SQLInputValue[]): boolean {
  try {
    using database = new Sqlite(stateFile(location), 0);
    return database.get(sql, ...values) !== undefined;
  } catch {
    // The engine knows how to wait for, copy or explain a state that is busy, read-only or damaged.
    return true;
  }
}
