import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { statIfPresent } from "../../src/lib/files.ts";
import { connect } from "../support/mcp.ts";
import { memoryProject } from "./support.ts";

Deno.test("the tools take GraphyLoop 0.4's arguments and give its result fields", async () => {
  await using memory = await memoryProject({ "jobs.ts": "export function enqueue() {}\n" });
  await using server = await connect(memory);
  const note = { content: "Jobs run on Redis", agent: "coder-1", type: "decision" };
  const files = ["jobs.ts#enqueue"];
  const stored = await server.call("memory_store", { ...note, files, metadata: '{"area":"jobs"}' });
  assertEquals(stored, { ok: true, id: stored.id, totalMemories: 1 });

  const found = await server.call("memory_search", {
    query: "redis",
    limit: "5",
    type: "decision",
  });
  const [{ score, timestamp, age, ...hit }] = found.results;
  assertEquals([found.total, found.searched, score > 0, timestamp > 0], [1, 1, true, true]);
  assertMatch(age, /^\d+m$/);
  assertEquals(hit, {
    id: stored.id,
    type: "decision",
    content: note.content,
    agentId: "coder-1",
    metadata: { area: "jobs" },
    stale: false,
    files: [{ cites: "jobs.ts#enqueue", state: "fresh" }],
  });
  const forgotten = await server.call("memory_forget", { id: hit.id });
  assertEquals(forgotten, { ok: true, removed: hit.id, totalMemories: 0 });
});

Deno.test("bad arguments are refused by name, and leave no state behind", async () => {
  await using memory = await memoryProject();
  await using server = await connect(memory);
  const refusals = [
    ["memory_store", { content: "  " }, '"content"'],
    ["memory_store", { content: "x".repeat(100_001) }, '"content"'],
    ["memory_store", { content: "x", type: "gossip" }, '"type"'],
    ["memory_store", { content: "x", metadata: { a: "x".repeat(10_000) } }, '"metadata"'],
    ["memory_store", { content: "x", replaces: "mem-0" }, '"mem-0"'],
    ["memory_search", { query: "x", limit: 0 }, '"limit"'],
    ["memory_forget", { id: "mem-0" }, '"mem-0"'],
  ];
  for (const [tool, input, cause] of refusals) {
    assertStringIncludes((await server.call(tool, input)).error, cause);
  }
  assertEquals((await server.call("memory_search", { query: "x" })).results, []);
  assertEquals(statIfPresent(memory.context.store.path), undefined);
});

Deno.test("a credential in a memory reaches no file and no reply", async () => {
  await using memory = await memoryProject();
  await using server = await connect(memory);
  const url = "postgres://app:quokkazebra7@db/x";
  await server.call("memory_store", { content: `Staging is ${url}`, metadata: { url } });
  const reply = await server.text("memory_search", { query: "staging" });
  assertStringIncludes(reply, "Staging is");
  assert(!(reply + memory.stateBytes()).includes("okkazebra"));
});

Deno.test("worktrees share a memory, and each judges it by its own files", async () => {
  await using memory = await memoryProject({ "jobs.ts": "redis();\n" });
  const cwd = `${memory.dir}/linked`;
  await memory.git("worktree", "add", "-q", cwd);
  await memory.write({ [`${cwd}/jobs.ts`]: "postgres();\n" });
  await memory.cli(["memory", "store", "Jobs run on Postgres", "--files", "jobs.ts"], { cwd });
  assertEquals((await memory.json(["memory", "search", "jobs"], { cwd })).results[0].stale, false);
  assertStringIncludes(
    (await memory.cli(["memory", "search", "jobs"])).stdout,
    "cites jobs.ts (stale)",
  );
});

Deno.test("sharing marks a memory with its author, and can be undone", async () => {
  await using memory = await memoryProject();
  await memory.git("config", "user.name", "Test");
  const { id } = await memory.json(["memory", "store", "Jobs run on Postgres", "--share"]);
  const record = async () => (await memory.json(["memory", "export"])).records[0];
  const { author, history } = await record();
  assertEquals([author, history.shared], ["Test", true]);
  await memory.json(["memory", "share", id, "--undo"]);
  assertEquals((await record()).history.shared, false);
});
