import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { needs } from "../../support/needs.ts";
import { listing, project, PYTHON_BIN } from "./script_support.ts";

const FAILING_CASE = `import unittest
class T(unittest.TestCase):
    def test_a(self):
        for n in range(2):
            with self.subTest(n=n):
                self.assertEqual(n, 1)
    def test_b(self): pass
`;

needs("pytest")(
  "pytest: tests that a conftest drops are skipped, and parameters are in the name",
  async () => {
    await using home = await project({
      "conftest.py": "def pytest_collection_modifyitems(items): del items[0]",
      "test_a.py":
        'import pytest\n@pytest.mark.parametrize("x", ["a::b", __file__])\ndef test_a(x): pass',
    });
    const { tests } = await home.run("pytest");
    assertEquals(tests.map(({ name, title, status }) => [name, title, status]), [
      ["test_a[a::b]", "test_a", "skipped"],
      ["test_a[test_a.py]", "test_a", "passed"],
    ]);
  },
);

needs("pytest")("pytest: every way out before the end is early", async () => {
  for (
    const files of [
      { "test_a.py": 'import pytest\ndef test_a(): pytest.exit("done", 0)' },
      { "test_a.py": "import sys\nsys.exit(0)" },
      { "conftest.py": "import sys\nsys.exit(0)" },
      { "conftest.py": 'import pytest\ndef pytest_sessionstart(): pytest.exit("done", 0)' },
      { "conftest.py": "def pytest_runtestloop(): return True" },
    ]
  ) {
    await using home = await project({ "test_a.py": "def test_a(): assert False", ...files });
    assertEquals(
      (await home.run("pytest", { carryOn: true })).endedEarly,
      "pytest",
      JSON.stringify(files),
    );
  }
});

needs("pytest")("pytest: a conftest that does not load is named", async () => {
  await using home = await project({ "conftest.py": "import gone" });
  const { unloaded, endedEarly } = await home.run("pytest");
  assertEquals([unloaded, endedEarly], [
    [{ suite: "conftest.py", message: "ModuleNotFoundError: No module named 'gone'" }],
    "pytest",
  ]);
});

needs("pytest")("pytest: a retried test passes, and one that calls sys.exit() fails", async () => {
  await using home = await project({
    "test_a.py":
      "import sys\ntries = []\ndef test_a():\n  tries.append(1)\n  assert tries[1:]\ndef test_b(): sys.exit(0)",
  });
  assertEquals((await home.run("pytest --reruns 1")).statuses, ["test_a passed", "test_b failed"]);
});

needs("pytest")(
  "pytest: a coverage threshold fails the whole suite, and not a part of it",
  async () => {
    await using home = await project({
      "test_a.py": "def test_a(): assert False\ndef unused():\n  return 1",
    });
    const command = "pytest --cov . --cov-fail-under 100";
    const whole = await home.run(command, { carryOn: true });
    assertMatch(whole.otherFailure, /coverage/);
    assertEquals(whole.exitCode, 1);
    assertEquals((await home.run(command, { carryOn: true, only: ["test_a.py"] })).exitCode, 0);
  },
);

for (
  const command of [
    "PYTHONPATH=. pytest",
    "PYTHONPATH=. python -m unittest test_a",
    "python main.py",
    "python -m django test --settings settings --parallel 2",
  ]
) {
  needs("python")(`${command}: a failed subtest fails its test`, async () => {
    await using home = await project({
      "test_a.py": FAILING_CASE,
      "main.py": `${FAILING_CASE}unittest.main()`,
      "settings.py": 'SECRET_KEY = "test"',
    });
    const result = await home.run(command, { carryOn: true });
    assertEquals(
      [result.statuses, result.exitCode, result.endedEarly, result.runners.length],
      [["test_a failed", "test_b passed"], 0, undefined, 1],
      result.output,
    );
  });
}

needs("python")("the user's own sitecustomize still runs", async () => {
  await using home = await project({
    "site/sitecustomize.py": 'print("customized")',
    "test_a.py": FAILING_CASE,
  });
  const result = await home.run("python -m unittest", {
    env: { PYTHONPATH: join(home.root, "site") },
  });
  assertStringIncludes(result.output, "customized");
  assertEquals(result.tests.length, 2);
});

const WHERE = `import subprocess, sys, unittest, importlib.metadata, importlib.util, shop.place
class T(unittest.TestCase):
    def test_here(self): self.assertEqual(shop.place.NAME, "copy")
    def test_child(self): subprocess.run([sys.executable, "-c", "import shop.place as p; assert p.NAME == 'copy'"], check=True)
    def test_metadata(self): importlib.metadata.version("shop")
    def test_absent(self): self.assertRaises(ImportError, __import__, "shop.added")
`;
const PIP = ".venv/bin/python -m pip install -q --no-build-isolation --no-deps --no-index";

/** A package that is installed for editing in `.venv`, and a copy whose code differs. */
async function editable(backend: string, settings: string, install: string) {
  const home = await project({
    "pyproject.toml": `[build-system]\nrequires = []\nbuild-backend = "${backend}"
[project]\nname = "shop"\nversion = "1"\ndescription = ""\nrequires-python = ">=3.8"\n${settings}`,
    "src/shop/__init__.py": "",
    "src/shop/place.py": 'NAME = "original"',
    "src/shop/added.py": "",
    "tests/test_where.py": WHERE,
  });
  // The installers and pytest are borrowed, so that nothing is fetched.
  const setUp = `python -m venv --without-pip .venv &&
    echo "${PYTHON_BIN}"/../lib/*/site-packages > "$(echo .venv/lib/*/site-packages)/tools.pth" && ${install}`;
  const { exitCode, output } = await home.run(setUp, { bare: true });
  assertEquals(exitCode, 0, output);
  const copy = await home.copy({ "src/shop/place.py": 'NAME = "copy"' });
  Deno.removeSync(join(copy.root, "src/shop/added.py"));
  return { ...home, copy };
}

async function assertRunsTheCopy(home, command: string, env = {}) {
  const before = listing(home.root);
  const result = await home.copy.run(command, { env });
  assertEquals([result.exitCode, result.tests.length, result.leaked], [0, 4, []], result.output);
  assertEquals(listing(home.root), before);
}

const SETUPTOOLS = "setuptools.build_meta";
for (
  const [kind, backend, settings, install] of [
    ["a .pth file", SETUPTOOLS, "", `${PIP} -e .`],
    [
      "setuptools' finder",
      SETUPTOOLS,
      '[tool.setuptools]\npackages = ["shop"]\npackage-dir = { shop = "src/shop" }',
      `${PIP} -e .`,
    ],
    ["flit", "flit_core.buildapi", "", `${PIP} -e .`],
    [
      "hatch's finder",
      "hatchling.build",
      "[tool.hatch.build]\ndev-mode-exact = true",
      `${PIP} -e .`,
    ],
    [
      "an egg-link",
      SETUPTOOLS,
      "",
      `python -c "import setuptools; setuptools.setup()" egg_info &&
        echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/easy-install.pth"`,
    ],
  ]
) {
  needs("pytest")(`a copy imports its own code past an editable install by ${kind}`, async () => {
    await using home = await editable(backend, settings, install);
    await assertRunsTheCopy(home, ".venv/bin/python -m pytest");
    await assertRunsTheCopy(home, "python -m unittest discover tests", {
      PATH: `${join(home.root, ".venv", "bin")}:${home.env.PATH}`,
      PYTHONPATH: join(home.root, "src"),
    });
  });
}

needs("uv")("uv and pip leave the original's environment as it is", async () => {
  await using home = await editable(SETUPTOOLS, "", `${PIP} -e .`);
  await assertRunsTheCopy(home, `${PIP} -e . && uv sync && uv run python -m pytest`, {
    UV_OFFLINE: "1",
  });
});

needs("poetry")("poetry runs a copy in the original's environment", async () => {
  await using home = await project({
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.8"',
  });
  const command = 'poetry run python -c "import sys; print(sys.prefix)"';
  const env = { XDG_CACHE_HOME: join(home.home, "cache") };
  const { output } = await home.run(command, { bare: true, env });
  const result = await (await home.copy()).run(`poetry install && ${command}`, { env });
  assertEquals(result.output.trim(), output.trim().split("\n").at(-1));
});

needs("python")("a copy tells of a Python file that came from the original", async () => {
  await using home = await project({ "test_a.py": `${FAILING_CASE}unittest.main()` });
  const result = await (await home.copy()).run(`python "${join(home.root, "test_a.py")}"`);
  assertEquals(result.leaked, ["test_a.py"]);
});
