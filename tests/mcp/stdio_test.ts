import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { replyText } from "../../src/mcp/reply.ts";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";

const TOOLS = ("agent_list agent_spawn code_context code_impact env_sync insight memory_forget " +
  "memory_search memory_store plan_feature preflight run_control scope_set secrets_set " +
  "secrets_status shutdown skills_status swarm_state task_distribute task_record verify").split(
    " ",
  );

function assertPlain(schema, place: string) {
  const { type, description: _, enum: __, required: ___, items, properties, ...rest } = schema;
  assertEquals([typeof type, rest], ["string", {}], place);
  if (type === "array") assertPlain(items, `${place}[]`);
  for (const [name, field] of Object.entries(properties ?? {})) {
    assertPlain(field, `${place}.${name}`);
  }
}

Deno.test("all 21 tools are annotated and have plain schemas", async () => {
  await using project = await scratch();
  await using mcp = await connect(project, { cwd: project.home });
  const { tools } = await mcp.client.listTools();
  assertEquals(tools.map(({ name }) => name).sort(), TOOLS);
  for (const { name, inputSchema, annotations } of tools) {
    assertPlain(inputSchema, name);
    assertEquals(typeof annotations.readOnlyHint, "boolean");
    if (name === "verify" || name === "run_control") assert(annotations.destructiveHint);
  }
  assertStringIncludes(mcp.client.getInstructions(), "code_context");
});

Deno.test("every line of output is JSON-RPC, and piped requests are answered before exit", async () => {
  await using project = await scratch();
  const call = (id, name, args) => ({
    id,
    method: "tools/call",
    params: { name, arguments: args },
  });
  const lines = [
    { id: 1, method: "server/discover" },
    { method: "notifications/cancelled", params: { requestId: 99 } },
    call(2, "memory_store", { content: "kept" }),
    call(3, "memory_stor", {}),
    call(4, "memory_store", { content: "x".repeat(12_000_000) }),
  ].map((message) => JSON.stringify({ jsonrpc: "2.0", ...message }));
  const { code, stdout } = await project.cli(["mcp"], { stdin: `not json\n${lines.join("\n")}\n` });
  const replies = stdout.trim().split("\n").map((line) => JSON.parse(line)).sort((a, b) =>
    a.id - b.id
  );
  assertEquals([code, replies.length, replies[0].error.code], [0, 4, -32601]);
  assertEquals(replies.slice(1).map(({ result }) => result.isError), [undefined, true, true]);
  assertStringIncludes(replies[2].result.content[0].text, "did you mean");
  assertStringIncludes(replies[3].result.content[0].text, "content");
});

Deno.test("a request over 32 MB is refused under its id, and the next is served", async () => {
  await using project = await scratch();
  const padded = (bytes, shape) => {
    const line = (text) => JSON.stringify(shape({ id: 0, text, last: { id: 0 } }));
    return line("a".repeat(bytes - line("").length));
  };
  const [limit, ping] = [32 * 1024 * 1024, { jsonrpc: "2.0", method: "ping" }];
  const lines = [
    padded(limit + 1, (params) => ({ ...ping, id: 1, params })),
    padded(limit + 200_000, (params) => ({ params, id: "two", ...ping })),
    padded(limit + 1, (params) => ({ ...ping, params })),
    padded(limit, (params) => ({ ...ping, id: 4, params })),
  ];
  const { code, stdout } = await project.cli(["mcp"], { stdin: `${lines.join("\n")}\n` });
  const replies = stdout.trim().split("\n").map((line) => JSON.parse(line));
  const refusal = "Cannot read the request: it is over 32 MB";
  assertEquals([code, replies.map(({ id, error, result }) => [id, error?.message ?? result])], [
    0,
    [[1, refusal], ["two", refusal], [undefined, refusal], [4, {}]],
  ]);
});

Deno.test("what an operation says that it cut is kept, as text, when more is cut", () => {
  const result = { cut: "300 were unblocked", rows: Array(5000).fill("a".repeat(50)) };
  assertEquals(
    JSON.parse(replyText(undefined, { result })).cut,
    "300 were unblocked; rows: first 256 of 5000",
  );
});

Deno.test("an oversized result is cut, stays JSON, and says what was cut", () => {
  const text = replyText(undefined, {
    result: { rows: Array(5000).fill({ text: "字".repeat(500) }) },
  });
  assert(new TextEncoder().encode(text).length <= 36_000);
  assertStringIncludes(JSON.parse(text).cut[0], "of 5000");
});
