import { assertEquals } from "@std/assert";
import { detectChecks } from "../../src/checks/detection/detect.ts";
import { manifestsIn, scriptsBehind } from "../../src/checks/detection/scripts.ts";
import { scratch } from "../support/scratch.ts";
import { forThisSystem } from "../../src/checks/detection/portable.ts";
import { shop } from "./proof_support.ts";

const TESTED = '{"scripts":{"test":"mocha"}}';
const CI_SCRIPTS = JSON.stringify({
  scripts: {
    test: "mocha",
    "format:check": "prettier -c .",
    "test:integration": "a",
    "test:e2e": "b",
    "lint:fix": "c",
  },
});
const WORKFLOW = `on: [pull_request]\r
jobs:\r
  quick:\r
    steps:\r
      - run: npm ci\r
      - run: |\r
          npm test -- --bail\r
          npm run format:check\r
  slow:\r
    services: { db: { image: postgres } }\r
    steps: [{ run: npm run test:integration && npm run test:e2e }]\r
`;
const formatting = (name: string, body: string) => ({
  "package.json": JSON.stringify({ scripts: { test: "mocha", [name]: body } }),
  ".github/workflows/ci.yml": `on: push\njobs: { a: { steps: [{ run: "npm run ${name}" }] } }`,
});
const scripts = JSON.stringify({ scripts: { test: "vitest", typecheck: "tsc" } });
const CASES = {
  npm: [{ "package.json": `\ufeff${scripts}\r\n` }, {
    types: "npm run typecheck",
    test: "npm test",
  }],
  pnpm: [{ "package.json": scripts, "pnpm-lock.yaml": "" }, {
    types: "pnpm run typecheck",
    test: "pnpm test",
  }],
  yarn: [{ "package.json": scripts, "yarn.lock": "" }, {
    types: "yarn run typecheck",
    test: "yarn test",
  }],
  bun: [{ "package.json": scripts, "bun.lock": "" }, {
    types: "bun run typecheck",
    test: "bun run test",
  }],
  "npm's placeholder": [{
    "package.json": '{"scripts":{"test":"echo \\"Error: no test specified\\" && exit 1"}}',
  }, {}],
  Deno: [{ "deno.jsonc": '// tasks\n{"tasks":{"test":{"command":"deno test -A"}}}' }, {
    test: "deno task test",
  }],
  pytest: [{ "pyproject.toml": "[tool.pytest]", "uv.lock": "" }, {
    test: "uv run python -m pytest",
  }],
  Django: [{ "manage.py": "", "requirements.txt": "django" }, { test: "python3 manage.py test" }],
  "a build as the only proof": [{ "package.json": '{"scripts":{"build":"next build"}}' }, {
    check: "npm run build",
  }],
  "another language below a root": [
    { "package.json": '{"scripts":{"test":"jest"}}', "services/pay/Cargo.toml": "" },
    { test: "npm test", "test:services/pay": "cd ./services/pay && cargo test" },
  ],
  Cargo: [{ "Cargo.toml": "" }, { test: "cargo test" }],
  Go: [{ "go.mod": "", Makefile: "test:\n\tgo test\n" }, {
    test: "go test ./...",
    lint: "go vet ./...",
  }],
  Maven: [{ "pom.xml": "" }, { test: "mvn -B test" }],
  Gradle: [{ "build.gradle.kts": "" }, { test: "gradle test" }],
  RSpec: [{ Gemfile: "", ".rspec": "" }, { test: "bundle exec rspec" }],
  Make: [{ Makefile: "lint test: all\r\n\t./t\r\n" }, { lint: "make lint", test: "make test" }],
  "two languages": [{ "package.json": '{"scripts":{"test":"jest"}}', "Cargo.toml": "" }, {
    test: "npm test",
    "test:rust": "cargo test",
  }],
  "a Cargo workspace": [
    { "Cargo.toml": '[package]\n[workspace]\nmembers = ["crates/a"]', "crates/a/Cargo.toml": "" },
    { test: "cargo test --workspace" },
  ],
  "nested Go modules": [
    {
      "go.mod": "",
      "go.work": "use .\nuse ./kit/v2",
      "kit/v2/go.mod": "",
      "testdata/x/go.mod": "",
    },
    {
      lint: "go vet ./...",
      test: "go test ./...",
      "lint:kit/v2": "cd ./kit/v2 && go vet ./...",
      "test:kit/v2": "cd ./kit/v2 && go test ./...",
    },
  ],
  "a package that no workspace lists, with its own manager": [
    { "package.json": TESTED, "ui/package.json": TESTED, "ui/pnpm-lock.yaml": "" },
    { test: "npm test", "test:ui": "cd ./ui && pnpm test" },
  ],
  "a workspace whose root tests its members": [
    {
      "package.json": '{"workspaces":["p/*"],"scripts":{"test":"npm test --workspaces"}}',
      "p/a/package.json": TESTED,
    },
    { test: "npm test" },
  ],
  "a workspace whose root does not": [
    {
      "package.json":
        '{"workspaces":["p/*"],"devEngines":{"packageManager":{"name":"yarn"}},"scripts":{"test":"mocha"}}',
      "p/a/package.json": TESTED,
    },
    { test: "yarn test", "test:p/a": "cd ./p/a && yarn test" },
  ],
  "a uv workspace's member": [
    { "uv.lock": "", "pyproject.toml": 'members = ["lib"]', "lib/pyproject.toml": "pytest" },
    { "test:lib": "cd ./lib && uv run python -m pytest" },
  ],
  unittest: [{ "venv/pyvenv.cfg": "", "tests/test_a.py": "import unittest" }, {
    test: "venv/bin/python -m unittest discover -s tests",
  }],
  Pipenv: [{ Pipfile: "", "pytest.toml": "" }, { test: "pipenv run python -m pytest" }],
  "Bun without a script": [{ "package.json": "{}", "bun.lock": "", "a.test.ts": "" }, {
    test: "bun test",
  }],
  Laravel: [
    {
      "composer.json": "{}",
      artisan: "",
      "phpunit.xml": "",
      "package.json": '{"scripts":{"build":"vite build"}}',
    },
    { check: "npm run build", test: "php artisan test" },
  ],
  "Rails with Minitest": [{ Gemfile: "", "bin/rails": "", "test/a_test.rb": "" }, {
    test: "bundle exec rails test",
  }],
  "Gradle's settings alone": [{ "settings.gradle": "", gradlew: "", "app/build.gradle": "" }, {
    test: "./gradlew test",
  }],
  ".NET": [{ "Shop.sln": "", "Shop.Tests/Shop.Tests.csproj": "" }, { test: "dotnet test" }],
  "CI's own scripts": [
    {
      "package.json": CI_SCRIPTS,
      ".github/workflows/ci.yml": WORKFLOW,
      ".github/workflows/bad.yml": "a: [npm run lint:fix",
    },
    { test: "npm test", "format:check": "npm run format:check" },
  ],
  "a format script of CI that only looks": [
    formatting("format", "prettier --check ."),
    { test: "npm test", format: "npm run format" },
  ],
  "a format script of CI that rewrites": [formatting("format:js", "prettier --write ."), {
    test: "npm test",
  }],
  "a package that a script of the root tests": [
    {
      "package.json": JSON.stringify({
        scripts: { test: "mocha", "test:deno": "deno test -A ./runtimes/deno/" },
      }),
      "runtimes/deno/deno.json": "{}",
      "runtimes/deno-next/deno.json": "{}",
    },
    {
      test: "npm test",
      "test:runtimes/deno": "npm run test:deno",
      "test:runtimes/deno-next": "cd ./runtimes/deno-next && deno test",
    },
  ],
  "packages without a root": [{ "backend/Cargo.toml": "" }, {
    "test:backend": "cd ./backend && cargo test",
  }],
};

for (const [name, [files, expected]] of Object.entries(CASES)) {
  Deno.test(`detectChecks() handles ${name}`, async () => {
    await using project = await scratch(files, { git: false });
    assertEquals(await detectChecks(project.root), expected);
  });
}

Deno.test("scriptsBehind() follows a Makefile's prerequisites and variables", async () => {
  const Makefile = "include rules.mk\nRUNNER := ./t\ntest: build\n\t$(RUNNER)\nclean:\n\trm a\n";
  await using project = await scratch({ Makefile, "rules.mk": "build:\n\tcc a.c\n" }, {
    git: false,
  });
  const behind = Object.keys(scriptsBehind("make test", manifestsIn(project.root)));
  assertEquals(behind.filter((key) => key.startsWith("Makefile")).sort(), [
    "Makefile#$RUNNER",
    "Makefile#build",
    "Makefile#test",
  ]);
});

Deno.test("a committed command is spelled for the system that runs it", async () => {
  await using project = await scratch({ "api/.venv/pyvenv.cfg": "" }, { git: false });
  for (
    const [command, linux, windows] of [
      ["./gradlew test", "./gradlew test", ".\\gradlew test"],
      ["python3 -m pytest", "python3 -m pytest", "python -m pytest"],
      [".venv/bin/python -m pytest", "python3 -m pytest", "python -m pytest"],
      [
        "cd ./api && .venv/bin/python -m pytest",
        "cd ./api && .venv/bin/python -m pytest",
        "cd ./api && .venv\\Scripts\\python -m pytest",
      ],
    ]
  ) {
    assertEquals(["linux", "windows"].map((os) => forThisSystem(command, project.root, os)), [
      linux,
      windows,
    ]);
  }
});

Deno.test("init says what CI runs that no check does", async () => {
  await using project = await scratch({
    "package.json": CI_SCRIPTS,
    ".github/workflows/ci.yml": WORKFLOW,
  });
  const { leftToCi } = await project.json(["init"]);
  assertEquals(leftToCi.map(({ command }) => command), [
    "npm run test:integration",
    "npm run test:e2e",
  ]);
});

Deno.test("init lists CI's tests first, its linting actions too, and nothing that rewrites", async () => {
  await using project = await scratch({
    "go.mod": "module a",
    ".github/workflows/ci.yml": `on: push
jobs:
  all:
    steps:
      - uses: actions/checkout@v4
      - uses: golangci/golangci-lint-action@v8
      - run: go run example.com/tool@latest
      - run: npm run lint:fix
      - run: COLOR=1 make richtest
      - run: deno test --allow-write
`,
  });
  const { leftToCi } = await project.json(["init"]);
  assertEquals(leftToCi.map(({ command }) => command), [
    "COLOR=1 make richtest",
    "deno test --allow-write",
    "uses: golangci/golangci-lint-action",
  ]);
});

Deno.test("a package whose tests no check runs keeps a run unverified until a person agrees", async () => {
  await using project = await shop(20, {
    ".graphyloop/config.json": JSON.stringify({
      checks: { test: "node --test test/cart.test.js" },
    }),
    "frontend/package.json": '{"scripts":{"test":"node --test"}}',
    "frontend/picker.test.js": 'require("node:test")("picks", () => { throw new Error(); });',
    "tools/package.json": "{}",
  });
  const { run } = await project.call("task_distribute", {
    goal: "Tidy",
    tasks: [{ id: "t", checks: ["test"] }],
  });
  assertEquals((await project.call("verify", { taskId: "t" })).passed, true);
  const { outcome, reason } = await project.call("task_record", {
    taskId: "t",
    status: "completed",
  });
  assertEquals([outcome, reason.includes('"frontend"')], ["unverified", true]);
  await project.verifies(false, { unreached: ["frontend"] });
  await project.say("approve");
  assertEquals((await project.call("verify", { run })).outcome, "verified");
});
