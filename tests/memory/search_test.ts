import { assert, assertEquals, assertRejects } from "@std/assert";
import * as fc from "fast-check";
import { count, forget, reindex, restore } from "../../src/memory/engine/changes.ts";
import { remember } from "../../src/memory/engine/remember.ts";
import { memoryProject } from "./support.ts";

const contents = (hits) => hits.map(({ content }) => content);

Deno.test("search finds a note by a question, a stem, part of an identifier or a word's start", async () => {
  await using memory = await memoryProject();
  const notes = {
    "why do the migrations fail?": "A migration fails when the postcode is empty",
    "http header": "parseHTTPHeader rejects folded lines",
    "almacen codigo": "El código del almacén es obligatorio",
    "auth": "Authentication tokens expire hourly",
  };
  for (const content of Object.values(notes)) await memory.store(content);
  for (const [query, content] of Object.entries(notes)) {
    assertEquals(contents(await memory.search(query)), [content]);
  }
});

Deno.test("search finds Chinese, Japanese and Korean by word", async () => {
  await using memory = await memoryProject();
  const [zh, ja, ko] = [
    "部署前先清空redis缓存",
    "デプロイ前にキャッシュを消す",
    "배포하기 전에 캐시를 비운다",
  ];
  for (const content of [zh, ja, ko]) await memory.store(content);
  for (const [query, content] of [["缓存", zh], ["redis", zh], ["キャッシュ", ja], ["캐시", ko]]) {
    assertEquals(contents(await memory.search(query)), [content]);
  }
});

Deno.test("no query is a syntax error, and any stored word finds its note", async () => {
  await using memory = await memoryProject();
  const syntax = fc.constantFrom('"', "*", "NEAR(", "AND", "-", "^", ":", "_", "\0", "a-b", " ");
  const text = fc.array(fc.oneof(syntax, fc.string({ unit: "binary" }))).map((p) => p.join(""));
  await fc.assert(
    fc.asyncProperty(text, async (noise) => {
      await memory.search(noise);
      const id = await memory.store(`zebra ${noise}`);
      assertEquals((await memory.search(`${noise} zebra`)).map((hit) => hit.id), [id]);
      forget(memory.context, id);
    }),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("search prefers rare words, words in order, and the newer of near ties", async () => {
  await using memory = await memoryProject();
  for (let at = 0; at < 60; at++) await memory.store(`The cache holds entry ${at}`);
  const rare = await memory.store("Tombstones are kept a week");
  assertEquals((await memory.search("cache tombstone"))[0].id, rare);

  const before = await memory.store("Flush queues before deploy");
  await memory.store("Flush queues after deploy");
  assertEquals((await memory.search("what to flush before deploy"))[0].id, before);

  const newer = await memory.store("Invoices use gapless numbers today");
  const older = await memory.store("Invoices use gapless numbers");
  memory.context.store.run("UPDATE memories SET updated_at = 0 WHERE id = ?", older);
  await memory.store("x", { metadata: { filler: "word ".repeat(1500) } });
  assertEquals((await memory.search("gapless invoices")).map(({ id }) => id), [newer, older]);
});

Deno.test("search filters by type before it cuts to the limit, and reads metadata", async () => {
  await using memory = await memoryProject();
  const rule = await memory.store("A long rule that mentions the queue only once in passing", {
    type: "invariant",
    metadata: { tags: ["inventory"] },
  });
  for (let at = 0; at < 50; at++) await memory.store(`queue ${at}`);
  assertEquals((await memory.search("queue", { type: "invariant", limit: 1 }))[0].id, rule);
  assertEquals((await memory.search("inventory"))[0].metadata, { tags: ["inventory"] });
});

Deno.test("an exact duplicate merges, and keeps the metadata of both", async () => {
  await using memory = await memoryProject();
  const id = await memory.store("Money is integer cents", { metadata: { a: 1 } });
  const again = await remember(memory.context, {
    content: "Money is integer cents",
    metadata: { b: 2 },
  });
  assertEquals([again.id, again.merged, again.totalMemories], [id, true, 1]);
  assertEquals((await memory.search("cents"))[0].metadata, { a: 1, b: 2 });
});

Deno.test("text after a NUL is not lost", async () => {
  await using memory = await memoryProject();
  const id = await memory.store("Header\0trailer");
  assertEquals(contents(await memory.search("trailer")), ["Header\ufffdtrailer"]);
  assertEquals(await memory.store("Header\0trailer"), id);
});

Deno.test("a replaced memory leaves search, and can be restored", async () => {
  await using memory = await memoryProject();
  const old = await memory.store("jobs run on Redis", { type: "decision" });
  const id = await memory.store("jobs run on Postgres", { replaces: old });
  assertEquals((await memory.search("jobs")).map((hit) => [hit.id, hit.type]), [[id, "decision"]]);
  await assertRejects(
    () => memory.store("x", { replaces: "mem-0" }),
    Error,
    'Cannot replace "mem-0"',
  );
  restore(memory.context, [old]);
  assertEquals(count(memory.context), 2);
});

Deno.test("a memory is replaced once, so that two successors cannot contradict each other", async () => {
  await using memory = await memoryProject();
  const replaces = await memory.store("Jobs run on Redis");
  const second = await memory.store("Jobs run on Postgres", { replaces });
  assertEquals(await memory.store("Jobs run on Postgres", { replaces }), second);
  const third = await memory.store("Jobs run on Kafka", { replaces: second });
  await assertRejects(() => memory.store("Jobs run on SQS", { replaces }), Error, third);
  assertEquals((await memory.search("jobs")).map(({ id }) => id), [third]);
});

Deno.test("tidy keeps the metadata of both memories that it merges", async () => {
  await using memory = await memoryProject();
  await memory.store("Jobs run on Redis", { metadata: { owner: "platform" } });
  await memory.store("jobs run on redis.", { metadata: { ticket: "OPS-7" } });
  await memory.json(["memory", "tidy"]);
  const hits = await memory.search("jobs");
  assertEquals(hits.map(({ metadata }) => metadata), [{ owner: "platform", ticket: "OPS-7" }]);
});

Deno.test("forget leaves neither the text nor its terms in any file", async () => {
  await using memory = await memoryProject();
  const id = await memory.store("The vault word is quokkazebra");
  for (let at = 0; at < 30; at++) await memory.store(`Filler ${at}`);
  assert(memory.stateBytes().includes("quokkazebra"));
  forget(memory.context, id);
  assert(!memory.stateBytes().includes("okkazebra"));
});

Deno.test("reindex follows text that was scrubbed, leaving no old term", async () => {
  await using memory = await memoryProject();
  const id = await memory.store("The password is quokkazebra");
  const { store } = memory.context;
  store.run("UPDATE memories SET content = 'The password is [redacted]'");
  reindex(memory.context);
  store.get("PRAGMA wal_checkpoint(TRUNCATE)");
  assert(!memory.stateBytes().includes("okkazebra"));
  assertEquals(await memory.store("The password is [redacted]"), id);
});

Deno.test("an index made by another analyser rebuilds itself", async () => {
  await using memory = await memoryProject();
  await memory.store("Alpha");
  memory.context.store.run("UPDATE memories SET content = 'Omega'");
  memory.context.store.run("UPDATE memory_marks SET value = '0' WHERE key = 'analyser'");
  assertEquals(contents(await memory.search("omega")), ["Omega"]);
  assertEquals(await memory.search("alpha"), []);
});

Deno.test("a cap retires old events first, and never an invariant", async () => {
  await using memory = await memoryProject();
  for (const type of ["invariant", "decision", "event", "event", "lesson"]) {
    await remember(memory.context, { content: `note ${type} ${crypto.randomUUID()}`, type }, 3);
  }
  const types = (await memory.search("note")).map(({ type }) => type);
  assertEquals(types.sort(), ["decision", "invariant", "lesson"]);
});
