import { assertEquals, assertRejects, assertStringIncludes, assertThrows } from "@std/assert";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { isOnSharedDrive } from "../../src/core/project/state_folder.ts";
import { MIGRATIONS } from "../../src/core/engine/migrations.ts";
import { Store } from "../../src/core/engine/store.ts";
import { scratch } from "../support/scratch.ts";

const JOTTINGS = "CREATE TABLE jottings (text TEXT)";
const SECOND = "ALTER TABLE jottings ADD COLUMN kind TEXT DEFAULT 'plain'";

function firstFormat(stateDir: string) {
  const store = new Store({ stateDir });
  store.run(JOTTINGS);
  store.run("INSERT INTO jottings VALUES ('kept')");
  return store;
}

/** Opens the state as a later program would, which has one more migration. */
async function openAsLater(stateDir: string, migration: string) {
  const store = new Store({ stateDir });
  MIGRATIONS.push(migration);
  await store.refresh().finally(() => MIGRATIONS.pop());
  return store;
}

Deno.test("a migration is backed up, whole or not at all, and an older program stands back", async () => {
  await using project = await scratch({}, { git: false });
  const stateDir = join(project.dir, "state");
  const old = firstFormat(stateDir);
  await assertRejects(() => openAsLater(stateDir, `${SECOND}; NOT SQL`), Error, "syntax error");
  assertEquals(Object.keys(old.get("SELECT * FROM jottings")), ["text"]);

  const newer = await openAsLater(stateDir, SECOND);
  assertEquals({ ...newer.get("SELECT * FROM jottings") }, { text: "kept", kind: "plain" });
  const backup = [...Deno.readDirSync(stateDir)].find(({ name }) => name.endsWith(".bak"));
  using copy = new DatabaseSync(join(stateDir, backup.name));
  assertEquals({ ...copy.prepare("SELECT * FROM jottings").get() }, { text: "kept" });

  const later = MIGRATIONS.length + 1;
  assertThrows(() => old.run("DELETE FROM jottings"), Error, `it has format ${later}`);
  await assertRejects(() => new Store({ stateDir }).refresh(), Error, "Update GraphyLoop");
  for (const store of [old, newer]) store.close();
});

Deno.test("a write that throws leaves nothing behind", async () => {
  await using project = await scratch({}, { git: false });
  const store = firstFormat(join(project.dir, "state"));
  assertThrows(() =>
    store.write(() => {
      store.run("DELETE FROM jottings");
      throw new Error("stop");
    })
  );
  assertEquals(store.all("SELECT * FROM jottings").length, 1);
  store.close();
});

Deno.test("a synced folder gets a rollback journal", async () => {
  await using project = await scratch({}, { name: "Dropbox" });
  const { stateFile, stateDir } = await project.json(["status"]);
  assertEquals(await isOnSharedDrive({ root: project.home, stateDir: project.home }), false);
  await project.cli(["memory", "store", "kept"]);
  using database = new DatabaseSync(stateFile);
  assertEquals(database.prepare("PRAGMA journal_mode").get().journal_mode, "delete", stateDir);
});

Deno.test("a damaged database is named and left exactly as it is", async () => {
  await using project = await scratch();
  const rubbish = "not a database ".repeat(500);
  await project.write({ ".git/graphyloop/state.db": rubbish });
  for (const args of [["memory", "store", "x"], ["run", "list"]]) {
    const { code, error } = await project.json(args);
    assertEquals(code, "damaged");
    assertStringIncludes(error, "state.db");
  }
  assertEquals(await project.read(".git/graphyloop/state.db"), rubbish);
});
