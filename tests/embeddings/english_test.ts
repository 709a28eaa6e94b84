import { assertEquals } from "@std/assert";
import { isEnglish } from "../../src/embeddings/engine/inference/english.ts";

Deno.test("isEnglish() passes jargon and names, and no other language", () => {
  // Each text, as BERT's vocabulary would cut it up.
  const cases = {
    "sny ##k scans depend ##encies for vu ##ln ##era ##bilities": true,
    "ask ren ##é about the café menu": true,
    "los angeles warehouse opens next spring": true,
    "los tr ##aba ##jos usa ##n una cola de red ##is": false,
    "pass ##wört ##er ge ##sp ##eich ##ert": false,
    "密 ##码 ##保 ##存 ##在 ##数 ##据 ##库 db": false,
  };
  for (const [cut, expected] of Object.entries(cases)) {
    assertEquals(isEnglish(cut.replaceAll(" ##", ""), cut.split(" ")), expected, cut);
  }
});
