import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { hooked, TASK } from "../hooks/support.ts";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";
import { config, PARTS, partsOf, partWith, twoParts } from "./sparing_support.ts";

const FORMAT = { format: "! grep -q untidy NOTES.md" };

Deno.test("a formatter overlooks the user's version of a document only, and only for the agent", async () => {
  await using project = await hooked({ checks: FORMAT, files: { "NOTES.md": "tidy\n" } });
  const agent = project.window();
  const { run } = await agent.call("task_distribute", { tasks: [{ ...TASK, checks: ["format"] }] });
  await agent.write("src/fixed", "yes\n");
  await agent.call("verify");
  await project.write({ "NOTES.md": "untidy\n" });
  assertEquals((await agent.call("verify", { taskId: "fix", result: "done" })).outcome, "verified");
  assertEquals((await project.json(["gate"])).passed, false);

  await agent.write("NOTES.md", "untidy, by the agent\n");
  assertEquals((await agent.call("verify", { run })).passed, false);
});

Deno.test("at a terminal and at the gate, the user's edits count like any others", async () => {
  await using project = await hooked({
    checks: { test: "node --test", ...FORMAT },
    files: { ...PARTS, "NOTES.md": "tidy\n" },
  });
  const [agent, parts] = [project.window(), partsOf(project)];
  await agent.write("src/tax.js", partWith("tax", "2 - 1"));
  await agent.call("verify");
  await parts.edit("total");
  assertStringIncludes((await agent.call("verify")).checks[0].leftOut, "1 test file");
  assertEquals((await project.json(["gate"])).passed, false);
  await parts.ran();
  assert((await project.json(["gate", "--verify"])).passed);
  assertEquals(await parts.ran(), ["tax", "total"]);

  await agent.call("verify");
  await project.write({ "NOTES.md": "untidy\n" });
  assert((await agent.call("verify")).passed);
  assertEquals((await project.json(["verify"])).passed, false);
});

Deno.test("a build that may make pages of documents runs again for them", async () => {
  await using project = await scratch({
    ...config({ checks: { build: "../generator" } }),
    "../generator": "#!/bin/sh\n! grep -rq broken blog\n",
    "blog/first.md": "fine\n",
  });
  await Deno.chmod(`${project.dir}/generator`, 0o755);
  await project.json(["verify"]);
  await project.write({ "NOTES.md": "mine\n" });
  assert((await project.json(["verify"])).checks[0].reused);
  await project.write({ "blog/first.md": "broken\n" });
  assertEquals((await project.json(["verify"])).passed, false);
});

Deno.test("affected tests notice an ignored file that has changed", async () => {
  await using project = await twoParts({
    ".gitignore": "src/rate.js\n",
    "src/rate.js": "module.exports = 1;\n",
    "src/tax.js": partWith("tax", 'require("./rate.js")'),
  });
  assert((await project.json(["verify"])).passed);
  await project.write({ "src/rate.js": "module.exports = 22;\n" });
  assertEquals((await project.json(["verify", "--affected"])).passed, false);
});

Deno.test("a pass is not reused once a package is installed outside the project", async () => {
  const packages = "../home/.local/lib/python3.12/site-packages";
  await using project = await scratch({
    ...config({ checks: { test: "true" } }),
    [`${packages}/old.py`]: "",
  });
  const isReused = async () => (await project.json(["verify"])).checks[0].reused === true;
  assertEquals([await isReused(), await isReused()], [false, true]);
  await project.write({ [`${packages}/new.py`]: "" });
  assertEquals(await isReused(), false);
});

Deno.test("a verify after an edit does not answer with checks that began before it", async () => {
  const test =
    "grep -q right a; ok=$?; touch ~/begun; until [ -e ~/go ]; do sleep 0.05; done; exit $ok";
  await using project = await scratch({
    ...config({ checks: { test }, runs: { verifyWaitSeconds: 0.2 } }),
    a: "wrong\n",
  });
  await using mcp = await connect(project);
  do assert((await mcp.call("verify")).running); while (
    await project.read("../home/begun").catch(() => true)
  );
  await project.write({ a: "right\n", "../home/go": "" });
  let result;
  do result = await mcp.call("verify"); while (result.running);
  assert(result.passed, JSON.stringify(result));
});

Deno.test("code that the user saves during the suite costs only the tests that it reaches", async () => {
  const test = "node --test && if [ -e ~/saved ]; then mv ~/saved src/total.js; fi";
  await using project = await hooked({ checks: { test }, files: PARTS });
  const [agent, parts] = [project.window(), partsOf(project)];
  await agent.call("task_distribute", { tasks: [TASK] });
  await agent.write("src/tax.js", partWith("tax", "2 - 1"));
  await project.write({ "../home/saved": partWith("total", "3 - 2") });
  const finish = () => agent.call("verify", { taskId: "fix", result: "done" });
  assertEquals((await finish()).passed, false);
  await parts.ran();
  assertEquals([(await finish()).outcome, await parts.ran()], ["verified", ["total"]]);
});

Deno.test("another conversation's hooks do not make the edits of an agent without hooks the user's", async () => {
  await using project = await hooked({ checks: { test: "node --test" }, files: PARTS });
  const [agent, parts] = [project.server, partsOf(project)];
  await project.window().write("earlier.txt", "1\n");
  await agent.call("task_distribute", { tasks: [TASK] });
  await agent.call("verify");
  await parts.edit("tax", "2");
  const { passed, checks, usersEdits } = await agent.call("verify");
  assertEquals([passed, checks[0].leftOut, usersEdits], [false, undefined, undefined]);
});

Deno.test("a formatter's failure is put down to the user's document", async () => {
  await using project = await hooked({ checks: FORMAT, files: { "NOTES.md": "tidy\n" } });
  const agent = project.window();
  await agent.call("task_distribute", { tasks: [{ ...TASK, checks: ["format"] }] });
  await agent.write("src/fixed", "yes\n");
  await project.write({ "NOTES.md": "untidy\n" });
  assertEquals((await agent.call("verify")).usersEdits, ["NOTES.md"]);
});
