import { join } from "node:path";
import { stateFile } from "../../core/engine/state_files.ts";
import { messageOf } from "../../core/errors.ts";
import type { Project } from "../../core/project/project.ts";
import { entriesIfPresent, ifPresent } from "../../lib/files.ts";
import { tryJson } from "../../lib/json.ts";
import { mapStrings } from "../../lib/map_strings.ts";
import { Sqlite } from "../../lib/sqlite.ts";
import { tryDecodeText } from "../../lib/text/decode.ts";
import { type Secret, ValueMatcher } from "./value_matcher.ts";

const LOCK_TIMEOUT_MS = 10_000;
const DATABASE = /\.db(?:\..*\.bak)?$/;
const SQLITE_SIDECAR = /-(?:wal|shm|journal)$/;

// Search terms are pieces of the text. Memory builds them again when it finds this mark.
const FORGET_SEARCH_TERMS = `
  INSERT INTO memory_index (memory_index) VALUES ('delete-all');
  DELETE FROM memory_terms;
  UPDATE memory_marks SET value = 'scrubbed' WHERE key = 'analyser'`;

/** What a scrub did. */
export interface Scrubbed {
  /** How many database rows and files held a secret. */
  cleaned: number;
  /** What could not be cleaned, and why. */
  warnings: string[];
}

/**
 * Removes secrets from all that the project has stored: the database and its backups, logs,
 * reports and the code index. It runs on the host, because the engine is never handed a value.
 */
export async function scrub(project: Project, secrets: readonly Secret[]): Promise<Scrubbed> {
  const matcher = new ValueMatcher(secrets);
  const scrubbed: Scrubbed = { cleaned: 0, warnings: [] };
  const files = secrets.length > 0 ? stateFiles(project.stateDir) : [];
  for (const { name, path } of files) {
    try {
      if (DATABASE.test(name)) scrubbed.cleaned += await scrubDatabase(project, path, matcher);
      else if (!SQLITE_SIDECAR.test(name)) scrubbed.cleaned += +scrubFile(path, matcher);
    } catch (error) {
      // One locked or damaged file must not leave the secret in all the others.
      scrubbed.warnings.push(
        `"${path}" may still hold the value (${messageOf(error)}). Store it again to retry`,
      );
    }
  }
  return scrubbed;
}

/** The regular files of a state folder. Workers' worktrees hold the user's code, not our state. */
function stateFiles(folder: string, top = folder): { name: string; path: string }[] {
  const entries = entriesIfPresent(folder);
  if (folder !== top && entries.some(({ name }) => name === ".git")) return [];
  return entries.flatMap(({ name, isFile, isDirectory }) => {
    const path = join(folder, name);
    // Packages that were set up on their own have their own vaults and engines.
    if (isDirectory) return path === join(top, "packages") ? [] : stateFiles(path, top);
    return isFile ? [{ name, path }] : [];
  });
}

async function scrubDatabase(project: Project, path: string, matcher: ValueMatcher) {
  using database = new Sqlite(path, LOCK_TIMEOUT_MS);
  // An id that changes does so in every table, so references hold again at the end.
  database.exec("PRAGMA foreign_keys = OFF; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY");
  database.connection.function("holds_secret", (text) => +(matcher.find(String(text)).length > 0));
  database.connection.function("scrubbed", (text) => scrubField(String(text), matcher));
  const changes = database.transaction("write", () => {
    const rows = database.all<{ name: string; wr: number }>(
      "SELECT name, wr FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
    ).reduce((sum, { name, wr }) => sum + scrubTable(database, name, !wr), 0);
    if (rows > 0 && path.startsWith(stateFile(project))) database.exec(FORGET_SEARCH_TERMS);
    return rows;
  });
  if (changes > 0 && path === stateFile(project)) await project.engine.memory.reindex();
  // Also without changes: the log keeps pages of rows that have since been deleted.
  if (database.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")!.busy) {
    throw new Error("another process is reading it");
  }
  return changes;
}

/** Scrubs a table and returns how many rows held a secret. */
function scrubTable(database: Sqlite, table: string, hasRowid: boolean): number {
  const named = database.all<{ name: string }>("SELECT name FROM pragma_table_info(?)", table);
  const columns = [...hasRowid ? ["rowid"] : [], ...named.map(({ name }) => `"${name}"`)];
  const isTainted = (column: string) =>
    `iif(typeof(${column}) = 'text', holds_secret(${column}), 0)`;
  const { rows } = database.get<{ rows: number }>(
    `SELECT count(*) AS rows FROM "${table}" WHERE ${columns.map(isTainted).join(" OR ")}`,
  )!;
  if (rows === 0) return 0;
  // An update would spare the stale copies that SQLite leaves in a page when it moves rows.
  const clean = columns.map((column) =>
    `iif(${isTainted(column)}, scrubbed(${column}), ${column})`
  );
  database.exec(
    `CREATE TEMP TABLE kept AS SELECT ${clean} FROM "${table}";
     DELETE FROM "${table}";
     INSERT OR REPLACE INTO "${table}" (${columns}) SELECT * FROM kept;
     DROP TABLE kept`,
  );
  return rows;
}

function scrubField(text: string, matcher: ValueMatcher): string {
  const redact = (part: string) => matcher.redact(part);
  const value = /^[[{"]/.test(text) ? tryJson(text) : undefined;
  // Replacing in the text of JSON could cut an escape in two.
  return value === undefined ? redact(text) : JSON.stringify(mapStrings(value, redact));
}

function scrubFile(path: string, matcher: ValueMatcher): boolean {
  const text = ifPresent(() => tryDecodeText(Deno.readFileSync(path))) ?? "";
  const clean = matcher.redact(text);
  // In place, so that a worker that is appending to a log keeps its file.
  if (clean !== text) Deno.writeTextFileSync(path, clean);
  return clean !== text;
}
