import {
  assert,
  assertEquals,
  assertMatch,
  assertNotEquals,
  assertStringIncludes,
} from "@std/assert";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";

Deno.test("the task graph over MCP", async (t) => {
  await using project = await scratch();
  await using mcp = await connect(project);
  const distribute = (tasks, more = {}) => mcp.call("task_distribute", { tasks, ...more });
  const record = (taskId, status, more = {}) =>
    mcp.call("task_record", { taskId, status, ...more });

  await t.step("refuses a bad plan by name, and stores none of it", async () => {
    const faults = [
      [[{ id: "a", dependsOn: ["b"] }, { id: "b", dependsOn: ["a"] }], /cycle "a" → "b" → "a"/],
      [[{ id: "a", dependsOn: ["a"] }], /cycle "a" → "a"/],
      [[{ id: "a", dependsOn: ["ghost"] }], /"a" depends on unknown task "ghost"/],
      [[{ id: "a" }, { id: "a" }], /repeated id "a"/],
      [
        [{ id: "a", wave: 0, dependsOn: ["b"] }, { id: "b", wave: 1 }],
        /"a" in wave 0 depends on "b"/,
      ],
      [[{ id: "a", depends_on: ["b"] }], /write "dependsOn" for "depends_on"/],
      [[{ id: "a", owns: ["../x"] }], /outside the project/],
      [[{ id: "a", description: "x".repeat(30_000) }], /tasks.0.description/],
      ["[{", /"tasks" is not valid/],
    ];
    for (const [tasks, message] of faults) assertMatch((await distribute(tasks)).error, message);
    assertEquals((await mcp.call("swarm_state")).run, undefined);
  });

  await t.step("gates by wave and by dependency, and keeps a failure's text", async () => {
    const tasks = [{ id: "a" }, { id: "b", dependsOn: ["a"] }, { id: "c", wave: 1 }];
    const { run, dispatchNow } = await distribute(JSON.stringify(tasks));
    assertEquals(dispatchNow, ["a"]);
    assertStringIncludes((await record("c", "completed")).error, 'finish "a", "b" first');
    assertEquals((await record("ghost", "completed")).code, "not-found");
    assertEquals((await record("a", "completed")).unblocked.map(({ id }) => id), ["b"]);
    assertEquals((await record("b", "failed", { error: "disk on fire" })).outcome, "failed");
    assertEquals((await mcp.call("swarm_state", { run })).failed, [{
      taskId: "b",
      error: "disk on fire",
    }]);
    assertEquals((await mcp.call("run_control", { action: "retry" })).retried, ["b"]);
    assertStringIncludes((await record("b", "running")).brief, "disk on fire");
    await record("b", "completed");
    assertEquals((await record("c", "completed")).outcome, "unverified");
  });

  await t.step(
    "a resent request makes no duplicate, and a second plan may reuse ids",
    async () => {
      const tasks = [{ id: "a" }, { id: "b" }];
      const { run } = await distribute(tasks);
      assertEquals((await distribute(tasks)).run, run);
      assertEquals((await distribute(tasks, { run })).tasks, 2);
      const second = await distribute([{ id: "a", description: "other" }]);
      assertNotEquals(second.run, run);
      assertEquals((await record("a", "completed")).run, second.run);
      assertEquals((await record("a", "completed", { run })).repeated, undefined);
      assertEquals((await record("a", "completed", { run })).repeated, true);
    },
  );

  await t.step("tasks that own the same files take turns", async () => {
    const { dispatchNow } = await distribute([
      { id: "wide", owns: ["src/**"] },
      { id: "narrow", owns: ["./src/a.ts"] },
      { id: "apart", owns: ["docs"] },
    ]);
    assertEquals(dispatchNow, ["wide", "apart"]);
    await record("wide", "running");
    assertStringIncludes((await record("narrow", "running")).error, '"wide" is running');
    assertEquals((await record("apart", "completed")).unblocked, []);
    assertEquals((await record("wide", "completed")).unblocked[0].id, "narrow");
  });

  await t.step("retries stop at the limit, which only the command line lifts", async () => {
    const { run } = await distribute([{ id: "flaky" }]);
    for (const left of [2, 1, 0]) {
      await record("flaky", "running");
      assertEquals((await record("flaky", "failed")).retriesLeft, left);
    }
    assertEquals((await record("flaky", "running")).code, "limit");
    assertEquals((await mcp.call("run_control", { action: "retry", run })).exhausted, ["flaky"]);
    assertEquals((await project.json(["run", "retry", run, "--force"])).retried, ["flaky"]);
  });

  await t.step("a chain of 5,000 tasks works, and its answers stay small", async () => {
    const tasks = Array.from(
      { length: 5000 },
      (_, n) => ({ id: `t${n}`, dependsOn: n ? [`t${n - 1}`] : [] }),
    );
    assert((await mcp.text("task_distribute", { tasks: tasks.toReversed() })).length < 6000);
    assertEquals((await record("t0", "completed")).unblocked[0].id, "t1");
    assert((await mcp.text("swarm_state")).length < 3000);
  });
});

Deno.test("servers racing for one task have one winner, and lose no added task", async () => {
  await using project = await scratch();
  const servers = await Promise.all(Array.from({ length: 8 }, () => connect(project)));
  const { run } = await servers[0].call("task_distribute", { tasks: [{ id: "prize" }] });
  const claims = await Promise.all(servers.map(async (server, n) => {
    for (let i = 0; i < 20; i++) {
      await server.call("task_distribute", { run, tasks: [{ id: `${n}-${i}` }] });
    }
    return server.call("task_record", { taskId: "prize", status: "running", agentId: "same" });
  }));
  assertEquals(claims.filter(({ ok }) => ok).length, 1);
  assertEquals((await servers[0].call("swarm_state")).pendingTasks, 160);
  await Promise.all(servers.map((server) => server[Symbol.asyncDispose]()));
});

Deno.test("resume requeues a claim whose server is gone, and a handoff carries notes", async () => {
  await using project = await scratch();
  await using second = await connect(project);
  const control = (action, more = {}) => second.call("run_control", { action, ...more });
  {
    await using first = await connect(project);
    await first.call("task_distribute", {
      goal: "Ship",
      tasks: [{ id: "a" }, { id: "b", dependsOn: ["a"] }],
    });
    await first.call("task_record", { taskId: "a", status: "running" });
    assertEquals((await control("resume")).running, ["a"]);
  }
  assertEquals((await control("resume")).retried, ["a"]);

  await second.call("task_record", { taskId: "a", status: "running" });
  assertEquals((await control("handoff", { text: "half done" })).released, ["a"]);
  await control("note", { taskId: "b", text: "Which port?" });
  await control("note", { taskId: "b", text: "Which port?", answer: "8080" });
  await control("note", { taskId: "b", text: "Try gRPC?", topic: "aside" });
  const { goal, ancestors, brief, topics } = await control("resume", { taskId: "b" });
  assertEquals([goal, ancestors[0].id, topics], ["Ship", "a", ["aside"]]);
  assertStringIncludes(brief, '"Which port?": "8080"');
  assertStringIncludes(brief, "half done");
  assert(!brief.includes("gRPC"));
  assertStringIncludes((await control("resume", { taskId: "b", topic: "aside" })).brief, "gRPC");
});

Deno.test("one client's shutdown retires only its own agents", async () => {
  await using project = await scratch();
  await using first = await connect(project);
  await using second = await connect(project);
  await first.call("agent_spawn", { type: "coder", id: "mine" });
  await second.call("agent_spawn", { type: "tester", id: "theirs", capabilities: "e2e, unit" });
  assertEquals((await first.call("shutdown")).terminated, 1);
  const { agentsList } = await second.call("agent_list");
  assertEquals(agentsList.map(({ id, status }) => `${id} ${status}`), [
    "theirs active",
    "mine terminated",
  ]);
});

Deno.test("run prune deletes ended runs and keeps open ones", async () => {
  await using project = await scratch();
  await using mcp = await connect(project);
  const ended = await mcp.call("task_distribute", { tasks: [{ id: "a" }] });
  await mcp.call("task_record", { taskId: "a", status: "completed" });
  const open = await mcp.call("task_distribute", { tasks: [{ id: "b" }] });
  assertEquals((await project.json(["run", "prune"])).pruned, []);
  assertEquals((await project.json(["run", "prune", "--days", "0"])).pruned, [ended.run]);
  assertEquals((await project.json(["run", "list"])).runs.map(({ id }) => id), [open.run]);
  assertEquals(
    (await mcp.call("task_record", { taskId: "b", status: "completed" })).outcome,
    "unverified",
  );
});
