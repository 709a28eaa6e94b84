import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { FIRST_KEY, keyOf, termStream } from "../../src/code/engine/index/term_keys.ts";
import { identifierWords, queryTerms, terms } from "../../src/lib/text/analyser.ts";

Deno.test("identifierWords() splits every naming style", () => {
  assertEquals(identifierWords("parseHTTPHeader"), ["parse", "http", "header"]);
  assertEquals(identifierWords("MAX_BUF_v2"), ["max", "buf", "v2"]);
  assertEquals(identifierWords("userIDs"), ["user", "ids"]);
  assertEquals(identifierWords("найтиЗаказ"), ["найти", "заказ"]);
});

Deno.test("terms() gives an identifier's stemmed words and then the whole, without accents", () => {
  assertEquals(terms("watchChannels"), ["watch", "channel", "watchchannel"]);
  assertEquals(terms("watch_channel"), terms("WatchChannel"));
  assertEquals(terms("Café"), terms("cafe"));
  assertEquals(terms("id订单号"), ["id", "订", "单", "订单", "号", "单号"]);
});

Deno.test("queryTerms() drops repeats and stop words, unless nothing else is left", () => {
  assertEquals(queryTerms("the retry of the retries"), ["retri"]);
  assertEquals(queryTerms("to be"), ["to", "be"]);
  assertEquals(queryTerms("订单号"), ["订单", "单号"]);
});

Deno.test("ASCII text has the same terms with and without other scripts beside it", async () => {
  const property = fc.property(fc.stringMatching(/^[\w .\n-]{0,40}$/), (text) => {
    assertEquals(terms(`${text} ж`), [...terms(text), "ж"]);
    assertEquals(identifierWords(`${text}_ж`), [...identifierWords(text), "ж"]);
  });
  await fc.assert(property, { seed: 1 });
});

Deno.test("termStream() has the key of every term and one mark a line", async () => {
  const word = fc.oneof(
    fc.stringMatching(/^\w{1,12}$/),
    fc.constantFrom("订单", "café", "/*", "\n"),
  );
  const property = fc.property(fc.array(word), (words) => {
    const text = words.join(" ");
    const stream = [...termStream(text)];
    const keys = stream.filter((entry) => entry >= FIRST_KEY).map((entry) => (entry & ~3) >>> 0);
    assertEquals(keys, terms(text).map(keyOf));
    assert(stream.length - keys.length === text.split("\n").length);
  });
  await fc.assert(property, { seed: 1 });
});
