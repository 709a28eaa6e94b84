import { assertEquals } from "@std/assert";
import { BoundedCache } from "../../src/lib/bounded_cache.ts";

Deno.test("BoundedCache computes a value once, until what it keeps outgrows the limit", () => {
  const cache = new BoundedCache<string, string>(5, (value) => value.length);
  const computed: string[] = [];
  for (const key of ["ab", "cde", "ab", "f", "f", "ab"]) {
    assertEquals(cache.get(key, () => (computed.push(key), key.toUpperCase())), key.toUpperCase());
  }
  assertEquals(computed, ["ab", "cde", "f", "ab"]);
});
