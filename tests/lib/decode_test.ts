import { Buffer } from "node:buffer";
import { join } from "node:path";
import { assertEquals, assertMatch, assertThrows } from "@std/assert";
import { decodeForEditing, decodeText } from "../../src/lib/text/decode.ts";
import { scratch } from "../support/scratch.ts";

const marked = (text: string) => [
  Buffer.from(`\uFEFF${text}`),
  Buffer.from(`\uFEFF${text}`, "utf16le"),
  Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
];

Deno.test("decodeText() reads UTF-8 and what a byte-order mark names", () => {
  const text = "café 退款 😀 \uFFFD\r\n";
  for (const bytes of [Buffer.from(text), ...marked(text)]) {
    assertEquals(decodeText(bytes, "a"), text);
  }
});

Deno.test("decodeText() names the file and the line that it cannot read", () => {
  const refusal = (line) => `Cannot read "a.txt": line ${line} is not UTF-8`;
  assertThrows(() => decodeText(Buffer.from("one\ncafé", "latin1"), "a.txt"), Error, refusal(2));
  assertThrows(() => decodeText(Buffer.from("no mark", "utf16le"), "a.txt"), Error, refusal(1));
  assertThrows(() => decodeText(marked("cut\noff")[1].subarray(0, -1), "a.txt"), Error, refusal(2));
});

Deno.test("decodeForEditing() gives only text that encodes to the same bytes", () => {
  const [narrow, wide] = marked("café");
  assertEquals(Buffer.from(decodeForEditing(narrow, "a")), narrow);
  assertThrows(() => decodeForEditing(wide, "a"), Error, "line 1 is not UTF-8");
});

Deno.test("config and imports are read in UTF-16, and refused by name in Latin-1", async () => {
  await using project = await scratch({ ".graphyloop/config.json": "{}" });
  const save = (path, bytes) => Deno.writeFileSync(join(project.root, path), bytes);
  const [config, memory] = ['{\n"checks":{"test":"git --version café"}}', '{"content":"café"}'];

  save(".graphyloop/config.json", Buffer.from(config, "latin1"));
  assertMatch((await project.json(["verify"])).error, /config\.json": line 2 is not UTF-8/);
  save(".graphyloop/config.json", marked(config)[1]);
  assertMatch((await project.cli(["verify"])).stdout, /git --version café/);

  const latin = Buffer.from(memory, "latin1");
  save("m.jsonl", latin);
  assertMatch((await project.json(["memory", "import", "m.jsonl"])).error, /"m\.jsonl": line 1/);
  const piped = (stdin) => project.json(["memory", "import", "-"], { stdin });
  assertMatch((await piped(latin)).error, /"standard input": line 1/);
  assertEquals((await piped(marked(memory)[2])).added, 1);
  assertMatch((await project.cli(["memory", "list", "--untrusted"])).stdout, /café/);
});

Deno.test("a key that the config repeats is refused by name and line", async () => {
  await using project = await scratch({ "a.txt": "" });
  const errorOf = async (config: string) => {
    await project.write({ ".graphyloop/config.json": config });
    return (await project.json(["verify"])).error;
  };
  assertMatch(
    await errorOf('{"checks":{"test":"exit 1"},\n"checks":{"lint":"exit 0"}}'),
    /at line 2: "checks" is already set at line 1/,
  );
  assertMatch(await errorOf('{"checks":{\n"a":"exit 1",\n"\\u0061":""}}'), /line 3: "checks\.a"/);
  const siblings = '{"checks":{"a":{"command":"exit 0"},"b":{"command":"exit 0"}}}';
  assertEquals(await errorOf(siblings), undefined);
});

Deno.test("context finds code in a file that is not UTF-8, and says so", async () => {
  await using project = await scratch({ "b.py": 'def marked():\n    return "\uFFFD"\n' });
  const source = Buffer.from('def refund():\n    return "café"\n', "latin1");
  Deno.writeFileSync(join(project.root, "a.py"), source);
  const answer = async (name) => (await project.cli(["context", name])).stdout;
  assertMatch(await answer("refund"), /## a\.py:1-2\nThe file is not UTF-8[^]*def refund/);
  assertMatch(await answer("marked"), /## b\.py:1-2\n```/);
});
