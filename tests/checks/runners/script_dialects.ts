// How each runner spells the same few things, for the suite that they share.
import { needs } from "../../support/needs.ts";

function javascript({ imports, extension = "js", before = "before", after = "after" }) {
  const load = (name: string, from: string) =>
    extension === "mjs" ? `import ${name} from "${from}";` : `const ${name} = require("${from}");`;
  return {
    path: (name: string) => `test/${name}.test.${extension}`,
    file: (...parts: string[]) =>
      [imports, load("assert", "assert"), load("child", "child_process"), ...parts].join("\n"),
    group: (...tests: string[]) => `describe("Cart", () => {\n${tests.join("\n")}\n});`,
    test: (title: string, body = "") => `it("${title}", () => {\n${body}\n});`,
    skipped: (title: string) => `it.skip("${title}", () => {});`,
    setUp: (body: string) => `${before}(() => { ${body} });`,
    tearDown: (body: string) => `${after}(() => { ${body} });`,
    mismatch: "assert.strictEqual(40 + 1, 42);",
    raise: 'throw new Error("it broke");',
    exit: "process.exit(0);",
    syntaxError: "const = ;",
    missingImport: load("gone", "./gone.js"),
    shell: (command: string) => `child.execSync(${JSON.stringify(command)});`,
  };
}

function python({ base }) {
  const indent = (text: string) => text.replace(/^/gm, "    ");
  return {
    path: (name: string) => `test_${name}.py`,
    file: (...parts: string[]) => ["import os, subprocess, sys, unittest", ...parts, ""].join("\n"),
    group: (...tests: string[]) => `class TestCart${base}:\n${indent(tests.join("\n"))}`,
    test: (title: string, body = "pass") => `def ${title}(self):\n${indent(body)}`,
    skipped: (title: string) => `@unittest.skip("later")\ndef ${title}(self): pass`,
    setUp: (body: string) =>
      `@classmethod\ndef ${base ? "setUpClass" : "setup_class"}(cls): ${body}`,
    mismatch: base ? "self.assertEqual(40 + 1, 42)" : "assert 40 + 1 == 42",
    raise: 'raise RuntimeError("it broke")',
    exit: "os._exit(0)",
    syntaxError: "def :",
    missingImport: "import gone",
    shell: (command: string) =>
      `subprocess.run(${JSON.stringify(command)}, shell=True, check=True)`,
  };
}

const nodeTest = {
  runner: "node:test",
  register: Deno.test,
  command: "node --test",
  filter: (title: string) => `--test-name-pattern=${title}`,
};
const mocha = {
  ...javascript({ imports: "" }),
  runner: "mocha",
  register: needs("mocha"),
  command: "mocha",
  filter: (title: string) => `--grep ${title}`,
  bail: "--bail",
};
const pytest = {
  ...python({ base: "" }),
  runner: "pytest",
  register: needs("pytest"),
  command: "pytest",
  filter: (title: string) => `-k ${title}`,
  bail: "-x",
  expectedFailure: "import pytest\n@pytest.mark.xfail\ndef test_known(self): assert False",
};
const unittest = {
  ...python({ base: "(unittest.TestCase)" }),
  runner: "unittest",
  register: needs("python"),
  command: "python -m unittest discover",
  filter: (title: string) => `-k ${title}`,
  bail: "--failfast",
  tearDown: (body: string) => `@classmethod\ndef tearDownClass(cls): ${body}`,
  expectedFailure: "@unittest.expectedFailure\ndef test_known(self): self.fail()",
};
const jest = {
  ...javascript({ imports: "", before: "beforeAll", after: "afterAll" }),
  runner: "jest",
  register: needs("jest"),
  command: "jest --runInBand",
  filter: (title: string) => `-t ${title}`,
  bail: "--bail",
  expectedFailure: 'it.failing("test_known", () => { throw new Error(); });',
};

export const DIALECTS = {
  "node --test": {
    ...javascript({ imports: 'const { after, before, describe, it } = require("node:test");' }),
    ...nodeTest,
    expectedFailure: 'it("test_known", { todo: true }, () => { throw new Error(); });',
  },
  "node --test with ES modules": {
    ...javascript({
      imports: 'import { after, before, describe, it } from "node:test";',
      extension: "mjs",
    }),
    ...nodeTest,
  },
  "mocha": mocha,
  "mocha --parallel": { ...mocha, command: "mocha --parallel --jobs 2" },
  "jest": jest,
  "jest with workers": { ...jest, command: "jest --maxWorkers 2 --no-cache", bail: undefined },
  "vitest": {
    ...javascript({
      imports: 'import { afterAll, beforeAll, describe, it } from "vitest";',
      extension: "mjs",
      before: "beforeAll",
      after: "afterAll",
    }),
    runner: "vitest",
    register: needs("vitest"),
    command: "vitest run",
    filter: (title: string) => `-t ${title}`,
    bail: "--bail 1",
    // Vitest makes `process.exit()` throw.
    exit: "process.reallyExit(0);",
    expectedFailure: 'it.fails("test_known", () => { throw new Error(); });',
  },
  "pytest": pytest,
  "pytest -n 2": { ...pytest, command: "pytest -n 2", bail: undefined },
  "unittest": unittest,
  "django": {
    ...unittest,
    register: needs("django"),
    command: "python -m django test --settings settings",
    files: { "settings.py": 'SECRET_KEY = "test"' },
  },
};
