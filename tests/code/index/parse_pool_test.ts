import { assert, assertEquals } from "@std/assert";
import { salvage } from "../../../src/code/engine/parsing/parse_file.ts";
import { ParseWorker } from "../../../src/code/engine/parsing/parse_pool.ts";
import { hostServices } from "../../../src/core/sandbox/host_services.ts";

const bytes = new TextEncoder().encode("function total() {}");

Deno.test("a job that breaks a parse worker fails alone", async () => {
  using worker = new ParseWorker(hostServices({ root: "." }));
  const [broken, next] = await Promise.all([
    worker.run({ path: "a.js", bytes: ["not bytes"], want: "digest" }),
    worker.run({ path: "b.js", bytes, want: "digest" }),
  ]);
  assertEquals([broken, next.language, worker.queuedBytes], [undefined, "javascript", 0]);
});

Deno.test("salvage() keeps source as text and gives up on a document", async () => {
  const { language, skip, terms } = await salvage("a.js", bytes);
  assert(!language && !skip && terms === 2);
  assertEquals((await salvage("a.pdf", bytes)).skip, "unreadable");
});
