import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { ASSET_ROOT } from "../../embedded.ts";
import { serve } from "../support/mcp.ts";
import { exec, scratch } from "../support/scratch.ts";

// Not `fetch`, which will not send a Host header of the caller's choosing.
function statusOf(
  url: URL,
  headers,
  body = '{"jsonrpc":"2.0","id":1,"method":"ping"}',
): Promise<number> {
  const json = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  return new Promise((resolve, reject) =>
    request(
      url,
      { method: "POST", headers: { ...json, ...headers }, agent: false },
      (response) => response.resume().on("end", () => resolve(response.statusCode)),
    ).on("error", reject).end(body)
  );
}

const posix = { ignore: Deno.build.os === "windows" };

for (const flags of [[], ["--stateful"]]) {
  Deno.test(`mcp --http ${flags} serves the tools, confined to its projects`, posix, async () => {
    await using project = await scratch();
    await using other = await scratch();
    await using server = await serve(project, ...flags);
    const client = new Client({ name: "test", version: "1" });
    const requestInit = { headers: { authorization: server.authorization } };
    await client.connect(new StreamableHTTPClientTransport(server.url, { requestInit }));
    const store = (more) =>
      client.callTool({ name: "memory_store", arguments: { content: "kept", ...more } });
    assertEquals((await client.listTools()).tools.length, 21);
    assertStringIncludes((await store({ project: other.root })).content[0].text, "works only on");
    assertEquals((await store({})).isError, undefined);
    await client.close();
    assertEquals([
      (await project.json(["status"])).memories,
      (await other.json(["status"])).memories,
    ], [1, 0]);
  });
}

Deno.test("mcp --http checks the token, Host and Origin", posix, async () => {
  await using project = await scratch();
  await using server = await serve(project, "--allow-origin", "https://app.example");
  const { url, authorization } = server;
  const cases = [
    [{}, 401],
    [{ authorization: "Bearer wrong" }, 401],
    [{ authorization, host: "other.example" }, 403],
    [{ authorization, origin: "https://other.example" }, 403],
    [{ authorization, origin: "https://app.example" }, 200],
    [{ authorization }, 200],
  ];
  for (const [headers, status] of cases) assertEquals(await statusOf(url, headers), status);
  assertEquals(await statusOf(url, { authorization }, "{"), 400);
  assertStringIncludes(
    (await project.cli(["mcp", "--http", "--host", "0.0.0.0"])).stderr,
    "--allow-host",
  );
});

// The suite's other server scenarios need resources, prompts, logging or tools of its own making.
const SCENARIOS = [
  "server-initialize",
  "ping",
  "tools-list",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
];

Deno.test(
  "the MCP conformance suite passes for the capabilities that we declare",
  posix,
  async (t) => {
    await using project = await scratch();
    await using server = await serve(project, "--stateful");
    // The suite cannot send a token, so this adds one and leaves all else, Host included, as it is.
    const relay = createServer((incoming, outgoing) => {
      const headers = { ...incoming.headers, authorization: server.authorization };
      const onward = request(
        server.url,
        { method: incoming.method, headers, agent: false },
        (response) => {
          outgoing.writeHead(response.statusCode, response.headers).flushHeaders();
          response.on("error", () => outgoing.destroy()).pipe(outgoing);
        },
      );
      incoming.pipe(onward.on("error", () => outgoing.destroy()));
      outgoing.on("close", () => onward.destroy());
    });
    await new Promise((listening) => relay.listen(0, "127.0.0.1", listening));
    const suite = join(ASSET_ROOT, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
    for (const scenario of SCENARIOS) {
      await t.step(scenario, async () => {
        const args = [
          "server",
          "--url",
          `http://127.0.0.1:${relay.address().port}/mcp`,
          "--scenario",
          scenario,
        ];
        const { code, stdout, stderr } = await exec(Deno.execPath(), [
          "run",
          "-A",
          "--config",
          join(ASSET_ROOT, "deno.json"),
          suite,
          ...args,
        ], {
          cwd: project.dir,
          env: { ...Deno.env.toObject(), NO_COLOR: "1" },
        });
        assert(code === 0 && /Passed: ([1-9]\d*)\/\1, 0 failed/.test(stdout), stdout + stderr);
      });
    }
    relay.closeAllConnections();
    await new Promise((closed) => relay.close(closed));
  },
);

Deno.test("--allow-origin admits that origin, and never the opaque one", posix, async () => {
  await using project = await scratch();
  await using server = await serve(project, "--allow-origin", "chrome-extension://abc");
  const from = (origin) => statusOf(server.url, { authorization: server.authorization, origin });
  assertEquals([await from("chrome-extension://abc"), await from("null")], [200, 403]);
  const flags = ["--port", "0", "--allow-origin", "localhost:3000"];
  assertStringIncludes((await project.cli(["mcp", "--http", ...flags])).stderr, "not an origin");
});
