import {
  assert,
  assertEquals,
  assertMatch,
  assertNotEquals,
  assertStringIncludes,
} from "@std/assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DIALECTS } from "./script_dialects.ts";
import { listing, project } from "./script_support.ts";

for (const [label, dialect] of Object.entries(DIALECTS)) {
  const { command, file, group, path, runner, test } = dialect;
  const check = (name: string, body) => dialect.register(`${label}: ${name}`, body);
  const withFiles = (files: Record<string, string>, others = {}) =>
    project({
      ...dialect.files,
      ...others,
      ...Object.fromEntries(Object.entries(files).map(([name, text]) => [path(name), text])),
    });
  const passing = file(group(test("test_other")));
  const failing = file(group(test("test_a", dialect.mismatch), test("test_b")));

  check("each test is reported, a failure with its message and place", async () => {
    const source = file(
      group(test("test_a"), test("test_b", dialect.mismatch), dialect.skipped("test_c")),
    );
    await using home = await withFiles({ cart: source, other: passing });
    const result = await home.run(command);
    const lineOf = (text: string) =>
      source.split("\n").findIndex((line) => line.includes(text)) + 1;
    assertEquals(result.runners, [runner], result.output);
    assertEquals(
      result.statuses.toSorted(),
      ["test_a passed", "test_b failed", "test_c skipped", "test_other passed"],
    );
    const failure = result.tests.find(({ status }) => status === "failed");
    assertMatch(failure.name, /^(Test)?Cart > test_b$/);
    assertEquals([failure.suite, failure.file], [path("cart"), path("cart")]);
    assertEquals(failure.place, `${path("cart")}:${lineOf(dialect.mismatch)}`);
    if (runner !== "vitest") assertEquals(failure.line, lineOf("test_b"));
    assertMatch(failure.message, /41[^]*42|42[^]*41|40 \+ 1\) == 42/);
    assert(!/^\s+at |Traceback/m.test(failure.message), failure.message);
    assertEquals(
      [result.exitCode, result.unloaded, result.endedEarly, result.otherFailure, result.carriedOn],
      [1, [], undefined, undefined, false],
    );
  });

  check("the output is what the bare command prints", async () => {
    await using home = await withFiles({ other: passing });
    const steady = ({ exitCode, output }) => [
      exitCode,
      output.replace(/ \(\d+ ?ms\)|, estimated.*|Duration .*/g, "").replace(/\d[\d.]*(m?s)?/g, "0")
        .split("\n")
        .sort(),
    ];
    assertEquals(steady(await home.run(command)), steady(await home.run(command, { bare: true })));
  });

  check("a test that a filter leaves out is skipped", async () => {
    await using home = await withFiles({ cart: failing });
    const result = await home.run(`${command} ${dialect.filter("test_b")}`);
    assertEquals(result.statuses.toSorted(), ["test_a skipped", "test_b passed"], result.output);
    assertEquals([result.exitCode, result.endedEarly], [0, undefined]);
  });

  if (dialect.expectedFailure) {
    check("an expected failure is skipped", async () => {
      await using home = await withFiles({
        cart: file(group(dialect.expectedFailure)),
        other: passing,
      });
      const result = await home.run(command);
      assertEquals(result.statuses, ["test_known skipped", "test_other passed"], result.output);
    });
  }

  check("a failed hook fails the tests that it stops", async () => {
    const cart = file(group(dialect.setUp(dialect.raise), test("test_a"), test("test_b")));
    await using home = await withFiles({ cart, other: passing });
    const result = await home.run(command, { carryOn: true });
    assertEquals(result.statuses.toSorted(), [
      "test_a failed",
      "test_b failed",
      "test_other passed",
    ], result.output);
    assertStringIncludes(result.tests[1].message, "it broke");
    assertEquals([result.exitCode, result.endedEarly, result.otherFailure], [
      0,
      undefined,
      undefined,
    ]);
  });

  if (dialect.tearDown) {
    check("an error after the tests is a failure that carryOn does not hide", async () => {
      const cart = file(group(dialect.tearDown(dialect.raise), test("test_a")));
      await using home = await withFiles({ cart, other: failing });
      const result = await home.run(command, { carryOn: true });
      assertStringIncludes(result.otherFailure ?? "", "it broke", result.output);
      assertNotEquals(result.exitCode, 0);
    });
  }

  for (
    const [when, cart] of Object.entries({
      "in a test": file(group(test("test_a"), test("test_b", dialect.exit), test("test_c"))),
      "while a file loads": file(dialect.exit, group(test("test_a"))),
      "after a file's tests are declared": file(group(test("test_a")), dialect.exit),
    })
  ) {
    check(`an exit ${when} ends the run early`, async () => {
      await using home = await withFiles({ cart, other: passing });
      const result = await home.run(command);
      assertEquals(result.runners, [runner], result.output);
      assert(
        [runner, path("cart")].includes(result.endedEarly),
        `${result.endedEarly} ${result.output}`,
      );
    });
  }

  if (dialect.bail) {
    check("bailing ends the run early, unless it carries on", async () => {
      await using home = await withFiles({ cart: failing, other: failing });
      assert((await home.run(`${command} ${dialect.bail}`)).endedEarly);
      const result = await home.run(`${command} ${dialect.bail}`, { carryOn: true });
      assertEquals(result.statuses, [
        "test_a failed",
        "test_b passed",
        "test_a failed",
        "test_b passed",
      ]);
      assertEquals([result.exitCode, result.endedEarly], [0, undefined], result.output);
    });
  }

  check("a file that does not load is named", async () => {
    await using home = await withFiles({
      cart: file(dialect.missingImport, group(test("test_a"))),
      other: passing,
    });
    const result = await home.run(command);
    assertEquals(result.unloaded.map(({ suite }) => suite), [path("cart")], result.output);
    assertStringIncludes(result.unloaded[0].message, "gone");
    assertEquals(result.statuses, result.endedEarly ? [] : ["test_other passed"]);
    assertEquals(result.otherFailure, undefined);
    assertNotEquals(result.exitCode, 0);
  });

  check("carryOn goes past failed tests and files that do not load", async () => {
    await using home = await withFiles({
      a: file(dialect.syntaxError),
      b: file(group(test("test_a"), dialect.raise)),
      c: failing,
      d: file(group(test("test_a")), dialect.raise),
      other: passing,
    });
    const result = await home.run(`${command} && echo reached`, { carryOn: true });
    assertEquals(
      result.unloaded.map(({ suite }) => suite).sort(),
      ["a", "b", "d"].map(path),
      result.output,
    );
    assertEquals(
      result.tests.filter(({ suite }) => suite === path("other")).map(({ name }) =>
        name.replace("Test", "")
      ),
      ["Cart > test_other"],
    );
    assertEquals(result.tests.filter(({ suite }) => suite === path("c")).length, 2);
    assertEquals(
      [result.exitCode, result.carriedOn, result.endedEarly, result.otherFailure],
      [0, true, undefined, undefined],
      result.output,
    );
    assertMatch(result.output, /^reached$/m);
  });

  check("only runs the files that it names, and loads no others", async () => {
    const cart = file(dialect.shell("touch loaded"), group(test("test_a", dialect.mismatch)));
    await using home = await withFiles({ cart, other: passing });
    const some = await home.run(command, { only: [path("other"), path("absent")] });
    assertEquals([some.statuses, some.exitCode], [["test_other passed"], 0], some.output);
    const none = await home.run(command, { only: [path("absent")] });
    assertEquals(
      [none.runners, none.tests, none.exitCode, none.endedEarly, none.otherFailure],
      [[runner], [], 0, undefined, undefined],
      none.output,
    );
    assert(!existsSync(join(home.root, "loaded")));
  });

  check("a runner that finds nothing has still started", async () => {
    await using home = await withFiles({}, { "test/readme.txt": "" });
    const result = await home.run(command);
    assertEquals(
      [result.runners, result.tests, result.endedEarly],
      [[runner], [], undefined],
      result.output,
    );
  });

  check(
    "tests see the user's environment, and the runners that they start do not count",
    async () => {
      const look = dialect.shell('echo "$NODE_OPTIONS|${PYTHONPATH-unset}" > seen; node inner.cjs');
      await using home = await withFiles({
        cart: file(group(test("test_a", look))),
        other: passing,
      }, {
        "inner.cjs": 'require("node:test")("inner", () => {});',
      });
      const env = { NODE_OPTIONS: "--no-deprecation" };
      await home.run(command, { env, bare: true });
      const bare = await home.read("seen");
      const result = await home.run(command, { env });
      assertEquals(result.statuses, ["test_a passed", "test_other passed"], result.output);
      assertEquals(await home.read("seen"), bare);
    },
  );

  check("a copy gives the same results, and leaves the original alone", async () => {
    await using home = await withFiles({ cart: failing, other: passing });
    const { tests } = await home.run(command);
    const copy = await home.copy();
    const before = listing(home.root);
    const result = await copy.run(command);
    const byName = (results) => results.toSorted((a, b) => a.name.localeCompare(b.name));
    assertEquals([byName(result.tests), result.leaked], [byName(tests), []], result.output);
    assertEquals(listing(home.root), before);
  });
}
