import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { connect } from "../support/mcp.ts";
import { memoryProject } from "../memory/support.ts";

const STATE = await Deno.readTextFile(
  new URL("../fixtures/formats/memory-0.4-state.json", import.meta.url),
);
const RENEWALS = "mem-1700000000001-aaaa";

for (const path of [".graphyloop/state.json", ".opencode/graphyloop/state.json"]) {
  Deno.test(`${path} of GraphyLoop 0.4 is imported once, redacted, and left in place`, async () => {
    await using memory = await memoryProject({ "loans.ts": "" });
    await memory.write({ [path]: `\ufeff${STATE}` });
    const { results } = await memory.json(["memory", "list"]);
    assertEquals(results.map(({ type, metadata }) => [type, metadata?.type]), [
      ["event", undefined],
      ["event", "gotcha"],
      ["decision", undefined],
    ]);
    assertEquals([results[2].id, results[2].timestamp], [RENEWALS, 1700000000001]);
    assertEquals(await memory.brief("Tidy up", ["loans.ts"]), [RENEWALS]);
    assertEquals((await memory.json(["call", "swarm_state"])).nextReady, ["renew"]);
    assert(!memory.stateBytes().includes("fake-pass-1"));
    assertEquals(await memory.read(path), `\ufeff${STATE}`);

    await memory.json(["memory", "forget", RENEWALS]);
    await memory.write({ [path]: `${STATE}\n` });
    assertEquals((await memory.json(["memory", "list"])).total, 2);
  });
}

Deno.test("a 0.4 state that came with the repository is untrusted", async () => {
  await using memory = await memoryProject({ ".graphyloop/state.json": STATE });
  assertEquals((await memory.json(["memory", "list", "--untrusted"])).total, 3);
  assertEquals(await memory.brief("loans renewed"), []);
});

Deno.test("a damaged 0.4 state is reported, blocks nothing, and is imported once repaired", async () => {
  await using memory = await memoryProject();
  await memory.write({ ".graphyloop/state.json": STATE.slice(0, 400) });
  const { code, stderr } = await memory.cli(["memory", "store", "Still works"]);
  assertEquals(code, 0);
  assertStringIncludes(stderr, 'state.json" from GraphyLoop 0.4: it is not valid JSON');
  await using server = await connect(memory);
  const { results, warning } = await server.call("memory_search", { query: "works" });
  assertEquals([results.length, warning], [1, stderr.trim()]);
  await memory.write({ ".graphyloop/state.json": STATE });
  assertEquals((await memory.json(["memory", "list"])).total, 4);
});
