import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { assert, assertEquals, assertRejects, assertStringIncludes } from "@std/assert";
import { pathToFileURL } from "node:url";
import { CHECKED } from "../runs/support.ts";
import { serve } from "../support/mcp.ts";
import { BIN, scratch } from "../support/scratch.ts";

const NEW = "2026-07-28";
const OLD = "2025-11-25";
const YES = { action: "accept", content: { approve: true } };
const SCOPE = {
  run: "new",
  lane: "heavy",
  behavior: "a is ok",
  acceptance: ["a says ok"],
  paths: ["a.txt"],
  confidence: 0.9,
};
const posix = { ignore: Deno.build.os === "windows" };

/** A client of one revision, over HTTP if given a server, whose user answers with `person.says`. */
async function connect(
  project,
  revision,
  { server, cwd = project.root, name = "test", capabilities = { elicitation: {}, roots: {} } } = {},
) {
  const versionNegotiation = revision === NEW ? { mode: { pin: NEW } } : undefined;
  const client = new Client({ name, version: "1" }, { capabilities, versionNegotiation });
  const person = { says: YES, saw: [] };
  if (capabilities.roots) {
    client.setRequestHandler(
      "roots/list",
      () => ({ roots: [{ uri: pathToFileURL(project.root).href }] }),
    );
    client.setRequestHandler("elicitation/create", ({ params }) => {
      person.saw.push(params.message);
      return person.says;
    });
  }
  await client.connect(
    server
      ? new StreamableHTTPClientTransport(server.url, {
        requestInit: { headers: { authorization: server.authorization } },
      })
      : new StdioClientTransport({ command: BIN, args: ["mcp"], cwd, env: project.env }),
  );
  assertEquals(client.getNegotiatedProtocolVersion(), revision);
  return {
    client,
    person,
    call: async (name, args = {}) =>
      JSON.parse((await client.callTool({ name, arguments: args })).content[0].text),
    /** One round of a call, with no answering on the user's behalf. */
    round: (params) =>
      client.request({ method: "tools/call", params }, { allowInputRequired: true }),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

const runsOf = async (project) => (await project.json(["run", "list"])).runs;

for (
  const [revision, flags] of [[NEW], [NEW, []], [NEW, ["--stateful"]], [OLD], [OLD, ["--stateful"]]]
) {
  const place = `${revision} on ${flags ? ["HTTP", ...flags].join(" ") : "stdio"}`;

  Deno.test(
    `${place}: tools are listed and called, and only a yes approves`,
    flags ? posix : {},
    async () => {
      await using project = await scratch(CHECKED);
      await using server = flags && await serve(project, ...flags);
      await using mcp = await connect(project, revision, { server });
      assertEquals((await mcp.client.listTools()).tools.length, 21);
      assertStringIncludes(mcp.client.getInstructions(), "code_context");

      mcp.person.says = { action: "decline" };
      assertEquals((await mcp.call("scope_set", SCOPE)).state, "awaiting approval");
      await mcp.call("task_distribute", { tasks: [{ id: "a" }] });
      const claim = () => mcp.call("task_record", { taskId: "a", status: "running" });
      for (const no of [{ ...YES, action: "cancel" }, { ...YES, content: { approve: false } }]) {
        mcp.person.says = no;
        assertEquals((await claim()).code, "needs-approval");
      }
      mcp.person.says = YES;
      assertEquals((await claim()).status, "running");
      assertEquals([mcp.person.saw.length, (await runsOf(project)).length], [4, 1]);
      assertStringIncludes(mcp.person.saw.at(-1), "Path: a.txt");

      const content = "a".repeat(33 * 1024 * 1024);
      const refused = await assertRejects(() => mcp.call("memory_store", { content }));
      assertStringIncludes(refused.message, flags ? "Too Large" : "over 32 MB");
      assert((await mcp.call("memory_store", { content: "kept" })).ok);
    },
  );
}

for (const revision of [NEW, OLD]) {
  Deno.test(`${revision}: one call asks for roots and then for approval, and starts one run`, async () => {
    await using project = await scratch(CHECKED);
    await using mcp = await connect(project, revision, { cwd: project.home });
    assertEquals((await mcp.call("scope_set", SCOPE)).approvedBy, "elicitation");
    assertEquals((await runsOf(project)).length, 1);
  });

  Deno.test(`${revision}: a client without forms or roots is asked for neither`, async () => {
    await using project = await scratch(CHECKED);
    const capabilities = { elicitation: { url: {} } };
    await using mcp = await connect(project, revision, { cwd: project.home, capabilities });
    assertEquals((await mcp.call("scope_set", SCOPE)).code, "denied");
    assertEquals(
      (await mcp.call("scope_set", { ...SCOPE, project: project.root })).state,
      "awaiting approval",
    );
  });
}

Deno.test("a yes counts once, and only with the state and the call that it was asked for", async () => {
  await using project = await scratch(CHECKED);
  await using mcp = await connect(project, NEW);
  const inputResponses = { question: YES };
  const call = { name: "scope_set", arguments: SCOPE, inputResponses };
  const { resultType, requestState } = await mcp.round(call);
  assertEquals(resultType, "input_required");
  const refused = (params) => assertRejects(() => mcp.round(params), Error, "Cannot resume");
  await refused({ ...call, requestState: crypto.randomUUID() });
  await refused({ ...call, requestState, arguments: { ...SCOPE, paths: ["src"] } });
  await refused({ ...call, requestState, name: "verify" });
  assertEquals(
    (await mcp.call("scope_set", { ...SCOPE, requestState, inputResponses })).code,
    "usage",
  );
  assertEquals((await mcp.call("swarm_state")).state, "awaiting approval");

  assertStringIncludes(
    (await mcp.round({ ...call, requestState })).content[0].text,
    '"approvedBy":"elicitation"',
  );
  await refused({ ...call, requestState });
});

Deno.test("a yes does not approve a scope that changed while the dialog was open", async () => {
  await using project = await scratch(CHECKED);
  await using mcp = await connect(project, NEW);
  const call = { name: "scope_set", arguments: SCOPE };
  const { requestState } = await mcp.round(call);
  await mcp.round({ ...call, arguments: { ...SCOPE, run: undefined, paths: ["src"] } });
  assert((await mcp.round({ ...call, requestState, inputResponses: { question: YES } })).isError);
  assertEquals((await mcp.call("swarm_state")).state, "awaiting approval");
});

Deno.test(
  `${NEW} on HTTP: shutdown retires only that client's agents, and a handle is kept`,
  posix,
  async () => {
    const config = {
      checks: {
        test: `node -e "setInterval(() => fs.existsSync('.git/go') && process.exit(), 20)"`,
      },
      runs: { verifyWaitSeconds: 1 },
    };
    await using project = await scratch({ ".graphyloop/config.json": JSON.stringify(config) });
    await using server = await serve(project, "--stateful");
    await using one = await connect(project, NEW, { server, name: "one" });
    await using other = await connect(project, NEW, { server, name: "other" });
    await one.call("agent_spawn", { type: "coder" });
    assertEquals([
      (await other.call("shutdown")).terminated,
      (await one.call("shutdown")).terminated,
    ], [0, 1]);

    let result = await one.call("verify");
    assert(result.running);
    await Deno.writeTextFile(`${project.root}/.git/go`, "");
    while (result.running) result = await one.call("verify", { handle: result.handle });
    assert(result.passed);
  },
);
