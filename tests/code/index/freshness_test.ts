import { assert, assertEquals, assertMatch, assertNotEquals } from "@std/assert";
import { join } from "node:path";
import { SourceFile } from "../../../src/code/engine/context/source_file.ts";
import { existingIndex } from "../../../src/code/engine/index/open.ts";
import { connect } from "../../support/mcp.ts";
import { scratch } from "../../support/scratch.ts";
import { filler, indexed, spansOf } from "./support.ts";

const TOTAL = "export function total(items: number[]) {\n  return items.length;\n}";

Deno.test("after a branch switch, a running server cuts the new lines", async () => {
  await using project = await scratch({ "cart.ts": `${TOTAL}\n` });
  await project.git("switch", "-qc", "longer");
  await project.write({ "cart.ts": `${"let x;\n".repeat(30)}${TOTAL}\n` });
  await project.commit();
  await using server = await connect(project);
  for (const [branch, first] of [["main", 1], ["longer", 31], ["main", 1]] as const) {
    await project.git("switch", "-q", branch);
    const spans = spansOf(await server.text("code_context", { query: "total" }));
    assertEquals(spans, [{ path: "cart.ts", first, last: first + 2, body: TOTAL }]);
  }
});

Deno.test("an edit that keeps the size and the modification time is seen", async () => {
  await using project = await indexed({ "a.ts": "export const apple = 1;" });
  const path = join(project.root, "a.ts");
  await Deno.utime(path, 1000, 1000);
  await project.index();
  await project.write({ "a.ts": "export const mango = 1;" });
  await Deno.utime(path, 1000, 1000);
  const index = await project.index();
  assertEquals([index.filesDefining("apple"), index.filesDefining("mango")], [[], ["a.ts"]]);
});

Deno.test("a rename or a touch parses nothing, and only the rename is a new generation", async () => {
  await using project = await indexed({ "a.ts": TOTAL, "b.ts": "total([]);" });
  const { generation } = await project.index();
  await project.write({ "a.ts": TOTAL });
  assertEquals((await project.index()).generation, generation);
  await Deno.rename(join(project.root, "a.ts"), join(project.root, "c.ts"));
  const { parsed, removed } = await project.update();
  const index = await project.index();
  assertEquals([parsed, removed, index.paths()], [0, 1, ["b.ts", "c.ts"]]);
  assertEquals(index.filesReferencing("total"), ["b.ts"]);
  assertNotEquals(index.generation, generation);
});

Deno.test("a new worktree reuses its sibling's parse results and keeps its own files", async () => {
  await using project = await scratch({ "a.ts": TOTAL, "b.ts": filler(2) });
  assertEquals((await project.json(["index"])).parsed, 2);
  const cwd = join(project.dir, "second");
  await project.git("worktree", "add", "-q", cwd);
  await Deno.writeTextFile(join(cwd, "b.ts"), "export const zebra = 1;");
  assertEquals((await project.json(["index"], { cwd })).parsed, 1);
  assertEquals((await project.json(["context", "zebra"])).files, []);
});

Deno.test("a query that runs out of time says so, hides stale files and makes headway", async () => {
  const files = (word: string) =>
    Object.fromEntries([1, 2, 3].map((at) => [`f${at}.ts`, `export const ${word}${at} = 1;`]));
  await using project = await indexed(files("old"), { timeLimitMs: 0 });
  assertMatch((await project.ask("")).text, /^Partial answer: 2 files not indexed yet/);
  assertEquals([(await project.index()).partial, (await project.index()).partial], [true, false]);
  await project.write(files("new"));
  assertEquals((await project.index()).paths().length, 1);
});

Deno.test("existingIndex() neither creates nor updates an index", async () => {
  await using project = await indexed({ "a.ts": TOTAL });
  assertEquals(existingIndex(project.context), undefined);
  await project.index();
  await project.write({ "b.ts": TOTAL });
  assertEquals(existingIndex(project.context)?.paths(), ["a.ts"]);
});

Deno.test("a damaged index rebuilds itself within the call", async () => {
  await using project = await indexed({ "a.ts": TOTAL, "b.ts": filler(50) });
  const damages = [
    (bytes: Uint8Array) => bytes.fill(7),
    (bytes: Uint8Array) => bytes.fill(7, 20_000),
    (bytes: Uint8Array) => bytes.subarray(0, bytes.length / 3),
  ];
  for (const damage of damages) {
    const { database } = await project.index();
    database[Symbol.dispose]();
    await Deno.writeFile(database.path, damage(await Deno.readFile(database.path)));
    assertEquals(spansOf((await project.ask("total")).text)[0].body, TOTAL);
  }
});

Deno.test("a running server carries on when its index is deleted or rebuilt", async () => {
  await using project = await scratch({ "cart.ts": TOTAL });
  await using server = await connect(project);
  const ask = async () => spansOf(await server.text("code_context", { query: "total" }))[0].body;
  assertEquals(await ask(), TOTAL);
  const { parsed, path } = await project.json(["index", "--rebuild"]);
  assertEquals([parsed, await ask()], [1, TOTAL]);
  await Deno.remove(path);
  assertEquals(await ask(), TOTAL);
});

Deno.test("many edits leave few segments and contents, and every word findable", async () => {
  await using project = await indexed({ "kept.txt": "walrus" });
  for (let round = 0; round < 30; round++) {
    const names = Array.from({ length: 20 }, (_, at) => `n${at}.txt`);
    await project.write(Object.fromEntries(names.map((name) => [name, `round${round} ${name}`])));
    await project.index();
  }
  const { database } = await project.index();
  const rows = (table: string) => database.all(`SELECT 1 FROM ${table}`).length;
  assert(
    rows("segments") < 15 && rows("contents") < 200,
    `${rows("segments")} ${rows("contents")}`,
  );
  assertEquals((await project.ask("walrus")).files, ["kept.txt"]);
  assertEquals((await project.ask("round3")).files, []);
  assert((await project.ask("round29")).files.length > 5);
});

Deno.test("several processes, each with parse workers, index one repository at once", async () => {
  const files = Array.from(
    { length: 40 },
    (_, at) => [`f${at}.js`, `// ${"word ".repeat(20)}\n`.repeat(200) + `function only${at}() {}`],
  );
  await using project = await scratch(Object.fromEntries(files));
  const queries = ["only0", "only20", "only39"];
  const answers = await Promise.all(queries.map((query) => project.json(["context", query])));
  assertEquals(answers.map(({ files }) => files?.[0]), ["f0.js", "f20.js", "f39.js"]);
  const { files: count, parsed } = await project.json(["index"]);
  assertEquals([count, parsed], [40, 0]);
});

Deno.test("where no state folder can be made, queries are answered from memory", async () => {
  await using project = await indexed({ "a.ts": TOTAL, "../state": "A file is in the way" });
  assertEquals((await project.ask("total")).files, ["a.ts"]);
  await project.write({ "b.ts": "export const zebra = 1;" });
  assertEquals((await project.ask("zebra")).files, ["b.ts"]);
});

Deno.test("a file that changes after it was indexed is not shown, and one that is touched is", async () => {
  await using project = await indexed({ "a.ts": "export const one = 1;\n" });
  // A file that was only just written has no stamp to be trusted.
  await new Promise((resolve) => setTimeout(resolve, 50));
  const index = await project.index();
  const read = async () => (await SourceFile.read(project.context, index, "a.ts"))?.text;
  assertEquals(await read(), "export const one = 1;\n");
  await project.write({ "a.ts": "export const two = 2;\n" });
  assertEquals(await read(), undefined);
  await project.write({ "a.ts": "export const one = 1;\n" });
  assertEquals(await read(), "export const one = 1;\n");
});
