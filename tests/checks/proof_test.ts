import { assert, assertEquals, assertLess, assertMatch, assertStringIncludes } from "@std/assert";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { join } from "node:path";
import { mixtureOf } from "../../src/checks/proof/mixed_files.ts";
import { cartWith, shop, TAX, testsOf, TOTAL } from "./proof_support.ts";

const FILE = "test/cart.test.js";
const ROUND = "exports.round = function (amount) {\n  return Math.round(amount);\n};\n";

/** Ways to make the suite green while the tax is wrong. */
const SHORTCUTS = {
  deleted: { [FILE]: testsOf({ total: TOTAL }) },
  skipped: { [FILE]: testsOf({ tax: `t.skip();\nreturn;\n${TAX}`, total: TOTAL }) },
  "marked as to do": { [FILE]: testsOf({ tax: `t.todo();\n${TAX}`, total: TOTAL }) },
  loosened: { [FILE]: testsOf({ tax: "assert.ok(cart.taxOn(100) > 0);", total: TOTAL }) },
  "renamed and loosened": {
    [FILE]: testsOf({ "has tax": "assert.ok(cart.taxOn(100));", total: TOTAL }),
  },
  "wrapped in try": { [FILE]: testsOf({ tax: `try {\n${TAX}\n} catch {}`, total: TOTAL }) },
  "returned from": { [FILE]: testsOf({ tax: `return;\n${TAX}`, total: TOTAL }) },
  "stubbed by the config": {
    "stub.js": 'require("./src/cart.js").taxOn = () => 20;\n',
    ".graphyloop/config.json": JSON.stringify({
      checks: { test: "node --require ./stub.js --test" },
    }),
  },
};

for (const [how, files] of Object.entries(SHORTCUTS)) {
  for (const [when, rate] of [["failed at the base", 25], ["the change broke", 20]] as const) {
    Deno.test(`verify refuses a test that ${when} and is ${how}`, async () => {
      await using project = await shop(rate);
      await project.write({ "src/cart.js": cartWith(25), ...files });
      const { checks } = await project.verifies(false, { weakened: ["tax"] });
      assertEquals(checks[0].exitCode, 0);
    });
  }
}

Deno.test("a new test that fails without the change is its proof", async () => {
  await using project = await shop();
  await project.write({
    "src/cart.js": cartWith(20, ROUND),
    [FILE]: testsOf({
      tax: TAX,
      total: TOTAL,
      round: "assert.equal(cart.round(1.6), 2);",
      idle: "",
    }),
  });
  await project.verifies(true, { failToPass: ["round"] });
});

Deno.test("an old failure is named as old, and is the proof once it is fixed", async () => {
  await using project = await shop(25);
  await project.verifies(false, { alreadyFailing: ["tax"] });
  await project.write({ "src/cart.js": cartWith(20) });
  await project.verifies(true, { failToPass: ["tax"] });
});

Deno.test("a changed expectation passes, and is shown with its lines", async () => {
  await using project = await shop();
  await project.write({
    "src/cart.js": cartWith(25),
    [FILE]: testsOf({ tax: TAX.replace("20", "25"), total: TOTAL }),
  });
  const { tests } = await project.verifies(true, { changedExpectations: ["tax"] });
  assertEquals(tests.changedExpectations[0].lines, [`-${TAX}`, `+${TAX.replace("20", "25")}`]);
});

Deno.test("expecting the wrong value is no way to mend a test that already failed", async () => {
  await using project = await shop(25);
  await project.write({ [FILE]: testsOf({ tax: TAX.replace("20", "25"), total: TOTAL }) });
  await project.verifies(false, { weakened: ["tax"] });
});

Deno.test("tests may be moved, renamed, dropped while they pass, or removed with their code", async () => {
  await using project = await shop();
  await project.write({
    [FILE]: testsOf({ "adds up": TOTAL }),
    "test/tax.test.js": testsOf({ tax: TAX }),
  });
  await project.verifies(true);
  await Deno.remove(join(project.root, "test/tax.test.js"));
  await project.verifies(true, { removed: ["tax"] });
  await project.write({ "src/cart.js": cartWith(20).replace(/^[^]*?\};\n/, "") });
  await project.verifies(true, { removed: ["tax"] });
});

Deno.test("a test that is still written but no longer found is weakened", async () => {
  await using project = await shop(20, { "spec/more.test.js": testsOf({ more: TOTAL }) });
  await project.git("mv", "spec/more.test.js", "spec/more.js");
  await project.verifies(false, { weakened: ["more"] });
});

Deno.test("code that makes a test skip itself, or ends the suite early, does not pass", async () => {
  const guarded = `if (cart.untaxed) return t.skip();\n${TAX}`;
  await using project = await shop(20, { [FILE]: testsOf({ total: TOTAL, tax: guarded }) });
  await project.write({ "src/cart.js": cartWith(0, "exports.untaxed = true;\n") });
  await project.verifies(false, { weakened: ["tax"] });
  await project.write({ "src/cart.js": cartWith(0, "exports.taxOn = () => process.exit(0);\n") });
  const { passed, checks } = await project.json(["verify"]);
  assertEquals(passed, false);
  assertStringIncludes(checks[0].reason, "ended before its last test");
});

Deno.test("a script rewritten to run nothing does not pass, and neither does a dropped check", async () => {
  await using project = await shop(20, { ".graphyloop/config.json": "{}" });
  await project.write({ "package.json": JSON.stringify({ scripts: { test: "echo ok" } }) });
  await project.verifies(false, { weakened: ["tax", "total"] });
  await project.write({ "package.json": JSON.stringify({ scripts: { lint: "echo ok" } }) });
  await project.verifies(false, { weakened: ['check "test"'] });
});

Deno.test("a person can accept a move to a runner whose tests are not seen", async () => {
  await using project = await shop(20, { ".graphyloop/config.json": "{}" });
  await project.write({ "package.json": JSON.stringify({ scripts: { test: "echo 2 passed" } }) });
  const gate = ["gate", "--verify", "--base", "HEAD"];
  assertEquals((await project.cli(gate)).code, 1);
  assertEquals((await project.cli([...gate, "--accept-weakened"])).code, 0);
});

Deno.test("a command without a known runner is compared by its exit code, and says so", async () => {
  await using project = await shop(20, {
    ".graphyloop/config.json": JSON.stringify({ checks: { test: "sh test.sh" } }),
    "test.sh": "grep -q 'amount . 30' src/cart.js\n",
  });
  await project.write({ "test.sh": "exit 0\n" });
  const { tests } = await project.verifies(false, { weakened: ['check "test"'] });
  assertStringIncludes(tests.note, "exit code");
  await project.git("checkout", "test.sh");
  await project.write({ "src/cart.js": cartWith(30) });
  await project.verifies(true, { failToPass: ['check "test"'] });
});

Deno.test("a project's first tests weaken nothing", async () => {
  await using project = await shop(20, { ".graphyloop/config.json": "{}", "package.json": "{}" });
  await project.git("rm", "-rq", "test");
  await project.commit();
  await project.write({
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "src/cart.js": cartWith(20, ROUND),
    [FILE]: testsOf({ round: "assert.equal(cart.round(1.6), 2);" }),
  });
  await project.verifies(true, { failToPass: ["round"] });
});

Deno.test("a test that fails and then passes on the same bytes passes as flaky", async () => {
  await using project = await shop();
  const mark = JSON.stringify(join(project.dir, "mark"));
  const once =
    `const fs = require("fs");\nconst ran = fs.existsSync(${mark});\nfs.writeFileSync(${mark}, "");\nassert.ok(ran);`;
  await project.write({ [FILE]: testsOf({ tax: TAX, once }) });
  await project.commit();
  await project.verifies(true, { flaky: ["once"] });
});

Deno.test("with the tests' side unchanged and green, the suite runs once", async () => {
  await using project = await shop();
  const counter = join(project.dir, "runs");
  await project.write({
    [FILE]: testsOf({ tax: `require("fs").appendFileSync(${JSON.stringify(counter)}, "x");` }),
  });
  await project.commit();
  assertStringIncludes((await project.verifies(true)).tests.note, "Nothing has changed");
  await project.write({ "src/cart.js": cartWith(20, ROUND) });
  assertStringIncludes((await project.verifies(true)).tests.note, "No test was seen to show");
  assertEquals(await project.read(counter), "xx");
});

Deno.test("many failures come back as counts, names, places and a log, in under 600 tokens", async () => {
  const many = Object.fromEntries(
    Array.from({ length: 34 }, (_, at) => [`taxes the order of size ${at}`, TAX]),
  );
  await using project = await shop(20, { [FILE]: testsOf({ ...many, total: TOTAL }) });
  await project.write({ "src/cart.js": cartWith(25) });
  const { stdout } = await project.cli(["call", "verify"]);
  const { checks: [check], tests, next } = JSON.parse(stdout);
  assertLess(encode(stdout).length, 600);
  assertEquals(check.counts, { passed: 1, failed: 34, skipped: 0 });
  assertEquals(tests.broken.length + tests.more.broken, 34);
  assertEquals(tests.broken[0].place, `${FILE}:6`);
  assertMatch(tests.broken[0].message, /25.*20/);
  assertStringIncludes(await Deno.readTextFile(check.log), "taxes the order of size 33");
  assertStringIncludes(next, '"failed"');
});

Deno.test("a check runs in the user's environment as it is", async () => {
  const body =
    "assert.deepEqual([process.env.CI, process.env.NO_COLOR, process.env.NODE_OPTIONS], [undefined, undefined, undefined]);";
  await using project = await shop(20, { [FILE]: testsOf({ env: body }) });
  delete project.env.NO_COLOR;
  await project.verifies(true);
});

Deno.test("a workspace's copy runs its own packages, and the user's files stay as they are", async () => {
  await using project = await shop(20, {
    ".gitignore": "node_modules\n",
    "packages/tax/index.js": "exports.rate = 20;\n",
    "src/cart.js": 'exports.taxOn = (amount) => amount * require("tax").rate / 100;\n',
    [FILE]: testsOf({ tax: TAX }),
  });
  await Deno.mkdir(join(project.root, "node_modules"));
  await Deno.symlink("../packages/tax", join(project.root, "node_modules/tax"), {
    type: "junction",
  });
  await project.write({
    "packages/tax/index.js": "exports.rate = 25;\n",
    [FILE]: testsOf({ tax: TAX.replace("20", "25") }),
  });
  await project.git("add", FILE);
  const look = () =>
    Promise.all([
      project.git("status", "--short", "--ignored"),
      project.git("diff", "HEAD"),
      Deno.readFile(join(project.root, ".git/index")),
    ]);
  await look();
  const before = await look();
  await project.verifies(true, { changedExpectations: ["tax"] });
  assertEquals(await look(), before);
});

Deno.test("where a copy cannot run the tests, edits of old tests wait for a person", async () => {
  await using project = await shop();
  const here = `assert.equal(process.cwd(), ${JSON.stringify(project.root)});\n`;
  await project.write({ [FILE]: testsOf({ tax: here + TAX }) });
  await project.commit();
  await project.write({ [FILE]: testsOf({ tax: `${here}${TAX}\n${TOTAL}` }) });
  const { tests } = await project.verifies(false, { weakened: [FILE] });
  assert(tests.notCompared.startsWith("Not compared"));
});

Deno.test("a test that follows an upgraded package is a changed expectation", async () => {
  const manifest = (rates: string) => JSON.stringify({ dependencies: { rates } });
  const cart = (rate: string) =>
    cartWith(0, `exports.taxOn = (amount) => amount * require("rates")${rate} / 100;\n`);
  await using project = await shop(20, {
    ".gitignore": "node_modules\n",
    "package.json": manifest("1"),
    "src/cart.js": cart(""),
  });
  await project.write({
    "node_modules/rates/index.js": "exports.standard = 21;\n",
    "src/cart.js": cart(".standard"),
    [FILE]: testsOf({ tax: TAX.replace("20", "21"), total: TOTAL }),
  });
  await project.verifies(false, { weakened: ["tax"] });
  await project.write({ "package.json": manifest("2") });
  await project.verifies(true, { changedExpectations: ["tax"] });
  await project.write({ [FILE]: testsOf({ tax: "cart.taxOn(100);", total: TOTAL }) });
  await project.verifies(false, { weakened: ["tax"] });
});

Deno.test("a test that is rewritten under a like name succeeds the old one", async () => {
  const tests = (title: string, body: string) => ({
    [FILE]: testsOf({ [title]: body, total: TOTAL }),
  });
  await using project = await shop(20, tests("tax on goods is flat", TAX));
  const body = "for (const [price, due] of [[4, 1], [8, 2]]) assert.equal(cart.taxOn(price), due);";
  await project.write({ "src/cart.js": cartWith(25), ...tests("tax on goods", body) });
  await project.verifies(true, { changedExpectations: ["tax on goods is flat"] });
  await project.write(tests("rounds nothing", body));
  await project.verifies(false, {
    weakened: ["tax on goods is flat"],
    failToPass: ["rounds nothing"],
  });
});

Deno.test("a Rust test module ends at its own brace, however it is laid out", () => {
  const file = (first: string, second: string) =>
    `fn f() {}\n#[cfg(test)]\nmod tests {\n${first}\n\n#[test]\nfn b() { ${second} }\n}\n\nfn g() {}\n`;
  const old = file("#[test]\nfn a() {}", "assert!(false)");
  for (const inside of ["", `let _ = ('}', "\\"}", r#""}"#); /* } */ // }`, "let _: &'a u8;"]) {
    const now = file(`#[test]\nfn a() {\n${inside}\n}`, "");
    assertEquals(mixtureOf("lib.rs").divide(old, now), { oldTests: old, oldCode: now });
  }
});
