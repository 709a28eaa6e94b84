import { assertEquals, assertThrows } from "@std/assert";
import { SuspendedCalls } from "../../src/mcp/suspended_calls.ts";

const QUESTION = { method: "roots/list" };

Deno.test("an answer that comes too late is not heard, and the retry gets the result", async () => {
  const calls = new SuspendedCalls(0);
  let asked;
  const { requestState } = await calls.start(
    "call",
    async (ask) => ({ heard: await (asked = ask(QUESTION)) }),
  );
  await asked;
  assertEquals(await calls.resume("call", requestState, { question: "yes" }), { heard: undefined });
});

Deno.test("past 256 waiting calls the oldest is forgotten", async () => {
  const calls = new SuspendedCalls(0);
  const [states, asked] = [[], []];
  for (let at = 0; at <= 256; at++) {
    states.push((await calls.start(at, (ask) => asked[at] = ask(QUESTION))).requestState);
  }
  await Promise.all(asked);
  assertThrows(() => calls.resume(0, states[0]), Error, "unknown");
  await calls.resume(1, states[1]);
});
