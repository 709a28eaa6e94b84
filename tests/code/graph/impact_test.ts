import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { isTestPath } from "../../../src/code/engine/graph/test_paths.ts";
import { connect } from "../../support/mcp.ts";
import { scratch } from "../../support/scratch.ts";

const SHOP = {
  "src/round.ts": "export function round() {}",
  "src/tax.ts":
    `import { round } from "./round";\nexport function tax() { round(); }\nexport function label() {}`,
  "src/cart.ts":
    `import { tax } from "./tax";\nexport class Cart {\n  constructor() {}\n  total() { return tax(); }\n}`,
  "src/sign.ts": `import { label } from "./tax";\nexport function sign() { label(); }`,
  "src/decoy.ts": "function tax() {}\nexport function decoy() { tax(); }",
  "tests/support/make.ts":
    `import { Cart } from "../../src/cart";\nexport const sum = () => new Cart().total();`,
  "tests/checkout.test.ts": `import { sum } from "./support/make";\ntest("sums", () => sum());`,
  "tests/window.test.ts": `import { sign } from "../src/sign";\ntest("signs", () => sign());`,
};

const paths = (items) => items.map(({ path }) => path);

Deno.test("impact of a symbol follows its callers to the tests, each with a reason", async () => {
  await using project = await scratch(SHOP);
  await using mcp = await connect(project);
  const { files, tests, callees } = await mcp.call("code_impact", { targets: ["src/tax.ts:tax"] });
  assertEquals(files, [
    { path: "src/cart.ts", reason: "Cart.total calls tax (line 4)", depth: 1, lines: [1, 4] },
    { path: "tests/support/make.ts", reason: "sum calls Cart.total (line 2)", depth: 2 },
    { path: "tests/checkout.test.ts", reason: "calls sum (line 2)", depth: 3 },
  ]);
  assertEquals(tests, ["tests/checkout.test.ts"]);
  assertEquals(callees, [{
    path: "src/round.ts",
    symbol: "round",
    reason: "called by tax",
    depth: 1,
  }]);

  const whole = await mcp.call("code_impact", { targets: ["src/tax.ts"] });
  assertEquals(whole.tests, ["tests/window.test.ts", "tests/checkout.test.ts"]);
  assert(!paths(whole.files).includes("src/decoy.ts"));
  assertEquals(paths(whole.callees), ["src/round.ts"]);

  const cut = await mcp.call("code_impact", { targets: ["src/tax.ts"], limit: 1 });
  assertEquals([paths(cut.files), cut.omitted], [["src/cart.ts"], { files: 4, tests: 1 }]);
});

Deno.test("a target may be written in any of the usual ways", async () => {
  await using project = await scratch(SHOP);
  await using mcp = await connect(project);
  const meaning = async (target: string) =>
    (await mcp.call("code_impact", { targets: [target] })).targets;
  for (const target of ["total", "Cart.total", "Cart::total()", "cart.ts#total", "src/cart.ts:4"]) {
    assertEquals(await meaning(target), ["src/cart.ts:Cart.total"], target);
  }
  for (
    const target of ["./src/cart.ts", "src\\cart.ts", "cart.ts", join(project.root, "src/cart.ts")]
  ) {
    assertEquals(await meaning(target), ["src/cart.ts"], target);
  }
  assertEquals(await meaning("tax"), ["src/decoy.ts:tax", "src/tax.ts:tax"]);
  assertEquals(await meaning("tests/support/"), ["tests/support/make.ts"]);
  const below = await project.json(["impact", "make.ts", "../../src/sign.ts:sign"], {
    cwd: join(project.root, "tests/support"),
  });
  assertEquals(below.targets, ["tests/support/make.ts", "src/sign.ts:sign"]);
});

Deno.test("an unknown target is refused, with the nearest name if there is one", async () => {
  await using project = await scratch(SHOP);
  await Deno.writeTextFile(join(project.dir, "outside.ts"), "");
  await using mcp = await connect(project);
  const refusal = (target: string) => mcp.call("code_impact", { targets: [target] });
  assertStringIncludes((await refusal("src/crat.ts")).error, 'did you mean "src/cart.ts"');
  assertStringIncludes((await refusal("src/cart.ts:totl")).error, 'did you mean "total"');
  for (const target of ["", "../outside.ts", "src/cart.ts:99", "a\0b.ts", "x".repeat(4000)]) {
    assertEquals((await refusal(target)).code, "not-found", target.slice(0, 20));
  }
});

Deno.test("without targets, impact covers edited, new and deleted files", async () => {
  await using project = await scratch(SHOP);
  assertEquals((await project.json(["impact"])).coverage, [
    "Nothing is uncommitted; name a path or a symbol",
  ]);
  await Deno.remove(join(project.root, "src/sign.ts"));
  await project.write({
    "src/cart.ts": SHOP["src/cart.ts"].replace("tax()", "2 * tax()"),
    "new.test.ts": "",
    "notes.md": "Hi",
  });
  const { targets, files, tests, coverage } = await project.json(["impact"]);
  assertEquals(targets.sort(), ["new.test.ts", "notes.md", "src/cart.ts", "src/sign.ts"]);
  assertEquals(tests, ["new.test.ts", "tests/window.test.ts", "tests/checkout.test.ts"]);
  assertEquals(
    files.find(({ path }) => path === "tests/window.test.ts").reason,
    "imports src/sign.ts (line 1)",
  );
  assertMatch(coverage[0], /1 target not parsed as code.*"notes\.md"/);
  assertEquals((await project.json(["impact", "src/sign.ts"])).tests, ["tests/window.test.ts"]);
});

Deno.test("without targets and outside git, impact asks for targets", async () => {
  await using project = await scratch(SHOP, { git: false });
  const { code, stderr } = await project.cli(["impact"]);
  assertEquals(code, 2);
  assertStringIncludes(stderr, "not a git repository");
});

Deno.test("impact sees an edit made since the last answer", async () => {
  await using project = await scratch(SHOP);
  await using mcp = await connect(project);
  const users = async () => paths((await mcp.call("code_impact", { targets: ["label"] })).files);
  assertEquals(await users(), ["src/sign.ts", "tests/window.test.ts"]);
  await project.write({ "src/sign.ts": "export function sign() {}" });
  assertEquals(await users(), []);
});

Deno.test("impact reaches constructors' callers, overriders and readers of a constant", async () => {
  await using project = await scratch({
    "base.py": "LIMIT = 3\nclass Base:\n    def __init__(self): ...\n    def save(self): ...",
    "disk.py": "from base import Base\nclass Disk(Base):\n    def save(self): ...",
    "make.py": "import base\ndef make(): return base.Base()",
    "size.py": "from base import LIMIT\ndef size(): return LIMIT + 1",
  });
  await using mcp = await connect(project);
  const sure = async (target: string) =>
    (await mcp.call("code_impact", { targets: [target] })).files
      .filter(({ guessed }) => !guessed).map(({ reason }) => reason);
  assertEquals(await sure("Base.save"), ["Disk.save overrides Base.save (line 3)"]);
  assertEquals(await sure("Base.__init__"), [
    "Disk inherits Base.__init__ (line 2)",
    "make calls Base.__init__ (line 2)",
  ]);
  assertEquals(await sure("LIMIT"), ["imports LIMIT (line 1)"]);
});

Deno.test("tests that no import ties to the code are found by each runner's conventions", async () => {
  await using project = await scratch({
    "pool/pool.go": "package pool",
    "pool/other_test.go": "package pool",
    "api/conftest.py": "",
    "api/test_login.py": "",
    "test_elsewhere.py": "",
    "src/lib.rs": "fn f() {}\nmod tests { fn t() {} }",
    "cli.js": "",
    "test/runner.js": `require("../cli");`,
    "test/flags.js": `require("./runner");`,
    "test/cli.test.js": "",
    "Gone.java": "class Gone {}",
    "UserTest.java": "class UserTest { Gone gone; }",
  });
  await using mcp = await connect(project);
  const testsOf = async (...targets: string[]) =>
    (await mcp.call("code_impact", { targets })).tests;
  assertEquals(await testsOf("pool/pool.go"), ["pool/other_test.go"]);
  assertEquals(await testsOf("api/conftest.py"), ["api/test_login.py"]);
  assertEquals(await testsOf("src/lib.rs"), ["src/lib.rs"]);
  assertEquals(await testsOf("cli.js"), ["test/cli.test.js", "test/flags.js"]);
  await Deno.remove(join(project.root, "Gone.java"));
  assertEquals(await testsOf(), ["UserTest.java"]);
});

Deno.test("the text of impact lists files, tests and where coverage ends", async () => {
  await using project = await scratch(SHOP);
  const { stdout } = await project.cli(["impact", "round", "--depth", "2"]);
  assertMatch(
    stdout,
    /1 src\/tax\.ts +tax calls round \(line 2\); at 1, 2\n +2 src\/cart\.ts .*\n\n/,
  );
  assertStringIncludes(stdout, "Only 2 steps were followed");
  assertStringIncludes(stdout, "No test is known to reach this");
});

Deno.test("isTestPath() takes test files and leaves their helpers", () => {
  const tests = [
    "a.spec.tsx",
    "a_test.go",
    "test_a.py",
    "ATest.java",
    "test/a.js",
    "tests/it.rs",
    "a_spec.rb",
  ];
  const others = [
    "latest.ts",
    "test_paths.ts",
    "ApiSpec.java",
    "Contest.java",
    "tests/support/a.ts",
    "test/helpers.js",
    "tests/a.json",
    "tests/fixtures/a.test.js",
  ];
  assertEquals([...tests, ...others].filter(isTestPath), tests);
});

Deno.test("impact of an edit follows the symbols that changed, and those that are gone", async () => {
  await using project = await scratch(SHOP);
  await using mcp = await connect(project);
  const after = async (text: string, ...targets: string[]) => {
    await project.write({ "src/tax.ts": text });
    return await mcp.call("code_impact", { targets });
  };
  const edit = SHOP["src/tax.ts"].replace("label() {}", "label() { return 1; }");
  const edited = await after(edit);
  assertEquals([edited.targets, edited.changed], [["src/tax.ts"], ["src/tax.ts:label"]]);
  assertEquals(paths(edited.files), ["src/sign.ts", "tests/window.test.ts"]);
  const named = await after(edit, "src/tax.ts");
  assertEquals(paths(named.files), ["src/sign.ts", "src/cart.ts", "tests/window.test.ts"]);

  const renamed = await after(SHOP["src/tax.ts"].replace("label", "caption"));
  assertEquals(renamed.changed, ["src/tax.ts:caption", "src/tax.ts:label (removed)"]);
  assertEquals(paths(renamed.files), ["src/sign.ts", "tests/window.test.ts"]);

  const commented = await after(`// Taxes.\n${SHOP["src/tax.ts"]}`);
  assertEquals([commented.files, commented.tests], [[], []]);
  assertMatch(commented.coverage[0], /^No code changed/);
});
