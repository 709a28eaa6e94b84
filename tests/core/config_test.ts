import { assertEquals, assertMatch } from "@std/assert";
import { scratch } from "../support/scratch.ts";

const PATH = ".graphyloop/config.json";

Deno.test("a config with a BOM, CRLF, comments and a trailing comma reads like a clean one", async () => {
  await using project = await scratch({
    [PATH]: '\ufeff// ours\r\n{\r\n"checks": { "unit": "true", },\r\n}',
  });
  await project.write({ "../home/.graphyloop/config.json": '{"checks":{"mine":"true"}}' });
  assertEquals((await project.json(["status"])).checks, ["unit"]);
});

Deno.test("a bad config is refused by file and cause", async () => {
  await using project = await scratch();
  const faults = [
    ['{\n"checks": {', /config.json" at line 2/],
    ['{"chekcs":{}}', /chekcs/],
    ['{"runs":{"maxRetries":"many"}}', /at "runs.maxRetries"/],
    ['{"crew":{"bypassPermissions":true}}', /bypassPermissions/],
  ];
  for (const [text, message] of faults) {
    await project.write({ [PATH]: text });
    assertMatch((await project.json(["verify"])).error, message);
  }
});

Deno.test("init writes the detected checks once, and never over the user's file", async () => {
  await using project = await scratch({ "Cargo.toml": "" });
  assertEquals((await project.json(["init"])).checks, { test: "cargo test" });
  await project.write({ [PATH]: (await project.read(PATH)).replace("cargo test", "make") });
  const { created, checks } = await project.json(["init"]);
  assertEquals([created, checks], [false, { test: "make" }]);
});
