import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { checksToRunAside } from "../../src/checks/sparing/side_by_side.ts";
import { hooked, TASK } from "../hooks/support.ts";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";
import { config, PARTS, partsOf, partWith, twoParts } from "./sparing_support.ts";

Deno.test("a pass is reused for the same bytes, inputs and environment, unless asked otherwise", async () => {
  await using project = await twoParts({ ".gitignore": ".env\n", ".env": "A=1\n" });
  const runs = async (args = [], env = {}) => {
    const { passed, checks } = await project.json(["verify", ...args], { env });
    const ran = await project.ran();
    assertEquals([passed, checks[0].reused === true], [true, ran.length === 0]);
    return ran.length > 0;
  };
  await project.edit("tax");
  assert(await runs());
  assert(!await runs());
  assert(!await runs(["--affected"]));
  await project.commit();
  assert(!await runs());
  assert(await runs(["--fresh"]));
  await project.write({ ".env": "A=2\n" });
  assert(await runs());
  assert(await runs([], { REGION: "eu" }));
  assert(!await runs([], { REGION: "eu", SHLVL: "7" }));
});

Deno.test("a failure is run again, and a result that waits for a person is not", async () => {
  await using project = await twoParts();
  await project.write({ "src/tax.js": "exports.tax = () => 0;\n" });
  for (const _ of [1, 2]) {
    assertEquals((await project.json(["verify"])).tests.broken.length, 1);
    assert((await project.ran()).includes("total"));
  }
  await project.write({
    "test/tax.test.js": (await project.read("test/tax.test.js")).replace("test(", "test.skip("),
  });
  await project.json(["verify"]);
  await project.ran();
  const { passed, tests } = await project.json(["verify"]);
  assertEquals([passed, tests.weakened.length, await project.ran()], [false, 1, []]);
});

Deno.test("a note that is saved after or during a check costs no run, and one that a test reads does", async () => {
  await using project = await twoParts({
    "NOTES.md": "one\n",
    "USAGE.md": "tax\n",
    "test/usage.test.js": `require("node:test")("usage", () => {
      const fs = require("node:fs");
      require("node:assert").match(fs.readFileSync("USAGE.md", "utf8"), /tax/);
      const typing = process.env.HOME + "/typing";
      if (fs.existsSync(typing)) fs.appendFileSync(fs.readFileSync(typing, "utf8"), "more\\n");
    });`,
  });
  await using mcp = await connect(project);
  await mcp.call("task_distribute", { tasks: [{ id: "a", owns: ["src"], checks: ["test"] }] });
  await project.edit("tax");
  await project.write({ "../home/typing": "NOTES.md" });
  assert((await mcp.call("verify")).passed);
  assertEquals(await project.read("NOTES.md"), "one\nmore\n");
  assertEquals(await project.ran(), ["tax", "total"]);

  await project.write({ "NOTES.md": "two\n", "docs/ideas.md": "" });
  const { proof, outcome } = await mcp.call("task_record", { taskId: "a", status: "completed" });
  assertEquals([proof, outcome, await project.ran()], ["verified", "verified", []]);
  await project.write({ "USAGE.md": "gone\n" });
  assertEquals((await mcp.call("verify")).passed, false);
});

Deno.test("a check whose pin has changed is refused before it runs", async () => {
  await using project = await twoParts();
  await using mcp = await connect(project);
  await mcp.call("task_distribute", { tasks: [{ id: "a", checks: ["test"] }] });
  await project.write(config({ checks: { test: "node --test test/tax.test.js" } }));
  assertEquals((await mcp.call("verify")).code, "needs-approval");
  assertEquals(await project.ran(), []);
});

Deno.test("a linter runs beside the tests", async () => {
  const meet = (own, other) => `touch ../${own}; until [ -e ../${other} ]; do sleep 0.05; done`;
  await using project = await scratch(config({
    checks: { test: meet("test", "lint"), lint: meet("lint", "test") },
    runs: { checkTimeoutSeconds: 30 },
  }));
  assert((await project.json(["verify"])).passed);
});

Deno.test("checksToRunAside() keeps apart what may share a port or a file", () => {
  const aside = (commands, writers = []) =>
    checksToRunAside(
      Object.fromEntries(
        Object.entries(commands).map(([name, check]) => [name, {
          scripts: {},
          ...typeof check === "string" ? { command: check } : check,
        }]),
      ),
      new Set(writers),
    );
  assertEquals(aside({ test: "mocha", types: "tsc --noEmit", lint: "eslint ." }), [
    "types",
    "lint",
  ]);
  assertEquals(aside({ test: "mocha", "test:api": "mocha api" }), []);
  assertEquals(aside({ test: "mocha", lint: "eslint --fix ." }), []);
  assertEquals(aside({ test: "tsc && mocha", lint: "eslint ." }), []);
  assertEquals(aside({ test: "mocha", lint: "eslint ." }, ["test"]), []);
  assertEquals(aside({ test: "mocha", lint: { command: "eslint .", sideBySide: false } }), []);
  assertEquals(aside({ test: "mocha", e2e: { command: "cypress", sideBySide: true } }), ["e2e"]);
});

Deno.test("a long check tells the client how far it has come", async () => {
  await using project = await scratch(
    config({ checks: { test: "until [ -e ../go ]; do sleep 0.05; done" } }),
  );
  await using mcp = await connect(project);
  const told = [];
  const onprogress = ({ message }) => {
    if (told.push(message) === 2) project.write({ "../go": "" });
  };
  const { content } = await mcp.client.callTool({ name: "verify" }, undefined, { onprogress });
  assert(JSON.parse(content[0].text).passed);
  assertStringIncludes(told[0], "Running test");
  assertMatch(told[1], /\(\d+ s\)/);
});

Deno.test("a note that is saved meanwhile repeats a check that rests on it, and no other", async () => {
  const reading = (name) =>
    `echo ${name} >> $HOME/ran; [ -s ${name}.md ] || echo saved > ${name}.md`;
  const checks = { test: "node --test", format: reading("format"), examples: reading("examples") };
  await using project = await twoParts({
    ...config({ checks }),
    "format.md": "",
    "examples.md": "",
  });
  await using mcp = await connect(project);
  assert((await mcp.call("verify", { checks: ["test", "format"] })).passed);
  assertEquals(await project.ran(), ["format", "tax", "total"]);
  assert((await mcp.call("verify", { checks: ["test", "examples"] })).passed);
  assertEquals(await project.ran(), ["examples", "examples"]);
});

Deno.test("the user's edit costs only the tests that it reaches, and is not blamed on the agent", async () => {
  await using project = await hooked({ checks: { test: "node --test" }, files: PARTS });
  const [agent, parts] = [project.window(), partsOf(project)];
  const { run } = await agent.call("task_distribute", { tasks: [TASK] });
  await agent.write("src/tax.js", partWith("tax", "2 - 1"));
  assertEquals((await agent.call("verify", { taskId: "fix", result: "done" })).outcome, "verified");
  await parts.ran();

  await parts.edit("total");
  assertEquals([(await agent.call("verify", { run })).passed, await parts.ran()], [true, [
    "total",
  ]]);
  await agent.write("src/tax.js", partWith("tax", "3 - 2"));
  assert((await agent.call("verify", { run })).passed);
  assertEquals(await parts.ran(), ["tax", "total"]);

  await parts.edit("total", "2");
  const { passed, usersEdits, next } = await agent.call("verify", { run });
  assertEquals([passed, usersEdits], [false, ["src/total.js"]]);
  assertStringIncludes(next, "leave their files alone");
});
