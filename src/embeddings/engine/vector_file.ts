import { join } from "node:path";
import type { EngineContext } from "../../core/engine/context.ts";
import { ensureStateDir } from "../../core/engine/state_files.ts";
import { Refusal } from "../../core/errors.ts";
import { removeIfPresent, statIfPresent } from "../../lib/files.ts";
import { explainSqlite, Sqlite } from "../../lib/sqlite.ts";

/** A vector can be made again, which is quicker than a long wait for another process. */
const LOCK_TIMEOUT_MS = 5000;

const SCHEMA = `CREATE TABLE IF NOT EXISTS vectors (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  -- A hash of the text.
  key TEXT NOT NULL,
  model TEXT NOT NULL,
  -- One signed byte for each dimension. Empty if the model cannot read the text.
  vector BLOB NOT NULL,
  UNIQUE (key, model)
) STRICT;
CREATE TABLE IF NOT EXISTS centres (model TEXT PRIMARY KEY, centre TEXT NOT NULL) STRICT`;

/** Where a project's files of vectors are. */
export type Place = Pick<EngineContext, "stateDir" | "sharedDrive">;

/** The file that holds a collection's vectors. It can be deleted at any time. */
export function vectorFile({ stateDir }: Place, collection: string): string {
  return join(stateDir, `${collection}-vectors.db`);
}

/** Runs `action` on a collection's file, which is made if it is absent and again if it is damaged. */
export function withVectorFile<T>(
  place: Place,
  collection: string,
  action: (file: Sqlite) => T,
): T {
  const path = vectorFile(place, collection);
  const attempt = () => {
    try {
      ensureStateDir(place);
      using file = new Sqlite(path, LOCK_TIMEOUT_MS);
      file.configure({ sharedDrive: place.sharedDrive, disposable: true });
      // Much of a short text can be worked out from its vector.
      file.exec(`PRAGMA secure_delete = ON; ${SCHEMA}`);
      return action(file);
    } catch (error) {
      throw explainSqlite(error, `"${path}"`);
    }
  };
  try {
    return attempt();
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "damaged")) throw error;
    for (const suffix of ["", "-wal", "-shm"]) removeIfPresent(path + suffix);
    return attempt();
  }
}

/** Overwrites every model's vectors of the texts that a collection no longer has. */
export function dropVectors(place: Place, collection: string, keptKeys: () => string[]): void {
  if (!statIfPresent(vectorFile(place, collection))) return;
  withVectorFile(place, collection, (file) => {
    const { changes } = file.run(
      "DELETE FROM vectors WHERE key NOT IN (SELECT value FROM json_each(?))",
      JSON.stringify(keptKeys()),
    );
    if (changes > 0) file.get("PRAGMA wal_checkpoint(TRUNCATE)");
  });
}
