import { join, resolve } from "node:path";
import { messageOf, Refusal } from "../../core/errors.ts";
import { Queue } from "../../lib/async.ts";
import { sha256 } from "../../lib/hash.ts";
import { ownFile, secretFromEnvironment } from "../member/own_files.ts";
import { teamFolder } from "../member/folder.ts";
import type { Database } from "./database.ts";
import schema from "./schema.sql" with { type: "text" };

/** Entry `n` takes the database from format `n` to `n + 1`. A released entry never changes. */
const MIGRATIONS = [schema];

/** Where a server keeps its data: in PostgreSQL, or else in a folder. */
export interface StorageOptions {
  databaseUrl?: string;
  dataDir?: string;
}

/** A team's database, and the key of its audit chains, which is never stored in it. */
export interface Storage extends Database {
  /** Where it is, for a person. */
  name: string;
  auditKey: string;
  /** This replica's changes, by tenant. */
  writers: Queue;
}

/** Opens the storage that the options and the environment name. */
export async function openStorage({ databaseUrl, dataDir }: StorageOptions): Promise<Storage> {
  if (databaseUrl !== undefined && dataDir !== undefined) {
    throw new Refusal("usage", "Cannot use both --database-url and --data-dir: choose one");
  }
  const auditKey = secretFromEnvironment("GRAPHYLOOP_TEAM_AUDIT_KEY");
  const url = databaseUrl ?? (dataDir ? "" : Deno.env.get("GRAPHYLOOP_TEAM_DATABASE_URL"));
  if (!url) {
    const folder = resolve(dataDir ?? join(teamFolder(), "server"));
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { openSqlite } = await import("./sqlite.ts");
    const path = join(folder, "team.db");
    return await prepare(`"${path}"`, () => openSqlite(path), auditKey ?? keyIn(folder));
  }
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new Refusal("usage", `Cannot use the database URL: it must start with "postgres://"`);
  }
  if (auditKey === undefined) {
    throw new Refusal(
      "usage",
      "Cannot use PostgreSQL without GRAPHYLOOP_TEAM_AUDIT_KEY: set it to one random value of 32 or more characters on every replica",
    );
  }
  const { openPostgres } = await import("./postgres.ts");
  return await prepare("PostgreSQL", () => openPostgres(url), auditKey);
}

/** Opens a database and brings its tables up to date. Any number of servers may do so at once. */
export async function prepare(name: string, open: () => Database, auditKey: string) {
  let database: Database | undefined;
  try {
    await migrate(database = open(), sha256(`audit key ${auditKey}`));
    return { ...database, name, auditKey, writers: new Queue() };
  } catch (error) {
    await database?.[Symbol.asyncDispose]();
    throw new Refusal("unavailable", `Cannot open the team's data in ${name}: ${messageOf(error)}`);
  }
}

function migrate(database: Database, keyCheck: string): Promise<void> {
  return database.transaction(async (query) => {
    await database.lockAll(query);
    await query("CREATE TABLE IF NOT EXISTS team_format (format BIGINT, key_check TEXT)");
    const [found] = await query<{ format: number; key_check: string }>("SELECT * FROM team_format");
    const [format, known] = [found?.format ?? 0, MIGRATIONS.length];
    if (format > known) {
      throw new Error(
        `it has format ${format} and this version reads up to ${known}. Update GraphyLoop`,
      );
    }
    // One entry sealed with another key would break a chain for good.
    if (found && found.key_check !== keyCheck) {
      throw new Error("it was set up with another audit key. Give that key");
    }
    if (format === known) return;
    const statements = MIGRATIONS.slice(format).flatMap((sql) => sql.split(/;\s*$/m));
    for (const statement of statements.filter((text) => text.trim())) await query(statement);
    await query("DELETE FROM team_format");
    await query("INSERT INTO team_format VALUES ($1, $2)", known, keyCheck);
  });
}

function keyIn(folder: string): string {
  return ownFile(join(folder, "audit.key"), crypto.getRandomValues(new Uint8Array(32)).toHex());
}
