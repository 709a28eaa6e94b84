import { assertEquals } from "@std/assert";
import { readBounded } from "../../src/lib/streams.ts";

Deno.test("readBounded() joins a character split across chunks, up to the limit", async () => {
  const stream = () => ReadableStream.from([Uint8Array.of(0xc3), Uint8Array.of(0xa9)]);
  assertEquals(await readBounded(stream(), 2), "é");
  assertEquals(await readBounded(stream(), 1), undefined);
  assertEquals(await readBounded(null, 0), "");
});

Deno.test("readBounded() cancels an endless stream", async () => {
  let cancelled = false;
  const endless = new ReadableStream({
    pull: (controller) => controller.enqueue(new Uint8Array(10)),
    cancel: () => void (cancelled = true),
  });
  assertEquals([await readBounded(endless, 100), cancelled], [undefined, true]);
});
