import { assert, assertEquals } from "@std/assert";
import { parseQuery } from "../../../src/code/engine/search/query.ts";
import { readReport } from "../../../src/code/engine/search/report.ts";
import { scratch } from "../../support/scratch.ts";

const REPORT = `[Bug]: Totals lose a cent
### Describe the bug
<!-- Tell us about the webhook that you expected -->
The total of a basket is wrong when it has a discount.
- [x] I searched the mailing list

### Steps to reproduce
\`\`\`js
basket.applyDiscount(15);
\`\`\`
RangeError: amount is not whole

### Environment
\`\`\`
browser: chromium
postgres 15.2
\`\`\``;

Deno.test("readReport() keeps what is about the fault, however its lines end", () => {
  for (const text of [REPORT, ...["\r\n", "\r"].map((end) => REPORT.replaceAll("\n", end))]) {
    assertEquals(readReport(text).lines, [
      { zone: "title", text: "Totals lose a cent" },
      { zone: "prose", text: "The total of a basket is wrong when it has a discount." },
      { zone: "code", text: "basket.applyDiscount(15);" },
      { zone: "error", text: "RangeError: amount is not whole" },
    ]);
  }
});

Deno.test("readReport() loses nothing to a report's shape, and takes no template for a title", () => {
  const sample = { zone: "code", text: "basket.applyDiscount(15);" };
  const lastLines = {
    [`Crash\n### Environment\nnode 20.1\n### Minimal example\n~~~\n${sample.text}\n~~~`]: sample,
    [`Crash\nIt fails on install:\n~~~\n${sample.text}\n~~~`]: sample,
    "结算错误\n\n使用折扣时总价少了一分钱": { zone: "prose", text: "使用折扣时总价少了一分钱" },
    "### Describe the bug\n\n### Expected behavior\n_No response_": undefined,
    "# Logs are lost on install\n\n### Steps": { zone: "title", text: "Logs are lost on install" },
    [`Crash\n\n${" ".repeat(1900)}x`]: { zone: "code", text: "        x" },
  };
  for (const [text, last] of Object.entries(lastLines)) {
    assertEquals(readReport(text).lines.at(-1), last, text);
  }
  assert(parseQuery(`${"it is so ".repeat(500)}applyDiscount`).identifiers.has("applyDiscount"));
});

Deno.test("readReport() finds where the error arose in each language's trace", () => {
  const traces = {
    "/x/shop/tax.py":
      '  File "/x/app.py", line 3, in main\n    run()\n  File "/x/shop/tax.py", line 9, in rate',
    "C:/x/shop/tax.js": "    at rate (C:\\x\\shop\\tax.js:9:2)\n    at /x/app.js:3:1",
    "org/shop/Tax.java":
      "\tat org.shop.Tax$Rate.of(Tax.java:9)\n\tat org.shop.App.main(App.java:3)",
    "/x/shop/tax.go": "shop.Rate(0x1)\n\t/x/shop/tax.go:9 +0x1d\nmain.main()\n\t/x/app.go:3 +0x2",
    "./src/tax.rs":
      "   0: shop::rate\n      at ./src/tax.rs:9:5\n   1: main\n      at ./src/main.rs:3:1",
    "/x/Tax.php": "#0 /x/Tax.php(9): rate()\n#1 /x/app.php(3): main()",
    "/x/Tax.cs":
      "   at Shop.Tax.Rate() in /x/Tax.cs:line 9\n   at Shop.App.Main() in /x/App.cs:line 3",
    "/x/lib/tax.rb": "\tfrom /x/lib/tax.rb:9:in `rate'\n\tfrom /x/app.rb:3:in `main'",
  };
  for (const [path, trace] of Object.entries(traces)) {
    const { frames } = readReport(`It crashes\n${trace}`);
    assertEquals([frames.length, frames.find(({ depth }) => depth === 0)], [2, {
      path,
      line: 9,
      depth: 0,
    }]);
  }
});

Deno.test("a long report keeps its title's words and those that it repeats", () => {
  const filler = Array.from({ length: 300 }, (_, at) => `the word${at}x is in a line`).join("\n");
  const { terms } = parseQuery(`Rounding\n${filler}\nthe ledger and the ledger is in a ledger`);
  const kept = terms.map(({ text }) => text);
  assert(kept.length <= 64 && kept.includes("round") && kept.includes("ledger"));
});

Deno.test("what follows a long log is still read", () => {
  const log = "INFO worker polled queue\n".repeat(1000);
  const { terms } = parseQuery(`Crash\n~~~\n${log}~~~\nIt is the ledger that is wrong`);
  assert(terms.some(({ text }) => text === "ledger"));
});

Deno.test("context follows a report's frames and quotes, and not its sample or its versions", async () => {
  const sample = "const basket = createBasket();\nbasket.addItem(item);\nbasket.checkout();\n";
  await using project = await scratch({
    "src/basket.ts":
      "export function createBasket() {\n  return { addItem() {}, checkout() {} };\n}\n",
    "src/money/round.ts": "export function round(n) {\n  return n.toFixed(2);\n}\n",
    "src/money/guard.ts":
      'export function guard() {\n  throw Error("cannot settle a sum below the smallest coin of its currency");\n}\n',
    "src/postgres.ts": "export const postgres = { version: 15, driver: 1, chromium: 2 };\n",
    "tutorials/basket.js": sample,
    "test/basket.test.js": sample,
  });
  const first = async (detail: string) => {
    const text =
      `It crashes\nMy test runs this:\n~~~\n${sample}~~~\n${detail}\n## Versions\npostgres 15.2\ndriver 1.0`;
    return (await project.json(["context", text])).spans[0].path;
  };
  assertEquals(await first(""), "src/basket.ts");
  const trace = [
    "    at toFixed (/app/node_modules/big/index.js:4:1)",
    "    at round (/app/node_modules/shop/dist/money/round.js:2:12)",
  ];
  const ranked = async (detail: string) =>
    (await project.json(["context", `It crashes\nEvery time:\n${detail}`])).spans[0].path;
  assertEquals(await ranked(trace.join("\n")), "src/money/round.ts");
  assertEquals(
    await ranked("Error: cannot settle a sum below the smallest coin of its currency"),
    "src/money/guard.ts",
  );
});
