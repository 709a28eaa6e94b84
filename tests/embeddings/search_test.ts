import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { until } from "../../src/lib/async.ts";
import { store } from "../secrets/support.ts";
import { connect } from "../support/mcp.ts";
import { needs } from "../support/needs.ts";
import { idsOf, mockEndpoint, projectWith, tinyVector, writeModel } from "./support.ts";

const NOTES = [
  { content: "Each vehicle is serviced yearly", type: "decision" },
  "An invoice is never edited",
  "The queue drains at night",
];

const vectorFile = ({ root }) => join(root, ".git/graphyloop/memory-vectors.db");

function storedVectors(project): number {
  using database = new DatabaseSync(vectorFile(project));
  return database.prepare("SELECT count(*) AS rows FROM vectors").get().rows;
}

const install = (project) =>
  project.json(["embeddings", "install", writeModel(join(project.dir, "tiny"))]);

Deno.test("a running server finds by meaning from when a model is installed until it is removed", async () => {
  await using project = await projectWith(NOTES, { "a.ts": "export const a = 1;\n" });
  await using server = await connect(project);
  const search = async (query, more = {}) =>
    idsOf(await server.call("memory_search", { query, ...more }));
  assertEquals(await search("car"), []);

  await install(project);
  assertEquals(await search("car"), ["n0"]);
  assertEquals(await search("car", { type: "event" }), []);
  assertEquals(await search("a picture at night, in the dark"), [], "one word of three is chance");
  assertEquals(await search("yearly"), ["n0"], "a word that the model lacks is still found");
  assertStringIncludes(await server.text("code_context", { query: "truck" }), "is serviced");

  const { id } = await server.call("memory_store", { content: "A photo is cropped" });
  assertEquals(await search("picture"), [id]);
  const next = await server.call("memory_store", { content: "Fuel is bought", replaces: id });
  assertEquals([await search("picture"), await search("gas")], [[], [next.id]]);
  const edited = { id: "n1", content: "A photo is kept", updatedAt: Date.now() + 1000 };
  await project.json(["memory", "import", "-"], { stdin: JSON.stringify(edited) });
  assertEquals(await search("picture", { type: "event" }), ["n1"]);
  assert(!(await server.text("code_context", { query: "picture" })).includes("is kept"));

  await project.json(["embeddings", "remove"]);
  assertEquals([await search("car"), await search("vehicle")], [[], ["n0"]]);
});

Deno.test("with a damaged or missing model, search answers by words and says how to mend it", async () => {
  await using project = await projectWith(NOTES);
  const { folder } = await install(project);
  const weights = join(folder, "model.onnx");
  const flipped = Deno.readFileSync(weights).map((byte, at) => at === 500 ? byte ^ 1 : byte);
  const harms = [
    [() => Deno.writeFileSync(weights, flipped), /model\.onnx" is damaged/],
    [() => Deno.removeSync(folder, { recursive: true }), /is missing/],
    [() => Deno.writeTextFileSync(join(folder, "../model.json"), "{"), /model\.json" is damaged/],
  ];
  for (const [harm, reason] of harms) {
    harm();
    const result = await project.json(["memory", "search", "vehicle"]);
    assertEquals(idsOf(result), ["n0"]);
    assertMatch(result.note, reason);
    assertStringIncludes(result.note, "graphyloop embeddings install");
    assertEquals((await project.cli(["embeddings", "status"])).code, 1);
  }
  await install(project);
  Deno.writeTextFileSync(vectorFile(project), "No database, though long enough".repeat(99));
  assertEquals(idsOf(await project.json(["memory", "search", "car"])), ["n0"]);
});

Deno.test("an endpoint gets the vault's key and each redacted text once, and nothing from hooks", async () => {
  await using project = await projectWith([
    ...NOTES,
    NOTES[0].content,
    "Gas is at Larkspur-Quill-82",
  ]);
  await using endpoint = await mockEndpoint(project, { key: "EMBED_KEY" });
  assertStringIncludes((await project.json(["memory", "search", "car"])).note, "secrets set EMBED");
  await store(project, { EMBED_KEY: "Heronwx-Tallow-19", PUMP_TOKEN: "Larkspur-Quill-82" });

  await project.json(["memory", "store", "A photo is cropped"]);
  const event = { session_id: "s", cwd: project.root, prompt: "Fix the car", source: "startup" };
  for (const name of ["start", "prompt"]) {
    const stdin = JSON.stringify(event);
    assertEquals((await project.cli(["hook", "claude", name], { stdin })).code, 0);
  }
  assertEquals(endpoint.requests, []);

  await using server = await connect(project);
  assertEquals(idsOf(await server.call("memory_search", { query: "car" })).sort(), ["n0", "n3"]);
  assertEquals(idsOf(await project.json(["memory", "search", "fuel Larkspur-Quill-82"])), ["n4"]);
  const [{ path, key, model }] = endpoint.requests;
  assertEquals([path, key, model], ["/v1/embeddings", "Bearer Heronwx-Tallow-19", "tiny"]);
  assertEquals(endpoint.texts().length, new Set(endpoint.texts()).size);
  assert(endpoint.texts().includes("Gas is at [redacted:PUMP_TOKEN]"));
  assert(!endpoint.texts().join().includes("Larkspur"));
});

Deno.test("context asks the model once, and only if there is a note that it could find", async () => {
  await using project = await projectWith([], { "a.ts": "export const truck = 1;\n" });
  await using endpoint = await mockEndpoint(project);
  await project.json(["memory", "import", "-"], { stdin: '{"content":"A stranger has a car"}' });
  await project.json(["memory", "store", "It is one", "--files", "a.ts"]);
  assertStringIncludes((await project.json(["context", "truck"])).text, "It is one");
  await project.json(["memory", "store", "Each vehicle is serviced yearly"]);
  await project.json(["context", "fix the bug"]);
  assertEquals(endpoint.requests, []);
  assertStringIncludes((await project.json(["context", "truck"])).text, "is serviced");
  assertEquals(endpoint.texts().filter((text) => text === "truck").length, 1);
});

Deno.test("the vector of a forgotten or scrubbed text is deleted, even with no model in use", async () => {
  await using project = await projectWith([...NOTES, "Gas is at Larkspur-Quill-82"]);
  await using _endpoint = await mockEndpoint(project);
  assertEquals((await project.json(["embeddings", "update"])).memories, 4);
  assertEquals(storedVectors(project), 4);
  await project.write({ "../home/.graphyloop/config.json": "{}" });
  await project.json(["memory", "forget", "n0"]);
  assertEquals(storedVectors(project), 3);
  await store(project, { PUMP_TOKEN: "Larkspur-Quill-82" });
  assertEquals(storedVectors(project), 2);
  assertStringIncludes((await project.json(["embeddings", "update"])).error, "No model");
});

Deno.test("a search does not wait for a backlog, which a server then works off", async () => {
  const filler = Array.from({ length: 40 }, (_, at) => `Picture number ${at}`);
  await using project = await projectWith([...NOTES, ...filler]);
  await using endpoint = await mockEndpoint(project);
  const slow = Promise.withResolvers();
  endpoint.reply = ({ input }) => input.includes(filler[20]) ? slow.promise : undefined;
  await using server = await connect(project);
  const early = await server.call("memory_search", { query: "vehicle" });
  slow.resolve();
  assertEquals(idsOf(early), ["n0"]);
  assertMatch(early.note, /^\d+ memories were searched by words only/);
  await until(() => endpoint.texts().includes(NOTES[0].content));
  await until(async () => !(await server.call("memory_search", { query: "car" })).note);
  assertEquals(idsOf(await server.call("memory_search", { query: "car" })), ["n0"]);
});

Deno.test("an endpoint that fails or changes its model never stops a search", async () => {
  await using project = await projectWith([...NOTES, "A photo is cropped. ".repeat(99)]);
  await using endpoint = await mockEndpoint(project);
  const search = (query) => project.json(["memory", "search", query]);
  const faults = [
    [() => new Response("{}", { status: 401 }), "the key was rejected"],
    [() => Response.json({ data: [{ embedding: ["x"] }] }), "one vector for each text"],
  ];
  for (const [reply, reason] of faults) {
    endpoint.reply = reply;
    const result = await search("vehicle");
    assertEquals(idsOf(result), ["n0"]);
    assertStringIncludes(result.note, reason);
  }
  endpoint.reply = ({ input }) =>
    input.some(({ length }) => length > 500) ? new Response("{}", { status: 413 }) : undefined;
  assertEquals(idsOf(await search("picture")), ["n3"]);
  assertEquals(idsOf(await project.json(["call", "memory_search", '{"query":"car"}'])), ["n0"]);
  endpoint.vectorOf = (text) => [0, 0, 0, ...tinyVector(text)];
  assertStringIncludes((await search("car")).note, "another size");
  assertEquals(idsOf(await search("car")), ["n0"]);
});

Deno.test("a project's config cannot name an endpoint", async () => {
  await using project = await projectWith(NOTES);
  await using endpoint = await mockEndpoint(project);
  const config = await project.read("../home/.graphyloop/config.json");
  await project.write({
    "../home/.graphyloop/config.json": "{}",
    ".graphyloop/config.json": config,
  });
  await project.cli(["memory", "search", "car"]);
  assertStringIncludes(
    (await project.json(["memory", "store", "x"])).error,
    "only your own config",
  );
  assertEquals(endpoint.requests, []);
});

needs("Hugging Face")(
  "the default model finds a note by other words, in English only",
  async () => {
    await using project = await projectWith([
      "Background jobs are processed by Sidekiq workers",
      "Sessions expire after 30 minutes without activity",
      "Shipping is free for orders above 40 euros",
      "Las contraseñas se guardan cifradas en el almacén",
      "Пароли хранятся в зашифрованном виде",
    ]);
    const network = Object.entries(Deno.env.toObject())
      .filter(([name]) => /^HF_ENDPOINT$|CERT|CA_BUNDLE|_PROXY$/i.test(name));
    const installed = await project.json(["embeddings", "install"], {
      env: Object.fromEntries(network),
    });
    assert(installed.ok, installed.error);
    await using server = await connect(project);
    const expected = {
      "which tool runs our queued tasks": "n0",
      "how long until someone is signed out for being idle": "n1",
      "when is postage waived": "n2",
      "dónde se guardan las contraseñas": "n3",
      "how do I bake sourdough bread": undefined,
      "quién ganó aquel partido ayer": undefined,
      "какая сегодня погода": undefined,
    };
    for (const [query, id] of Object.entries(expected)) {
      const result = await server.call("memory_search", { query });
      assertEquals([idsOf(result)[0], result.note], [id, undefined], query);
    }
  },
);
