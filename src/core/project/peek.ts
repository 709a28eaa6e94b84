import type { SQLInputValue } from "node:sqlite";
import { Sqlite } from "../../lib/sqlite.ts";
import { stateFile } from "../engine/state_files.ts";
import type { Location } from "./location.ts";

/**
 * The rows of a query of existing state, or `undefined` if only the engine can tell. It shows that
 * there is nothing to do in a tenth of the time that the sandbox takes to start.
 */
export function peek<Row>(location: Location, sql: string, ...values: SQLInputValue[]) {
  try {
    using database = new Sqlite(stateFile(location), 0);
    return database.all<Row>(sql, ...values);
  } catch {
    // The engine knows how to wait for, copy or explain a state that is busy, read-only or damaged.
    return undefined;
  }
}
