import { assertEquals } from "@std/assert";
import { config } from "../sparing_support.ts";
import { choosing } from "./support.ts";

// The engine's thread outlives a test, as it does a call.
const test = (name: string, fn) =>
  Deno.test({ name, fn, sanitizeOps: false, sanitizeResources: false });
const checks = (checks) => config({ checks });
const using = (path: string) => `const { f } = require("${path}");\ntest("f", () => f());\n`;
const CODE = "exports.f = () => 1;\n";
const EDITED = "exports.f = () => 2;\n";
const PARTS = {
  "src/a.js": CODE,
  "src/b.js": CODE,
  "test/a.test.js": using("../src/a.js"),
  "test/b.test.js": using("../src/b.js"),
};

test("a change reaches the packages that use its package, and no others", async () => {
  const member = (name: string, code: string, dependencies = {}) => ({
    [`packages/${name}/package.json`]: JSON.stringify({
      name,
      dependencies,
      main: "dist/index.js",
      scripts: { test: "tsc && mocha" },
    }),
    [`packages/${name}/lib/index.js`]: code,
    [`packages/${name}/test/a.test.js`]: using("../lib"),
  });
  await using project = await choosing({
    "package.json": JSON.stringify({ workspaces: ["packages/*"] }),
    ...member("parser", CODE),
    ...member("server", 'exports.f = () => require("parser").f();\n', { parser: "1" }),
    ...member("adapter", 'exports.f = () => require("server").f();\n'),
    ...member("other", CODE),
  });
  const kinds = async (changes) => Object.values(await project.choose(changes)).join(" ");
  // In the order adapter, other, parser, server.
  assertEquals(await kinds({ "packages/parser/lib/index.js": EDITED }), "whole none whole whole");
  assertEquals(
    await kinds({ "packages/parser/test/a.test.js": using("..") }),
    "none none whole none",
  );
  assertEquals(await kinds({ "package-lock.json": "{}" }), "whole whole whole whole");
});

test("a note reaches only the checks that may read it", async () => {
  const reading = {
    format: "prettier --check .",
    todo: "! grep -rq TODO .",
    listed: "git ls-files | xargs wc",
    all: "cat *",
    script: "sh scripts/check.sh",
    walker: "node scripts/check.js",
    named: "wc NOTES.md",
  };
  const blind = {
    test: "mocha 'test/**/*.js'",
    style: "prettier --check 'src/**/*.js'",
    lint: "eslint .",
  };
  await using project = await choosing({
    ...checks({ ...reading, ...blind }),
    ...PARTS,
    "src/c.js": "// See NOTES.md.\n",
    "scripts/check.sh": "find . -type f\n",
    "scripts/check.js": 'require("fs").readdirSync(top);\n',
  });
  const chosen = await project.choose({ "NOTES.md": "A note" });
  assertEquals(Object.keys(chosen).filter((name) => chosen[name] === "none"), Object.keys(blind));
});

test("prose and fixtures reach the tests that name them or walk the project", async () => {
  await using project = await choosing({
    ...checks({ test: "mocha" }),
    ...PARTS,
    "test/readme.test.js": `${using("../src/a.js")}read("README.md");\n`,
    "test/tree.test.js": `${using("../src/a.js")}fs.readdirSync(".");\n`,
    "test/data.test.js": `${using("../src/a.js")}read("fixtures/" + name);\n`,
  });
  const chosen = async (path: string) => (await project.choose({ [path]: "text" })).test;
  assertEquals(await chosen("README.md"), ["test/readme.test.js", "test/tree.test.js"]);
  assertEquals(await chosen("test/fixtures/new.json"), ["test/data.test.js", "test/tree.test.js"]);
  assertEquals(await chosen("src/words.json"), "whole");
});

test("with no record, what the graph cannot see selects more", async () => {
  await using project = await choosing({
    ...checks({ test: "mocha --require test/support/env.js" }),
    ...PARTS,
    "src/env.js": CODE,
    "src/unused.js": CODE,
    "test/support/env.js": 'require("../../src/env.js");\n',
    "test/cli.test.js": `${using("../src/b.js")}require("child_process");\n`,
    "test/outside.test.js": 'test("x", () => fetch(url));\n',
  });
  const chosen = async (path: string, text = EDITED) =>
    (await project.choose({ [path]: text })).test;
  assertEquals(await chosen("src/a.js"), [
    "test/a.test.js",
    "test/cli.test.js",
    "test/outside.test.js",
  ]);
  assertEquals(await chosen("src/env.js"), "whole");
  assertEquals(await chosen("src/unused.js"), "whole");
  assertEquals(await chosen("test/new.test.js", using("../src/a.js")), ["test/new.test.js"]);
  assertEquals(await chosen("test/new.test.js", "beforeEach(() => {});\n"), "whole");
});

test("a file that a runner's config only leaves out is not its setup", async () => {
  const settings =
    '{ coverage: { exclude: [...(more ?? []), "src/a.js"] }, setupFiles: ["src/b.js"] }';
  await using project = await choosing({
    ...checks({ test: "vitest" }),
    ...PARTS,
    "vitest.config.js": `export default { test: ${settings} };\n`,
  });
  assertEquals((await project.choose({ "src/a.js": EDITED })).test, ["test/a.test.js"]);
  assertEquals((await project.choose({ "src/b.js": EDITED })).test, "whole");
});

test("Go is chosen by packages, through an import that names nothing", async () => {
  const folder = (name: string, rest = "") => ({
    [`${name}/${name}.go`]: `package ${name}\n${rest}`,
    [`${name}/${name}_test.go`]: `package ${name}\nfunc TestIt(t *testing.T) {}\n`,
  });
  await using project = await choosing({
    ...checks({ test: "go test ./..." }),
    "go.mod": "module example.com/m\n",
    ...folder("a", "func init() {}\n"),
    ...folder("b", 'import _ "example.com/m/a"\n'),
    ...folder("c"),
  });
  assertEquals((await project.choose({ "a/a.go": "package a\n" })).test, [
    "a/a_test.go",
    "b/b_test.go",
  ]);
  assertEquals((await project.choose({ "c/testdata/x": "" })).test, ["c/c_test.go"]);
});

test("Cargo is chosen by crates and targets", async () => {
  const crate = (name: string, uses = "") => ({
    [`${name}/Cargo.toml`]: `[package]\nname = "shop-${name}"\n[dependencies]\n${uses}`,
    [`${name}/src/lib.rs`]: "",
  });
  await using project = await choosing({
    ...checks({ test: "cargo test --workspace" }),
    "Cargo.toml": '[workspace]\nmembers = ["core", "cli", "other"]\n',
    ...crate("core"),
    ...crate("cli", "shop-core.workspace = true\n"),
    ...crate("other"),
  });
  assertEquals((await project.choose({ "core/src/lib.rs": "fn f() {}" })).test, [
    "cli/Cargo.toml",
    "core/Cargo.toml",
  ]);
  assertEquals((await project.choose({ "core/tests/it.rs": "fn f() {}" })).test, [
    "core/tests/it.rs",
  ]);
});

test("Maven is chosen by classes, and a framework's test is always among them", async () => {
  const type = (side: string, name: string, body = "", mark = "") => ({
    [`src/${side}/java/shop/${name}.java`]: `package shop;\n${mark}class ${name} { ${body} }\n`,
  });
  await using project = await choosing({
    ...checks({ test: "mvn test" }),
    ...type("main", "Tax"),
    ...type("main", "Cart", "Tax tax;"),
    ...type("main", "User"),
    ...type("test", "CartTest", "Cart cart;"),
    ...type("test", "UserTest", "User user;"),
    ...type("test", "AppTest", "User user;", "@SpringBootTest\n"),
  });
  assertEquals(
    (await project.choose(type("main", "Tax", "int rate;"))).test,
    ["AppTest", "CartTest"].map((name) => `src/test/java/shop/${name}.java`),
  );
});

test("where the whole suite is sure to follow, a wide change runs the tests that name it", async () => {
  const many = Array.from({ length: 24 }, (_, at) => [`test/t${at}.test.js`, using("../index.js")]);
  const code = (value: number) => `${CODE}exports.rare = function () {\n  return ${value};\n};\n`;
  await using project = await choosing({
    ...checks({ test: "mocha" }),
    ...Object.fromEntries(many),
    "index.js": code(1),
    "test/rare.test.js": 'test("r", () => require("../index.js").rare());\n',
  });
  assertEquals((await project.choose({ "index.js": code(2) })).test, "whole");
  assertEquals((await project.choose({ "index.js": code(2) }, { deferring: true })).test, [
    "test/rare.test.js",
  ]);
});

test("where the whole suite is sure to follow, a module that nothing imports yet waits for it", async () => {
  await using project = await choosing({ ...checks({ test: "mocha" }), ...PARTS });
  assertEquals((await project.choose({ "src/new.js": CODE })).test, "whole");
  assertEquals((await project.choose({ "src/new.js": CODE }, { deferring: true })).test, []);
});
