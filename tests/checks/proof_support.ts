import { assertEquals } from "@std/assert";
import { scratch } from "../support/scratch.ts";

const HEAD = `const { test } = require("node:test");
const assert = require("node:assert");
const cart = require("../src/cart.js");
`;

/** A test file with these tests, each given as its name and the lines of its body. */
export function testsOf(tests: Record<string, string>): string {
  return HEAD + Object.entries(tests)
    .map(([name, body]) => `\ntest("${name}", (t) => {\n  ${body.replaceAll("\n", "\n  ")}\n});\n`)
    .join("");
}

export const TAX = "assert.equal(cart.taxOn(100), 20);";
export const TOTAL = "assert.equal(cart.total([1, 2]), 3);";

/** The code, with a tax rate of 20 where it is right. */
export function cartWith(rate: number, more = ""): string {
  return `exports.taxOn = function (amount) {\n  return amount * ${rate} / 100;\n};\n` +
    `exports.total = function (prices) {\n  return prices.reduce((a, b) => a + b, 0);\n};\n${more}`;
}

/** A committed project whose `npm test` has two tests. With another rate than 20, one fails. */
export async function shop(rate = 20, files = {}, options = {}) {
  const project = await scratch({
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    ".graphyloop/config.json": JSON.stringify({ checks: { test: "node --test" } }),
    "src/cart.js": cartWith(rate),
    "test/cart.test.js": testsOf({ tax: TAX, total: TOTAL }),
    ...files,
  }, options);
  const call = async (tool: string, args = {}) =>
    JSON.parse((await project.cli(["call", tool, JSON.stringify(args)])).stdout);
  /** Sends one event of a conversation to the hooks. */
  const hook = (event: string, fields = {}) =>
    project.cli(["hook", "claude", event], {
      stdin: JSON.stringify({ session_id: "chat", cwd: project.root, ...fields }),
    });
  return {
    ...project,
    call,
    hook,
    say: (prompt: string) => hook("prompt", { prompt }),
    /** Verifies, and asserts the verdict and every list that is not empty, by the tests' own names. */
    async verifies(passed: boolean, lists = {}, command = ["verify"]) {
      const result = await project.json(command);
      const found = Object.entries(result.tests ?? {}).filter(([, list]) =>
        Array.isArray(list) && list.length
      )
        .map(([kind, list]) => [kind, list.map(({ name }) => name.replace(/.* > /, ""))]);
      assertEquals(
        [result.passed, Object.fromEntries(found)],
        [passed, lists],
        JSON.stringify(result),
      );
      return result;
    },
  };
}
