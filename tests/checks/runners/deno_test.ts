import { assertEquals, assertStringIncludes } from "@std/assert";
import { parseRuns } from "../../../src/checks/runners/native/deno/output.ts";
import { needs } from "../../support/needs.ts";
import { scratch } from "../../support/scratch.ts";
import { observed } from "./native_support.ts";

const test = needs("Deno");

test("deno test gives the same results in a task, in parallel and when redirected", async () => {
  await using project = await scratch({
    "app/deno.json": '{ "tasks": { "test": "deno test -A --no-check --parallel" } }',
    "app/a_test.ts": `Deno.test("cart", async (t) => {
  await t.step("adds", (t) => t.step("twice", () => console.log("noise")));
  await t.step("rounds", () => { throw new Error("off"); });
});
Deno.test("nests", async () => {
  const args = ["test", "--no-check", "inner.ts"];
  await new Deno.Command(Deno.execPath(), { args, stdout: "inherit" }).output();
});
Deno.test("nests", () => {});`,
    "app/inner.ts": 'Deno.test("inner", () => {});',
    "app/b_test.ts": 'throw new Error("at load");',
  }, { git: false });
  for (const command of ["deno task test", "deno test -A --no-check --reporter dot >/dev/null"]) {
    const ran = await observed(project.root, `cd app && ${command}`);
    assertEquals(ran.statuses, {
      cart: "failed",
      "cart > adds": "passed",
      "cart > adds > twice": "passed",
      "cart > rounds": "failed",
      nests: "passed",
      "nests (2)": "passed",
    }, ran.log);
    assertEquals(ran.test("cart > rounds").place, "app/a_test.ts:3");
    assertEquals(ran.unloaded[0].suite, "app/b_test.ts");
    assertStringIncludes(ran.unloaded[0].message, "at load");
  }
});

test("deno test tells of `only`, of an exit at load and of a type error", async () => {
  await using project = await scratch({
    "deno.json": '{ "tasks": { "test": "deno test" } }',
    "a_test.ts": 'Deno.test("a", () => {}); Deno.test.only("b", () => {});',
    "b_test.ts": 'Deno.test("c", () => {}); Deno.exit(0);',
  }, { git: false });
  const ran = await observed(project.root, "deno test --no-check", { carryOn: true });
  assertEquals([ran.statuses, ran.endedEarly, ran.exitCode], [{ b: "passed" }, "b_test.ts", 1]);
  assertStringIncludes(ran.otherFailure, '"only"');
  await project.write({ "b_test.ts": 'export const total: number = "3";' });
  const [{ suite, message }] = (await observed(project.root, "deno task test")).unloaded;
  assertEquals(suite, "");
  assertStringIncludes(message, "TS2322");
});

Deno.test("deno test is read where one file's error cuts into another's output", () => {
  const [run] = parseRuns(`------- output -------
noise
Uncaught error from ./b_test.ts FAILED
./a_test.ts => cart ... ok (3ms)

FAILED | 1 passed | 1 failed (9ms)
`);
  assertEquals([run.uncaught, run.tests.length, run.totals], [["./b_test.ts"], 1, [1, 1]]);
});
