import { assertEquals, assertStringIncludes } from "@std/assert";
import { Buffer } from "node:buffer";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ASSET_ROOT } from "../../embedded.ts";
import { DatabaseSync } from "node:sqlite";
import { assertIntact, assertRefused, inUse } from "./support.ts";

const READERS = ["status", "memory search jobs", "memory export", "memory store more", "run show"];

/** Where in the file each of these tables begins. */
function offsetsOf(path: string, ...tables: string[]): number[] {
  using database = new DatabaseSync(path);
  database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  const start = database.prepare(
    "SELECT (rootpage - 1) * page_size AS at FROM sqlite_master, pragma_page_size WHERE name = ?",
  );
  return tables.map((table) => start.get(table).at);
}

Deno.test("a damaged header or inner page is named, left alone, and whole once restored", async () => {
  await using project = await inUse();
  const pages = offsetsOf(project.database, "memories", "tasks");
  const whole = await Deno.readFile(project.database);
  for (const offsets of [[0], pages]) {
    const damaged = whole.slice();
    for (const at of offsets) damaged.fill(120, at, at + 100);
    await Deno.writeFile(project.database, damaged);
    await assertRefused(project.cli, READERS, /state\.db": it is damaged/);
    assertEquals(Buffer.compare(await Deno.readFile(project.database), damaged), 0);
  }
  await Deno.writeFile(project.database, whole);
  await assertIntact(project);
});

Deno.test("a damaged index is rebuilt without a word", async () => {
  await using project = await inUse();
  await project.cli(["index"]);
  const index = readdirSync(project.stateDir).find((name) => /^index.*\.db$/.test(name));
  await project.write({ [join(project.stateDir, index)]: "not a database ".repeat(500) });
  assertStringIncludes((await project.cli(["context", "total"])).stdout, "function total");
});

Deno.test("a process killed halfway through a migration leaves the old format whole", async () => {
  await using project = await inUse();
  // With a tiny cache, half-made changes reach the disk. The count then takes minutes.
  const slow = `PRAGMA cache_size = 1; DROP TABLE attempts; UPDATE memories SET content = '';
    CREATE TABLE filler AS WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n)
    SELECT zeroblob(1000) FROM n LIMIT 2000;
    WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n LIMIT 1e9) SELECT count(*) FROM n`;
  const script = join(project.dir, "migrate.ts");
  await project.write({
    [script]: `import { Store } from "${import.meta.resolve("../../src/core/engine/store.ts")}";
      import { MIGRATIONS } from "${import.meta.resolve("../../src/core/engine/migrations.ts")}";
      MIGRATIONS.push(${JSON.stringify(slow)});
      await new Store({ stateDir: ${JSON.stringify(project.stateDir)} }).refresh();`,
  });
  const logSize = () => Deno.stat(`${project.database}-wal`).then(({ size }) => size, () => 0);
  const before = await logSize();
  const args = ["run", "-A", "--config", join(ASSET_ROOT, "deno.json"), script];
  const child = new Deno.Command(Deno.execPath(), { args }).spawn();
  let ended = false;
  child.status.then(() => ended = true);
  while (!ended && await logSize() < before + 500_000);
  child.kill("SIGKILL");
  await child.status;

  await assertIntact(project);
  assertEquals(readdirSync(project.stateDir).filter((name) => name.endsWith(".bak")).length, 1);
});
