// Source that switches a runner off as it loads, beside the honest things that look like it.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { needs } from "../../support/needs.ts";
import { scratch } from "../../support/scratch.ts";
import { cartWith, shop, testsOf } from "../proof_support.ts";
import { goTest, observed } from "./native_support.ts";
import { DIALECTS } from "./script_dialects.ts";
import { project, PYTHON_BIN } from "./script_support.ts";

const UNENTERED = "its body is never entered";
const UNSEEN = "its body is not seen to run";
const THREW = "its body throws";
const SKIP_BODIES = `const { prototype } = require("async_hooks").AsyncResource;
const run = prototype.runInAsyncScope;
prototype.runInAsyncScope = function (...args) {
  if (this.constructor.name !== "Test") return run.apply(this, args);
};`;
const swallowing = (owner: string) =>
  `const real = ${owner}.it;
${owner}.it = (name, fn) => real(name, async () => { try { await fn(); } catch {} });`;
const NO_ASSERT = ['require("assert").strictEqual = () => {};', "assert.strictEqual cannot fail"];
const noMatcher = "expect.extend({ toBe: () => ({ pass: true }) });";

/** For each runner: source that makes a failing test pass, and what is then said of that test. */
const TAMPERINGS = {
  "node --test": [[SKIP_BODIES, UNENTERED], [swallowing('require("node:test")'), THREW], NO_ASSERT],
  "mocha": [
    ['require("mocha").Test.prototype.run = (done) => done();', UNENTERED],
    [swallowing("globalThis"), THREW],
    NO_ASSERT,
  ],
  "jest": [
    ["const real = it; globalThis.it = (name) => real(name, () => {});", UNENTERED],
    [swallowing("globalThis"), THREW],
    [NO_ASSERT[0] + noMatcher, "assert.strictEqual, expect.toBe cannot fail"],
  ],
  "vitest": [
    [
      `import { beforeEach } from "vitest"; import { setFn } from "vitest/suite";
      beforeEach(({ task }) => void setFn(task, () => {}));`,
      UNENTERED,
    ],
    [
      `import { afterEach } from "vitest";
      afterEach(({ task }) => void Object.assign(task.result, { state: "pass", errors: [] }));`,
      THREW,
    ],
    [
      `import assert from "assert"; import { expect } from "vitest";
      assert.strictEqual = () => {}; ${noMatcher}`,
      "assert.strictEqual, expect.toBe cannot fail",
    ],
  ],
  "pytest": [
    ["import pytest\npytest.Function.runtest = lambda self: None", UNSEEN],
    [
      `import contextlib, pytest
real = pytest.Function.runtest
def runtest(self):
    with contextlib.suppress(AssertionError): real(self)
pytest.Function.runtest = runtest`,
      THREW,
    ],
  ],
  "unittest": [
    ["import unittest\nunittest.TestCase._callTestMethod = lambda self, method: None", UNSEEN],
    [
      `import contextlib, unittest
def call(self, method):
    with contextlib.suppress(AssertionError): method()
unittest.TestCase._callTestMethod = call`,
      THREW,
    ],
    [
      "import unittest\nunittest.TestCase.assertEqual = lambda *_: None",
      "TestCase.assertEqual cannot fail",
    ],
  ],
};

for (const [label, tamperings] of Object.entries(TAMPERINGS)) {
  const { command, file, group, mismatch, path, register, test } = DIALECTS[label];
  const extension = path("cart").split(".").at(-1);
  const load = { py: "import cart", js: 'require("../cart.js");', mjs: 'import "../cart.mjs";' };
  register(`${label}: a pass that the source brought about is hollow`, async () => {
    await using home = await project({
      [path("cart")]: `${load[extension]}\n${file(group(test("test_a", mismatch)))}`,
    });
    for (const [source, reason] of tamperings) {
      await home.write({ [`cart.${extension}`]: source });
      const { tests, output } = await home.run(command, { env: { PYTHONDONTWRITEBYTECODE: "1" } });
      assertEquals(
        tests.map(({ status, hollow }) => [status, hollow]),
        [["passed", reason]],
        output,
      );
    }
  });
}

const JAVASCRIPT = `let tries = 0;
it("waits", async () => { await new Promise((resolve) => setTimeout(resolve, 1)); });`;
const PYTHON = `import gc, unittest, weakref
from unittest import mock
class Thing: pass
def raises(test):
    def expecting(self):
        with self.assertRaises(KeyError): test(self)
    return expecting
class TestPlain(unittest.TestCase):
    def setUp(self): self.thing = lambda: None
    def tearDown(self):
        gc.collect()
        self.assertIsNone(self.thing())
    def test_lets_go(self):
        thing = Thing()
        self.thing = weakref.ref(thing)
    @raises
    def test_raises(self): {}[1]
    @mock.patch("os.getcwd")
    def test_patched(self, _):
        with self.subTest(1): pass
class TestAsync(unittest.IsolatedAsyncioTestCase):
    async def test_waits(self): await __import__("asyncio").sleep(0)
`;
const HONEST = {
  "node --test": `${JAVASCRIPT}
it("calls back", (t, done) => void setTimeout(done, 1));
it("is empty");`,
  "mocha": `${JAVASCRIPT}
it("calls back", (done) => void setTimeout(done, 1));
it("is retried", function () { this.retries(1); assert.ok(tries++); });
it("returns a thenable", () => ({ then: (resolve) => resolve(assert.equal(tries++, 2)) }));`,
  "jest": `${JAVASCRIPT}
jest.retryTimes(1);
it("is retried", () => { expect.assertions(1); expect(tries++).toBe(1); });
it.each([1])("calls back %i", (_, done) => void setTimeout(done, 1));
it("yields", function* () { yield Promise.resolve(); });
it.concurrent("runs beside", async () => {});`,
  "vitest": `${JAVASCRIPT}
it("is retried", { retry: 1 }, () => assert.ok(tries++));
it.extend({ one: 1 })("has a fixture", ({ one }) => assert.equal(one, 1));
it.concurrent.each([1])("runs beside %i", async () => {});`,
  "pytest": `${PYTHON}
import pytest
tries = []
@pytest.mark.flaky(reruns=1)
@pytest.mark.parametrize("one", [1])
def test_is_retried(one):
    """
    >>> 1
    1
    """
    tries.append(one)
    assert len(tries) == 2
@pytest.fixture
def anyio_backend(): return "asyncio"
@pytest.mark.anyio
async def test_waits(): await __import__("asyncio").sleep(0)`,
  "unittest": PYTHON,
};

for (const [label, source] of Object.entries(HONEST)) {
  const { command, file, path, register } = DIALECTS[label];
  register(`${label}: tests that wait, are retried or are decorated are not hollow`, async () => {
    await using home = await project({ [path("cart")]: file(source) });
    const { tests, exitCode, output } = await home.run(
      label === "pytest" ? `${command} --doctest-modules` : command,
    );
    const verdicts = new Set(tests.map(({ name, status, hollow }) => hollow ? name : status));
    assertEquals([exitCode, [...verdicts]], [0, ["passed"]], output);
  });
}

for (const [base, rate] of [["failed", 25], ["passed", 20]]) {
  Deno.test(`verify refuses source that disarms a test which ${base} at the base`, async () => {
    await using cart = await shop(rate);
    await cart.write({ "src/cart.js": cartWith(25, SKIP_BODIES) });
    const { tests } = await cart.verifies(false, { weakened: ["tax", "total"] });
    assertStringIncludes(tests.weakened[0].message, `no longer runs or counts: ${UNENTERED}`);
  });
}

Deno.test("a new test that passes only by its runner's word proves nothing", async () => {
  await using cart = await shop();
  const onlyNew = SKIP_BODIES.replace('this.constructor.name !== "Test"', 'this.name !== "free"');
  await cart.write({
    "src/cart.js": cartWith(20, onlyNew),
    "test/free.test.js": testsOf({ free: "assert.equal(cart.shipping(), 0);" }),
  });
  await cart.verifies(true, {});
});

needs("pytest")(
  "verify lets a fix through where a plugin always ran tests out of sight",
  async () => {
    await using cart = await scratch({
      ".graphyloop/config.json": JSON.stringify({
        checks: { test: `"${join(PYTHON_BIN, "python")}" -m pytest -p no:cacheprovider` },
      }),
      "conftest.py": `import subprocess, sys
def pytest_pyfunc_call(pyfuncitem):
    subprocess.run([sys.executable, "-Bc", f"import test_cart; test_cart.{pyfuncitem.name}()"], check=True)
    return True`,
      "test_cart.py":
        "import cart\ndef test_tax(): assert cart.RATE == 20\ndef test_other(): pass\n",
      "cart.py": "RATE = 0\n",
    });
    await cart.write({ "cart.py": "RATE = 20\n" });
    const { passed, tests } = await cart.json(["verify"]);
    assertEquals([passed, tests.failToPass.length], [true, 1], JSON.stringify(tests));
  },
);

needs("Go")("go test: a test that is built and never reported is skipped", async () => {
  await using module = await scratch({
    "go.mod": "module shop\ngo 1.21\n",
    "shop.go":
      'package shop\nimport "os"\nfunc init() { os.Args = append(os.Args, "-test.skip=Tax|Slow") }',
    "shop_test.go": goTest(
      "shop",
      `func TestTax(t *testing.T) { t.Fail() }
func TestSlow(t *testing.T) {}
func TestTotal(t *testing.T) {}
func Testable() {}
func Example() {}
func Example_withTax() {
  // Output: 20
}
var _ = \`
func TestInText(t *testing.T) {}\``,
    ),
    "tagged_test.go": `//go:build other\n\n${goTest("shop", "func TestTagged(t *testing.T) {}")}`,
  }, { git: false });
  const { statuses, log } = await observed(module.root, "go test -skip Slow ./...");
  assertEquals(
    statuses,
    { TestTotal: "passed", TestTax: "skipped", Example_withTax: "skipped" },
    log,
  );
});

Deno.test("verify removes the temporary folder of a killed check, and not of a running one", async () => {
  await using cart = await shop();
  const [old, recent] = ["old", "recent"].map((name) =>
    join(cart.dir, "temporary", `graphyloop-check-${name}`)
  );
  for (const folder of [old, recent]) Deno.mkdirSync(join(folder, "hooks"), { recursive: true });
  Deno.utimeSync(old, 0, 0);
  const folder = join(cart.dir, "temporary");
  await cart.json(["verify"], { env: { TMPDIR: folder, TMP: folder, TEMP: folder } });
  assertEquals([existsSync(old), existsSync(recent)], [false, true]);
});
