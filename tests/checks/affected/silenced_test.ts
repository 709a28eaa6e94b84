import { assertEquals } from "@std/assert";
import { needs } from "../../support/needs.ts";
import { scratch } from "../../support/scratch.ts";
import { crate, TOOL_HOMES } from "../runners/native_support.ts";
import { config, PARTS, partWith } from "../sparing_support.ts";

const goPart = (name: string, value: number) =>
  `package ${name}\nfunc A() int { return ${value} }\n`;
const goTest = (name: string) =>
  `package ${name}\nimport "testing"\nfunc TestA(t *testing.T) { if A() != 1 { t.Fail() } }\n`;
const python = (tax: number) => `def tax():\n    return ${tax}\n\ndef total():\n    return 1\n`;
const rust = (value: number) => `pub fn a() -> u8 {\n    ${value}\n}\n`;

/** In each, the fault breaks a test, and `silencing` keeps it from running without editing its file. */
const CASES = [{
  register: Deno.test,
  command: "node --test",
  files: {
    ...PARTS,
    "test/fixtures/cases.json": '["tax", "none"]',
    "test/tax.test.js": `const { tax } = require("../src/tax.js");
for (const name of require("./fixtures/cases.json")) {
  require("node:test")(name, () => require("node:assert")(name === "none" || tax() === 1));
}`,
  },
  harmless: { "src/tax.js": partWith("tax", "2 - 1") },
  silencing: { "src/tax.js": partWith("tax", "2"), "test/fixtures/cases.json": '["none"]' },
}, {
  register: needs("pytest"),
  command: "python3 -m pytest",
  files: {
    ".gitignore": "__pycache__\n.pytest_cache\n",
    "shop.py": python(1),
    "conftest.py": "import os\n",
    "tests/test_shop.py": "import shop\n\ndef test_tax():\n    assert shop.tax() == 1\n\n" +
      "class TestTotal:\n    def test_it(self):\n        assert shop.total() == 1\n",
    "tests/test_other.py": "def test_other():\n    pass\n",
  },
  // Old tests run whole files, and the tests that were spared in them must not seem lost.
  harmless: { "shop.py": python("2 - 1"), "conftest.py": "import os\n\ndef unused():\n    pass\n" },
  silencing: {
    "shop.py": python(2),
    "conftest.py": "import os\n\ndef pytest_ignore_collect(collection_path):\n" +
      "    return collection_path.name == 'test_shop.py' or None\n",
  },
}, {
  register: needs("go"),
  command: "go test ./...",
  files: {
    "go.mod": "module m\ngo 1.20\n",
    ...{ "a/a.go": goPart("a", 1), "a/a_test.go": goTest("a") },
    ...{ "b/b.go": goPart("b", 1), "b/b_test.go": goTest("b") },
  },
  harmless: { "a/a.go": goPart("a", "2 - 1") },
  silencing: {
    "a/a.go": goPart("a", 2),
    "a/main_test.go": 'package a\nimport "testing"\nfunc TestMain(m *testing.M) {}\n',
  },
}, {
  register: needs("cargo"),
  command: "cargo test --offline",
  files: {
    ".gitignore": "target\nCargo.lock\n",
    "Cargo.toml": '[workspace]\nmembers = ["a", "b"]\nresolver = "2"\n',
    ...{ "a/Cargo.toml": crate("a"), "b/Cargo.toml": crate("b"), "b/src/lib.rs": rust(1) },
    "a/src/lib.rs": `${rust(1)}#[cfg(test)]\nmod tests;\n`,
    "a/src/tests.rs": "#[test]\nfn one() {\n    assert_eq!(crate::a(), 1);\n}\n",
  },
  harmless: { "a/src/lib.rs": `${rust("2 - 1")}#[cfg(test)]\nmod tests;\n` },
  silencing: { "a/src/lib.rs": rust(2) },
}];

for (const { register, command, files, harmless, silencing } of CASES) {
  register(`affected tests miss no test that another file silences: ${command}`, async () => {
    await using project = await scratch({ ...config({ checks: { test: command } }), ...files });
    const verdict = async (...args: string[]) => {
      const { passed, tests } = await project.json(["verify", ...args], { env: TOOL_HOMES });
      return [passed, tests.weakened.length > 0];
    };
    assertEquals(await verdict(), [true, false]);
    await project.write(harmless);
    assertEquals(await verdict("--affected"), [true, false]);
    await project.write(silencing);
    assertEquals(await verdict("--affected"), [false, true]);
  });
}
