import { assertEquals } from "@std/assert";
import { wrapLines } from "../../src/lib/terminal/wrap.ts";

Deno.test("wrapLines() breaks between words, keeps indents and counts no colour codes", () => {
  const red = "\x1b[31mone\x1b[39m";
  assertEquals(
    wrapLines(`  ${red} two three /a/very/long/path\n\na  b`, 9),
    `  ${red} two\n  three\n  /a/very/long/path\n\na  b`,
  );
});
