import { assertEquals, assertRejects } from "@std/assert";
import { Queue } from "../../src/lib/async.ts";

Deno.test("a Queue keeps each key's order, past a failure, and lets other keys by", async () => {
  const queue = new Queue();
  const gate = Promise.withResolvers();
  const ran = [];
  const failing = queue.run(() => gate.promise, "a");
  const waiting = queue.run(() => ran.push("a"), "a");
  await queue.run(() => ran.push("b"), "b");
  gate.reject(new Error("failed"));
  await assertRejects(() => failing, Error, "failed");
  await waiting;
  assertEquals(ran, ["b", "a"]);
});
