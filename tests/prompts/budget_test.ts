import { assertEquals, assertLessOrEqual } from "@std/assert";
import { standingCosts } from "./costs.ts";

Deno.test("all 21 tools, the instructions and the squad fit the token budget", async () => {
  const { tools, server, squad } = await standingCosts();
  assertEquals(tools, 21);
  assertLessOrEqual(server, 2_400);
  assertLessOrEqual(server + squad, 4_000);
});
