import { assertEquals, assertRejects, assertStringIncludes, assertThrows } from "@std/assert";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { isOnSharedDrive } from "../../src/core/project/state_folder.ts";
import { Store } from "../../src/core/engine/store.ts";
import { scratch } from "../support/scratch.ts";

const FIRST = "CREATE TABLE notes (text TEXT)";
const SECOND = "ALTER TABLE notes ADD COLUMN kind TEXT DEFAULT 'plain'";

function firstFormat(stateDir: string) {
  const store = new Store({ stateDir, migrations: [FIRST] });
  store.run("INSERT INTO notes VALUES ('kept')");
  return store;
}

Deno.test("a migration is backed up, whole or not at all, and an older program stands back", async () => {
  await using project = await scratch({}, { git: false });
  const stateDir = join(project.dir, "state");
  const old = firstFormat(stateDir);
  await assertRejects(() =>
    new Store({ stateDir, migrations: [FIRST, `${SECOND}; NOT SQL`] }).refresh()
  );
  assertEquals(Object.keys(old.get("SELECT * FROM notes")), ["text"]);

  const newer = new Store({ stateDir, migrations: [FIRST, SECOND] });
  await newer.refresh();
  assertEquals({ ...newer.get("SELECT * FROM notes") }, { text: "kept", kind: "plain" });
  const backup = [...Deno.readDirSync(stateDir)].find(({ name }) => name.endsWith(".bak"));
  using copy = new DatabaseSync(join(stateDir, backup.name));
  assertEquals({ ...copy.prepare("SELECT * FROM notes").get() }, { text: "kept" });

  assertThrows(() => old.run("DELETE FROM notes"), Error, "it has format 2");
  await assertRejects(
    () => new Store({ stateDir, migrations: [FIRST] }).refresh(),
    Error,
    "Update GraphyLoop",
  );
  for (const store of [old, newer]) store.close();
});

Deno.test("a write that throws leaves nothing behind", async () => {
  await using project = await scratch({}, { git: false });
  const store = firstFormat(join(project.dir, "state"));
  assertThrows(() =>
    store.write(() => {
      store.run("DELETE FROM notes");
      throw new Error("stop");
    })
  );
  assertEquals(store.all("SELECT * FROM notes").length, 1);
  store.close();
});

Deno.test("a synced folder gets a rollback journal", async () => {
  await using project = await scratch({}, { name: "Dropbox" });
  const { stateFile, stateDir } = await project.json(["status"]);
  assertEquals(isOnSharedDrive({ root: project.home, stateDir: project.home }), false);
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
