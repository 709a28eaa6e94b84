import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { needs } from "../../support/needs.ts";
import { listing, project } from "./script_support.ts";

const NODE_TEST = 'const { after, describe, it, test } = require("node:test");\n';

Deno.test("a command that starts no runner is left as it is", async () => {
  await using home = await project({ "other_test.ts": 'Deno.test("a", () => {});' });
  const result = await home.run(
    `"${Deno.execPath()}" test -q && node -e "console.log(1); process.exit(3)"`,
  );
  assertEquals([result.runners, result.exitCode], [[], 3], result.output);
  assertMatch(result.output, /^1$/m);
});

Deno.test("node:test is followed through npm, workspaces and a shell script that sets NODE_OPTIONS", async () => {
  await using home = await project({
    "package.json": '{ "workspaces": ["a", "b"] }',
    "a/package.json": '{ "name": "a", "scripts": { "test": "node --test --test-reporter=dot" } }',
    "a/test.js": `${NODE_TEST}test("twice", () => {}); test("twice", () => { throw 1; });`,
    "b/package.json": '{ "name": "b", "scripts": { "test": "node check" } }',
    "b/check.js":
      `${NODE_TEST}test("in " + __dirname, (t) => t.test("below", () => { throw 1; }));`,
    "test.sh": "NODE_OPTIONS=--no-deprecation npm test --workspaces",
  });
  const result = await home.run("sh test.sh", { carryOn: true });
  assertEquals(result.tests.map(({ suite, name, status }) => `${suite}: ${name} ${status}`), [
    "a/test.js: twice passed",
    "a/test.js: twice failed",
    "b/check.js: in b failed",
    "b/check.js: in b > below failed",
  ], result.output);
  assertEquals(result.exitCode, 0);
  const some = await home.run("sh test.sh", { only: ["b/absent.js"] });
  assertEquals([some.tests, some.exitCode, some.endedEarly], [[], 0, undefined], some.output);
});

Deno.test("a file that is run without --test is watched too", async () => {
  await using home = await project({
    "exits.js": `${NODE_TEST}test("a", () => process.exit(0));`,
    "quits.js": `${NODE_TEST}process.exit(0); test("a", () => {});`,
    "masks.js":
      `${NODE_TEST}process.on("exit", () => process.exit(0)); test("a", () => { throw 1; });`,
    "broken.js": `${NODE_TEST}require("./gone.js");`,
    "late.js": `${NODE_TEST}test("a", () => { setTimeout(() => { throw new Error("late"); }); });`,
    "forced.js": `${NODE_TEST}after(() => process.exit(0)); test("a", () => { throw 1; });`,
  });
  assertEquals((await home.run("node exits.js")).endedEarly, "exits.js");
  assertEquals((await home.run("node quits.js")).endedEarly, "quits.js");
  assertEquals((await home.run("node masks.js")).statuses, ["a failed"]);
  const broken = await home.run("node broken.js", { carryOn: true });
  assertEquals([broken.unloaded[0].suite, broken.exitCode], ["broken.js", 0]);
  assertStringIncludes((await home.run("node late.js")).otherFailure, "late");
  assertEquals((await home.run("node forced.js")).statuses, ["a failed"]);
});

Deno.test("a script that node --test judges by its exit code is one test", async () => {
  await using home = await project({
    "test/bad.js": 'require("assert").equal(1, 2);',
    "test/good.js": "process.exit(0);",
  });
  const result = await home.run("node --test");
  assertEquals([result.statuses, result.endedEarly], [
    ["bad.js failed", "good.js passed"],
    undefined,
  ]);
});

for (
  const [register, command, imports] of [
    [Deno.test, "node --test --test-only", 'import { it } from "node:test";'],
    [needs("mocha"), "mocha", ""],
    [needs("jest"), "NODE_OPTIONS=--experimental-vm-modules jest", ""],
    [needs("vitest"), "vitest run --allowOnly --reporter=dot", 'import { it } from "vitest";'],
  ] as const
) {
  register(`${command}: the tests that .only leaves out are skipped`, async () => {
    await using home = await project({
      "package.json": '{ "type": "module" }',
      "test/a.test.js": `${imports} it("a", () => {}); it.only("b", () => {});`,
    });
    const result = await home.run(command);
    assertEquals(
      [result.statuses, result.endedEarly],
      [["a skipped", "b passed"], undefined],
      result.output,
    );
  });

  register(`${command}: a copy tells of a module that came from the original`, async () => {
    await using home = await project({
      "package.json": '{ "type": "module" }',
      "lib/index.js": "export default 1;",
      "lib/package.json": '{ "type": "module", "main": "index.js" }',
      "test/a.test.js": `${imports} import "lib"; it.only("a", () => {});`,
    });
    Deno.symlinkSync("../lib", join(home.root, "node_modules", "lib"));
    const result = await (await home.copy()).run(command);
    assertEquals([result.statuses, result.leaked], [["a passed"], ["lib/index.js"]], result.output);
  });
}

Deno.test("in a copy, require() is led back from the original", async () => {
  await using home = await project({
    "lib/index.js": 'module.exports = "original";',
    "node_modules/plugin/index.js": 'module.exports = require("lib");',
    "test/a.js": `${NODE_TEST}test(require("plugin"), () => {});`,
  });
  Deno.symlinkSync("../lib", join(home.root, "node_modules", "lib"));
  const copy = await home.copy({ "lib/index.js": 'module.exports = "copy";' });
  const result = await copy.run("node --test");
  assertEquals([result.statuses, result.leaked], [["copy passed"], []]);
});

for (
  const [runner, command, prelude] of [
    ["mocha", "mocha --retries 1", ""],
    ["jest", "jest", "jest.retryTimes(1);"],
    ["vitest", "vitest run --retry 1 --globals", ""],
  ]
) {
  needs(runner)(`${runner}: a test that passes when retried has passed`, async () => {
    await using home = await project({
      "test/a.test.js":
        `${prelude} let tries = 0; it("a", () => { if (tries++ === 0) throw new Error(); });`,
    });
    assertEquals((await home.run(command)).statuses, ["a passed"]);
  });
}

for (
  const [runner, command, files] of [
    ["jest", "jest --coverage", {
      "package.json": '{ "jest": { "coverageThreshold": { "global": { "functions": 100 } } } }',
      "lib.js": "exports.unused = () => {};",
      "a.test.js": 'require("./lib.js"); it("a", () => {}); it("b", () => { throw new Error(); });',
    }],
    ["vitest", "vitest run --globals --coverage --coverage.thresholds.functions 100", {
      "lib.js": "export const unused = () => {};",
      "a.test.js": 'import "./lib.js"; it("a", () => {});',
    }],
  ] as const
) {
  needs(runner)(
    `${runner}: a coverage threshold fails the whole suite, and not a part of it`,
    async () => {
      await using home = await project(files);
      const whole = await home.run(command, { carryOn: true });
      assertMatch(whole.otherFailure ?? "", /coverage/i, whole.output);
      assertEquals(whole.exitCode, 1);
      const part = await home.run(command, { carryOn: true, only: ["a.test.js"] });
      assertEquals([part.exitCode, part.otherFailure, part.tests[0].line], [0, undefined, 1]);
    },
  );
}

needs("mocha")(
  "mocha: TypeScript, nyc and a second process keep their results and setup",
  async () => {
    await using home = await project({
      "test/a_setup.ts": "before(() => { globalThis.ready = true; });",
      "test/index.ts":
        'describe("all", () => {\n  require("./parts/one");\n  require("./parts/two");\n});',
      "test/parts/one.ts":
        'type T = 1;\n\nit("one", () => {\n  if (!globalThis.ready) throw new Error();\n});',
      "test/parts/two.ts": 'type T = 2;\n\nit("two", () => {\n  throw new Error("no");\n});',
      "unused.js": "exports.unused = () => {};",
    });
    const command =
      "nyc --all --check-coverage mocha --no-deprecation --require tsx/cjs -R dot 'test/*.ts'";
    const { tests, output } = await home.run(command);
    assertEquals(
      tests.map(({ suite, name, file, line, place }) => [suite, name, file, line, place]),
      [
        ["test/index.ts", "all > one", "test/parts/one.ts", 3, undefined],
        ["test/index.ts", "all > two", "test/parts/two.ts", 3, "test/parts/two.ts:4"],
      ],
      output,
    );
    const part = await home.run(command, { only: ["test/parts/one.ts"] });
    assertEquals([part.statuses, part.exitCode], [["one passed"], 0], part.output);
  },
);

needs("mocha")("mocha: a dry run passes nothing, and an exit in --require is early", async () => {
  await using home = await project({
    "test/a.js": 'it("a", () => {});',
    "setup.js": "process.exit(0);",
  });
  assertEquals((await home.run("mocha --dry-run")).statuses, ["a skipped"]);
  assertEquals((await home.run("mocha --require ./setup.js")).endedEarly, "mocha");
});

needs("tsx")("node:test: lines are those of the TypeScript source", async () => {
  await using home = await project({
    "a.test.ts":
      'import test from "node:test";\ntype T = 1;\n\ntest("a", () => {\n  throw new Error();\n});',
  });
  for (const command of ["tsx --test a.test.ts", "node --import tsx a.test.ts"]) {
    const { tests, output } = await home.run(command);
    assertEquals(tests.map(({ file, line, place }) => [file, line, place]), [[
      "a.test.ts",
      4,
      "a.test.ts:5",
    ]], output);
  }
});

needs("jest")("jest: clearing the cache is not a run", async () => {
  await using home = await project({ "a.test.js": 'it("a", () => {});' });
  const result = await home.run("jest --clearCache --cacheDirectory cache && jest");
  assertEquals([result.statuses, result.endedEarly], [["a passed"], undefined]);
});

needs("vitest")("vitest: projects that share a file report it in a fixed order", async () => {
  await using home = await project({
    "vitest.config.mjs": `export default { test: { projects: ["b", "a"].map((name) =>
      ({ test: { name, globals: true, env: { PROJECT: name } } })) } };`,
    "a.test.ts": 'it("is a", () => {\n  expect(process.env.PROJECT as string).toBe("a");\n});',
    "exits.test.ts": 'it("exits", () => process.exit(0));',
  });
  const { statuses, tests } = await home.run("vitest run");
  assertEquals(statuses, ["is a passed", "is a failed", "exits failed", "exits failed"]);
  assertEquals(tests[1].place, "a.test.ts:2");
  const copy = await home.copy();
  const before = listing(home.root);
  assertEquals((await copy.run("vitest run")).statuses, statuses);
  assertEquals(listing(home.root), before);
});
