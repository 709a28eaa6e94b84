import { assertEquals } from "@std/assert";
import { TimeLimit, traceTests, withIndex } from "../../../src/code/engine/mod.ts";
import { indexed } from "../index/support.ts";

/** What replacing a piece of one file reaches. */
async function afterEdit(files: Record<string, string>, path: string, from: string, to: string) {
  await using project = await indexed({ ...files, [path]: files[path].replace(from, to) });
  const { context } = project;
  const changes = [{ path, before: files[path] }];
  const found = await withIndex(
    context,
    { exclude: [] },
    (refreshed) => traceTests(context.root, refreshed, changes, new TimeLimit()),
  );
  return { ...found, paths: found.tests.map(({ path }) => path).sort() };
}

const SHOP = {
  "src/money.ts": `import { round } from "./round";
const RATE = 2;
// Prices.
export function tax(net) {
  return net * RATE;
}
export function label() {
  return "euro";
}
console.log("loaded");`,
  "src/round.ts": "export function round() {}\nexport function floor() {}",
  "src/index.ts": `export * from "./money";\nexport { round } from "./round";`,
  "tax.test.ts": `import { tax } from "./src";\ntest("a", () => {\n  tax(1);\n});`,
  "label.test.ts": `import { label } from "./src";\ntest("b", () => label());`,
  "round.test.ts": `import { round } from "./src/round";\ntest("c", () => round());`,
};

Deno.test("an edit reaches the tests of its symbol, and not the others behind a barrel", async () => {
  const { tests, changes, sources, unsure } = await afterEdit(
    SHOP,
    "src/money.ts",
    "net *",
    "1 +\nnet *",
  );
  assertEquals(tests, [{
    path: "tax.test.ts",
    depth: 1,
    guessed: false,
    reason: "calls tax (line 3)",
    whole: false,
    symbols: [],
    lines: [3],
  }]);
  assertEquals(changes, [{
    path: "src/money.ts",
    topLevel: false,
    symbols: [{ name: "tax", before: [4, 6], after: [4, 7] }],
  }]);
  assertEquals([sources, unsure], [["src/money.ts"], []]);
});

Deno.test("each kind of edit reaches what it can break", async () => {
  const edits = [
    ["RATE = 2", "RATE = 3", ["tax.test.ts"]],
    ["Prices", "Sums", []],
    ["{ round }", "{ floor }", []],
    ["function label", "function caption", ["label.test.ts"]],
    ["export function label", "function label", ["label.test.ts", "tax.test.ts"]],
    ["loaded", "ready", ["label.test.ts", "tax.test.ts"]],
    ["import {", `import "./round";\nimport {`, ["label.test.ts", "tax.test.ts"]],
  ] as const;
  for (const [from, to, expected] of edits) {
    assertEquals((await afterEdit(SHOP, "src/money.ts", from, to)).paths, expected, to);
  }
});

Deno.test("code that runs without being named reaches the tests of what holds it", async () => {
  const files = {
    "shapes.py": `class Box:
    def __eq__(self, other):
        return 1
class Walker:
    def visit(self, node):
        return getattr(self, f"visit_{node}")()
    def visit_leaf(self):
        return 2
    def visit_tree(self):
        return self.visit_leaf()
`,
    "web.py": `app = App()\n@app.route("/")\ndef home():\n    return 3\n`,
    "test_eq.py": "from shapes import Box\ndef test_eq():\n    assert Box() == Box()",
    "test_walk.py": "def test_walk(walker):\n    walker.visit(1)",
    "test_get.py": "from web import app\ndef test_get():\n    app.get()",
  };
  const equality = await afterEdit(files, "shapes.py", "return 1", "return 0");
  assertEquals(equality.tests.map(({ path, symbols }) => [path, symbols]), [["test_eq.py", [
    "test_eq",
  ]]]);
  assertEquals((await afterEdit(files, "shapes.py", "return 2", "return 0")).paths, [
    "test_walk.py",
  ]);
  assertEquals((await afterEdit(files, "web.py", "return 3", "return 0")).paths, ["test_get.py"]);
});

Deno.test("what the graph cannot follow to a test is said to be unsure", async () => {
  const files = {
    "cli.js": `const { run } = require("./run");\nrun();`,
    "run.js": "exports.run = function () { return 1; };",
    "run.test.js": `require("./run").run();`,
    "rates.yaml": "vat: 20",
  };
  const doubts = async (path: string, from: string) =>
    (await afterEdit(files, path, from, "7")).unsure.map(({ path }) => path);
  assertEquals([await doubts("run.js", "1"), await doubts("rates.yaml", "20")], [["cli.js"], [
    "rates.yaml",
  ]]);
});

Deno.test("a helper or a fixture is followed, though its name starts as a test's does", async () => {
  const { tests } = await afterEdit(
    {
      "tax.py": "def tax():\n    return 1",
      "test_helped.py":
        "from tax import tax\ndef test_all(n): tax()\ndef test_one(): test_all(1)\ndef test_other(): ...",
      "test_fixed.py":
        "from tax import tax\n@pytest.fixture\ndef test_rate(): tax()\ndef test_it(test_rate): ...",
    },
    "tax.py",
    "1",
    "2",
  );
  assertEquals(tests.map(({ path, whole, symbols }) => [path, whole || symbols]), [
    ["test_fixed.py", true],
    ["test_helped.py", ["test_all", "test_one"]],
  ]);
});

Deno.test("a removed method reaches its callers, and not every variable of its name", async () => {
  const { paths } = await afterEdit(
    {
      "box.py": "class Box:\n    def size(self): ...\n    def open(self): ...\n",
      "test_calls.py": "def test_a(box): box.size()",
      "test_other.py": "def test_b(size): assert size",
    },
    "box.py",
    "    def size(self): ...\n",
    "",
  );
  assertEquals(paths, ["test_calls.py"]);
});
