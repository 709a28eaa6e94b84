import { assertEquals, assertObjectMatch } from "@std/assert";
import { harnessNamed } from "../../src/harnesses/install/choose.ts";
import { HARNESSES } from "../../src/harnesses/list.ts";
import { parseEvent } from "../../src/hooks/events/event.ts";

const read = (id: string, sent: object) =>
  parseEvent(id, harnessNamed(id).dialect, JSON.stringify(sent));

Deno.test("a harness has a dialect exactly if it is given hooks", () => {
  for (const { id, user, dialect } of HARNESSES) {
    assertEquals(!!dialect, !!(user.hooks ?? user.plugin), id);
  }
});

Deno.test("each harness's own field names are read", () => {
  const cursor = { conversation_id: "c", generation_id: "g", loop_count: 1, status: "aborted" };
  assertObjectMatch(read("cursor", cursor), {
    conversation: "cursor:c",
    turn: "g",
    prolonged: true,
    interrupted: true,
  });
  assertEquals(read("codex", { session_id: "s", turn_id: "t" }).turn, "t");
  assertEquals(read("gemini", { session_id: "s", prompt_response: "Done" }).lastMessage, "Done");
});

Deno.test("Claude Code's hook is silent when Cursor runs it", () => {
  assertEquals(read("claude", { session_id: "s", cursor_version: "2" }), undefined);
});
