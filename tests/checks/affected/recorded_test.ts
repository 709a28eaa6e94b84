import { assertEquals } from "@std/assert";
import { needs } from "../../support/needs.ts";
import { noting } from "./support.ts";

const LIBRARY = `const RATE = 20;
function round(value) {
  return Math.round(value);
}
function tax(amount) {
  return round(amount * RATE / 100);
}
class Cart {
  total(prices) {
    return prices.length;
  }
}
`;

const RUNNERS = [
  { command: "node --test", register: Deno.test, head: 'const { it } = require("node:test");' },
  { command: "mocha", register: needs("mocha") },
  { command: "mocha test/all.js", register: needs("mocha") },
  { command: "jest", register: needs("jest") },
  { command: "jest -w 2 --coverage --coverageProvider v8", register: needs("jest") },
  { command: "vitest run --globals", register: needs("vitest"), isEsm: true },
  {
    command: "vitest run --globals --pool threads --coverage",
    register: needs("vitest"),
    isEsm: true,
  },
];

for (const { command, register, head = "", isEsm } of RUNNERS) {
  register(`with ${command}, only the tests that ran a changed function run again`, async () => {
    const take = (name: string, from: string) =>
      isEsm ? `import * as ${name} from "${from}";` : `const ${name} = require("${from}");`;
    const test = (name: string, body: string) => ({
      [`test/${name}.test.js`]: `${head}\n${take("fs", "node:fs")}\n${take("shop", "../index.js")}
it("${name}", () => {
  fs.appendFileSync(process.env.HOME + "/ran", "${name} ");
  if (${body}) throw new Error("wrong");
});\n`,
    });
    await using project = await noting(command, {
      "package.json": "{}",
      "index.js": `${LIBRARY}${isEsm ? "export" : "module.exports ="} { tax, Cart };\n`,
      ...test("tax", "shop.tax(100) !== 20"),
      ...test("cart", "new shop.Cart().total([1]) !== 1"),
      ...command.includes("all") &&
        { "test/all.js": 'require("./tax.test");\nrequire("./cart.test");\n' },
    });
    assertEquals(await project.verify(), "passed: cart tax");
    assertEquals(await project.after("index.js", "round(value);", "floor(value);"), "passed: tax");
    assertEquals(
      await project.after("index.js", "prices.length", "prices.length + 1"),
      "failed: cart",
    );
    // The last failure runs again, though this edit does not reach it.
    assertEquals(await project.after("index.js", "floor", "ceil"), "failed: cart tax");
  });
}

Deno.test("a record that other edits have outdated selects more, and is renewed", async () => {
  const test = (name: string, body: string) => ({
    [`test/${name}.test.js`]: `const { it } = require("node:test");
it("${name}", () => {
  require("fs").appendFileSync(process.env.HOME + "/ran", "${name} ");
  ${body};
});\n`,
  });
  await using project = await noting("node --test", {
    "index.js": `${LIBRARY}module.exports = { tax, Cart };\n`,
    ...test("tax", 'require("..").tax(1)'),
    ...test("cart", 'new (require("..").Cart)().total([])'),
    ...test("child", 'require("child_process").execFileSync(process.execPath, ["in" + "dex.js"])'),
  });
  await project.verify();
  // As after a pull: `total` now calls `round`, and no run has seen that.
  await project.replace("index.js", "prices.length", "round(prices.length)");
  await project.commit();
  assertEquals(
    await project.after("index.js", "round(value);", "floor(value);"),
    "passed: cart child tax",
  );
  assertEquals(await project.after("index.js", "/ 100", "* 0.01"), "passed: child tax");
});

const PYTHON = `RATE = 20


def tax(amount):
    return amount * RATE // 100


def total(prices):
    return sum(prices)


def connect():
    return "db"


def default():
    return 1


DEFAULT = default()
`;

const PYTHON_TESTS = `import os, subprocess, sys
import pytest
import shop


@pytest.fixture(autouse=True)
def note(request):
    with open(os.environ["HOME"] + "/ran", "a") as ran:
        ran.write(request.node.name[5:] + " ")


@pytest.fixture(scope="session")
def db():
    return shop.connect()


def test_tax(db):
    assert shop.tax(100) == 20


def test_total(db):
    assert shop.total([1]) == 1


def test_child():
    subprocess.run([sys.executable, "-c", "import os, shop; shop.tax(1); assert 'PYTHONPATH' not in os.environ"], check=True)


def test_data():
    assert open("".join(["NO", "TES", chr(46), "md"])).read()
`;

for (const command of ["pytest", "pytest -n 2 --cov shop"]) {
  needs("pytest")(`with ${command}, tests are chosen one by one`, async () => {
    await using project = await noting(`python -m ${command}`, {
      "shop.py": PYTHON,
      "test_shop.py": PYTHON_TESTS,
      "NOTES.md": "old",
    });
    assertEquals(await project.verify(), "passed: child data tax total");
    assertEquals(await project.after("shop.py", "RATE // 100", "RATE / 100"), "passed: child tax");
    // A fixture that is made once serves every test that asks for it.
    const withDb = await project.after("shop.py", '"db"', '"other"');
    assertEquals(withDb.replace("child ", ""), "passed: tax total");
    assertEquals(
      (await project.after("NOTES.md", "old", "new")).replace("child ", ""),
      "passed: data",
    );
    assertEquals(
      await project.after("shop.py", "return 1", "return 2"),
      "passed: child data tax total",
    );
    assertEquals(await project.after("shop.py", "RATE = 20", "RATE = 20.0"), "passed: child tax");
  });
}
