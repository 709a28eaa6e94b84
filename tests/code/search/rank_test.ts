import { assertEquals } from "@std/assert";
import { purposeOf } from "../../../src/code/engine/search/file_purposes.ts";
import { rankFiles } from "../../../src/code/engine/search/rank.ts";
import { filler, indexed } from "../index/support.ts";

const FILES = {
  "src/upload.ts":
    "/** Sends a file again after a failure. */\nexport function retryUpload() {}\n" + filler(5),
  "src/download.ts": "// An upload is the reverse.\nexport function download() {}\n" + filler(5),
  "src/cfg.ts": "export function loadCfg() {}\n" + filler(5),
  "src/订单.py": "def settle():\n    # 计算订单的总金额\n    return 0\n",
  "tests/upload.test.ts": `test("retry upload after a failure", () => retryUpload());\n`.repeat(5),
  "docs/policy.md": "# Refunds\nCustomers get their money back within a fortnight.\n",
  "CHANGELOG.md": "# 2.0\n" + "- Retry an upload after a failure\n".repeat(5),
};

Deno.test("rankFiles() puts first the file that each kind of query is about", async (t) => {
  await using project = await indexed(FILES);
  const index = await project.index();
  const expected = {
    "retrying uploads that fail": "src/upload.ts",
    "tests of retrying uploads after a failure": "tests/upload.test.ts",
    "when do customers get money back": "docs/policy.md",
    "where is the configuration": "src/cfg.ts",
    "订单金额": "src/订单.py",
    "upload fails at /srv/app/src/download.ts:2:10": "src/download.ts",
  };
  for (const [query, path] of Object.entries(expected)) {
    await t.step(
      query,
      () => assertEquals(rankFiles(index, query, 3)[0].path, path),
    );
  }
  assertEquals(rankFiles(index, "send again", 1)[0].symbols, [
    { name: "retryUpload", kind: "function", startLine: 2, endLine: 2 },
  ]);
  assertEquals(rankFiles(index, "giraffe ???", 3), []);
});

Deno.test("purposeOf() tells source from what only resembles it", () => {
  const expected = {
    "src/contest.ts": "source",
    "src/main/java/com/example/Cart.java": "source",
    "src/test/java/CartTest.java": "test",
    "pkg/cart_test.go": "test",
    "examples/shop/cart.rs": "example",
    "vendor/x/cart.go": "vendored",
    "api/cart.pb.go": "generated",
    "src/history.ts": "source",
  };
  for (const [path, purpose] of Object.entries(expected)) {
    assertEquals(purposeOf({ path, language: "any" }), purpose, path);
  }
});
