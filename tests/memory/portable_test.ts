import { assert, assertEquals, assertStringIncludes, assertThrows } from "@std/assert";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { count } from "../../src/memory/engine/changes.ts";
import { trial } from "../../src/memory/engine/learning/skills.ts";
import { list } from "../../src/memory/engine/search/search.ts";
import { importRecord } from "../../src/memory/engine/transfer/import_records.ts";
import { exportPage } from "../../src/memory/engine/transfer/portable.ts";
import { BIN, scratch } from "../support/scratch.ts";
import { memoryProject } from "./support.ts";

const SAMPLE = fileURLToPath(new URL("../fixtures/formats/memory-1.jsonl", import.meta.url));
const FILE = { origin: "file" };
const CART = "export function total(items) {\n  return items.reduce((a, b) => a + b, 0);\n}\n";

const parseLines = (text: string) => text.trim().split("\n").map((line) => JSON.parse(line));

Deno.test("the committed sample of format 1 is restored whole", async () => {
  await using project = await scratch({
    "cart.ts": CART,
    "package.json": '{"dependencies":{"zod":"4"}}',
  });
  const records = parseLines(await Deno.readTextFile(SAMPLE));
  assertEquals((await project.json(["memory", "import", SAMPLE, "--trust"])).added, records.length);
  assertEquals(parseLines((await project.cli(["memory", "export"])).stdout), records);
  const { counts } = (await project.json(["memory", "check"])).memories;
  assertEquals(counts, { fresh: 5, relocated: 0, stale: 0, missing: 0, refuted: 0 });
  assertEquals((await project.json(["memory", "import", SAMPLE])).unchanged, records.length);
});

Deno.test("import reads a file as people save it, and takes nothing from one with a bad line", async () => {
  const good = '\ufeff{"content":"Jobs run on Postgres"}\r\n\r\n';
  await using project = await scratch({
    "good.jsonl": good,
    "bad.jsonl": `${good}{"content":5}`,
    "cut.jsonl": `${good}{"cont`,
  });
  const refusal = async (file) => (await project.json(["memory", "import", file])).error;
  assertStringIncludes(await refusal("bad.jsonl"), 'line 3 of "bad.jsonl": "content" must be');
  assertStringIncludes(await refusal("cut.jsonl"), 'line 3 of "cut.jsonl": it is not JSON');
  assertEquals((await project.json(["memory", "import", "good.jsonl"])).added, 1);
  assertEquals((await project.json(["memory", "import", "-"], { stdin: good })).duplicate, 1);
  assertEquals((await project.json(["memory", "export", "good.jsonl"])).code, "conflict");
});

Deno.test("importRecord refuses what could win every merge or read outside the project", async () => {
  await using memory = await memoryProject();
  const faults = {
    updatedAt: Date.now() * 2,
    format: 2,
    id: "../x",
    citations: [{ kind: "path", path: "../secret", at: 0 }],
  };
  for (const [field, value] of Object.entries(faults)) {
    const record = { content: "x", [field]: value };
    assertThrows(() => importRecord(memory.context, record, FILE), Error, `"${field}" must be`);
  }
});

Deno.test("the later version wins, loses its trust, and leaves the old text retired", async () => {
  await using memory = await memoryProject();
  const id = await memory.store("Webhook retries are capped", { type: "lesson", share: true });
  const [mine] = exportPage(memory.context).records;
  const theirs = (later) => ({
    ...mine,
    content: "Webhook retries are endless",
    updatedAt: mine.updatedAt + later,
  });

  assertEquals(importRecord(memory.context, theirs(0), FILE).action, "unchanged");
  assertEquals(await memory.brief("webhook retries"), [id]);
  assertEquals(importRecord(memory.context, theirs(1), FILE).action, "updated");
  assertEquals(await memory.brief("webhook retries"), []);
  const { results } = await list(memory.context, { limit: 9, retired: true });
  assertEquals(results.map(({ content }) => content), [mine.content]);

  trial(memory.context, [id], { stop: false });
  importRecord(memory.context, { ...theirs(2), metadata: { area: "hooks" } }, FILE);
  assertEquals(await memory.brief("webhook retries"), [id]);
});

Deno.test("an untrusted import cannot bring a retired, trusted memory back", async () => {
  await using memory = await memoryProject();
  const id = await memory.store("Webhook retries are capped", { type: "lesson" });
  const [mine] = exportPage(memory.context).records;
  await memory.store("Queues drain nightly", { replaces: id });
  importRecord(memory.context, { ...mine, updatedAt: Date.now() + 1000 }, FILE);
  assertEquals(await memory.brief("webhook retries"), []);
});

Deno.test("an import that is killed is completed by a repeat, and exports page by page", async () => {
  const notes = Array.from({ length: 6000 }, (_, at) => `Note ${at} on uploads`);
  const text = notes.map((content) => JSON.stringify({ content })).join("\n");
  await using memory = await memoryProject({ "all.jsonl": text, "bad.jsonl": `${text}\n{}` });
  const stored = async () => (await memory.context.store.refresh(), count(memory.context));
  assertStringIncludes((await memory.json(["memory", "import", "bad.jsonl"])).error, "line 6001");
  assertEquals(await stored(), 0);

  const options = { cwd: memory.root, env: memory.env, clearEnv: true, stdout: "null" };
  const args = ["memory", "import", "all.jsonl"];
  const child = new Deno.Command(BIN, { args, ...options }).spawn();
  while (await stored() === 0) await delay(5);
  child.kill("SIGKILL");
  await child.status;
  const before = await stored();
  assert(before < notes.length, "it was stored in one transaction");
  const { added, duplicate } = await memory.json(args);
  assertEquals([added, duplicate], [notes.length - before, before]);

  const { records, exported } = await memory.json(["memory", "export"]);
  assertEquals([records.map(({ content }) => content), exported], [notes, notes.length]);
  await memory.json(["memory", "export", "out.jsonl"]);
  assertEquals(parseLines(await memory.read("out.jsonl")), records);
});

Deno.test("an export replaces a file only when forced, and never with nothing or over our own", async () => {
  await using project = await scratch({ "backup.jsonl": "precious" });
  const codes = (...args) =>
    Promise.all(
      ["memory", "team"].map(async (kind) => (await project.json([kind, "export", ...args])).code),
    );
  const refused = ["conflict", "conflict"];
  assertEquals(await codes("backup.jsonl", "--force"), refused);
  await project.json(["memory", "store", "Jobs run on Postgres", "--share"]);
  assertEquals(await codes("backup.jsonl"), refused);
  for (const own of [".git/graphyloop/state.db", ".git/HEAD"]) {
    assertEquals(await codes(own, "--force"), refused);
  }
  assertEquals(await project.read("backup.jsonl"), "precious");
  assertEquals((await project.json(["memory", "export", "backup.jsonl", "--force"])).exported, 1);
  assertEquals([...Deno.readDirSync(project.root)].map(({ name }) => name).sort(), [
    ".git",
    "backup.jsonl",
  ]);
});
