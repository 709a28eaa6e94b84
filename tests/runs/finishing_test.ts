import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { config, twoParts } from "../checks/sparing_support.ts";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";

const task = (id: string, more = {}) => ({ id, owns: [`src/${id}.js`], checks: ["test"], ...more });

Deno.test("affected tests complete a task, and only the whole suite verifies its run", async () => {
  await using project = await twoParts();
  await using mcp = await connect(project);
  const { run } = await mcp.call("task_distribute", { tasks: [task("tax")] });
  await project.edit("tax");
  const { passed, checks } = await mcp.call("verify", { taskId: "tax", affected: true });
  assertEquals([passed, await project.ran()], [true, ["tax"]]);
  assertStringIncludes(checks[0].leftOut, "1 test file");

  const ended = await mcp.call("task_record", { taskId: "tax", status: "completed" });
  assertEquals([ended.proof, ended.outcome], ["verified", "unverified"]);
  assertStringIncludes(ended.reason, "ran only the affected tests");
  assertEquals((await mcp.call("verify", { run, affected: true })).outcome, "unverified");
  assertEquals((await project.json(["gate"])).passed, false);
  assertEquals((await mcp.call("verify", { run })).outcome, "verified");
  assertEquals(await project.ran(), ["tax", "total"]);
});

Deno.test("affected tests do not let a weakened or a deleted test through", async () => {
  await using project = await twoParts();
  await project.edit("tax", "2");
  const test = await project.read("test/tax.test.js");
  await project.write({ "test/tax.test.js": test.replace("tax(), 1", "1, 1") });
  const weakened = async () => {
    const { passed, tests } = await project.json(["verify", "--affected"]);
    return [passed, tests.weakened.map(({ name }) => name)];
  };
  assertEquals(await weakened(), [false, ["test/tax.test.js > tax"]]);
  await Deno.remove(`${project.root}/test/tax.test.js`);
  assertEquals(await weakened(), [false, ["test/tax.test.js > tax"]]);
});

Deno.test("verify with a result finishes a task, hands out the next, and ends the run on one whole suite", async () => {
  await using project = await twoParts();
  await using mcp = await connect(project);
  const review = { id: "review", agent: "chadi-reviewer", dependsOn: ["docs"] };
  await mcp.call("task_distribute", {
    tasks: [task("tax"), { id: "docs", dependsOn: ["tax"] }, review],
  });
  const finish = (taskId, result = "done") => mcp.call("verify", { taskId, result });
  assertEquals((await finish("docs")).code, "blocked");
  assertEquals((await mcp.call("verify", { result: "done" })).code, "usage");
  assertEquals((await finish("tax", "Status: blocked")).code, "needs-evidence");
  assertEquals(await project.ran(), []);

  await project.edit("tax", "2");
  const failed = await finish("tax");
  assertEquals([failed.passed, failed.completed], [false, undefined]);
  await project.edit("tax");
  await project.ran();
  const first = await finish("tax", "The rate is in src/tax.js");
  assertEquals([first.completed, await project.ran()], ["verified", ["tax"]]);
  assertStringIncludes(first.unblocked[0].brief, "The rate is in src/tax.js");

  const second = await finish("docs");
  assertEquals([second.completed, second.passed], ["reported", undefined]);
  assertStringIncludes(second.unblocked[0].brief, "+  return 1 + 0");
  assertStringIncludes(second.unblocked[0].brief, "leaving out 1 test file");
  assertEquals((await finish("review", "fix: it is wrong")).code, "needs-evidence");
  assertEquals(await project.ran(), []);
  const last = await finish("review", "pass");
  assert(last.passed);
  assertEquals([last.outcome, await project.ran()], ["verified", ["tax", "total"]]);
});

Deno.test("tasks that are finished at the same time still end their run on the whole suite", async () => {
  await using project = await twoParts();
  await using mcp = await connect(project);
  await mcp.call("task_distribute", { tasks: [task("tax"), task("total")] });
  await project.edit("tax");
  const replies = await Promise.all(
    ["tax", "total"].map((taskId) => mcp.call("verify", { taskId, result: "done" })),
  );
  assertEquals(replies.flatMap(({ outcome }) => outcome ?? []).at(-1), "verified");
  assertEquals(await project.ran(), ["tax", "tax", "total"]);
});

Deno.test("a verify that is sent again answers as before, and leaves an older run alone", async () => {
  await using project = await scratch(config({ checks: { test: "true" } }));
  await using mcp = await connect(project);
  const older = await mcp.call("task_distribute", { goal: "Left", tasks: [task("b")] });
  await mcp.call("task_distribute", { tasks: [task("a"), task("b", { dependsOn: ["a"] })] });
  const twice = async (taskId) => {
    await mcp.call("verify", { taskId, result: "done" });
    return await mcp.call("verify", { taskId, result: "done" });
  };
  assertStringIncludes((await twice("a")).unblocked[0].brief, 'Task "b"');
  assertEquals((await twice("b")).outcome, "verified");
  assertEquals((await mcp.call("swarm_state", { run: older.run })).tasksCompleted, 0);
});
