import { assertEquals, assertThrows } from "@std/assert";
import { join } from "node:path";
import { explainSqlite, Sqlite } from "../../src/lib/sqlite.ts";
import { scratch } from "../support/scratch.ts";

Deno.test("a transaction is whole or not at all, and a read cannot become a write", () => {
  using database = new Sqlite(":memory:");
  database.exec("CREATE TABLE notes (text TEXT NOT NULL)");
  const add = (text) =>
    database.transaction("write", () => database.run("INSERT INTO notes VALUES (?)", text));
  assertThrows(() => database.transaction("write", () => [add("lost"), add(null)]));
  assertThrows(() => database.transaction("read", () => add("lost")), Error, "inside a read");
  add("past\0a NUL");
  assertEquals(database.all("SELECT * FROM notes").map(({ text }) => text), ["past\ufffda NUL"]);
});

Deno.test("a connection is durable unless disposable, and a lock held too long is named", async () => {
  await using project = await scratch({}, { git: false });
  const path = join(project.root, "a.db");
  using one = new Sqlite(path);
  const settings = () =>
    ["journal_mode", "synchronous"].map((name) => one.get(`PRAGMA ${name}`)[name]);
  one.configure({ sharedDrive: true, disposable: true });
  assertEquals(settings(), ["delete", 1]);
  one.configure();
  assertEquals([...settings(), one.get("PRAGMA secure_delete").secure_delete], ["wal", 2, 1]);

  using other = new Sqlite(path, 1);
  const error = assertThrows(() => one.transaction("write", () => other.exec("BEGIN IMMEDIATE")));
  assertEquals(explainSqlite(error, "it").message, "Cannot use it: database is locked");
});
