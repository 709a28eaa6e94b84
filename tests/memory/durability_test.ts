import { assertEquals } from "@std/assert";
import { connect } from "../support/mcp.ts";
import { writeUntilKilled } from "./support_kill.ts";
import { memoryProject } from "./support.ts";

Deno.test("twelve servers killed while writing lose and refuse nothing", async () => {
  await using memory = await memoryProject();
  const replies = await writeUntilKilled(memory);
  assertEquals(replies.filter(({ ok }) => !ok), []);

  // A lock left by the dead would make this server give up after a second, and refuse.
  await using next = await connect(memory, { env: { GRAPHYLOOP_LOCK_TIMEOUT_MS: "1000" } });
  const { totalMemories } = await next.call("memory_store", { content: "Server after the kill" });
  const { records } = await memory.json(["memory", "export"]);
  const stored = new Map(records.map(({ id, content }) => [id, content]));
  assertEquals(replies.filter(({ id, content }) => stored.get(id) !== content), []);
  assertEquals(totalMemories, records.length);
  assertEquals((await memory.search("server", { limit: 1000 })).length, records.length);
  assertEquals(memory.context.store.get("PRAGMA integrity_check").integrity_check, "ok");
});
