import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { connect } from "../support/mcp.ts";
import { exec, scratch } from "../support/scratch.ts";
import { CHECKED } from "./support.ts";

const SCOPE = { behavior: "a is ok", acceptance: ["a says ok"], confidence: 0.9 };
const TASK = { id: "a", owns: ["a.txt"], checks: ["test"] };
const config = (checks) => ({ ".graphyloop/config.json": JSON.stringify({ checks }) });
const done = (mcp, more = {}) =>
  mcp.call("task_record", { taskId: "a", status: "completed", ...more });

Deno.test("rewording a scope or resending a plan is no way round a person", async () => {
  await using project = await scratch();
  await using mcp = await connect(project);
  const stateAfter = async (first, second) => {
    await mcp.call("scope_set", { ...SCOPE, ...first, run: "new" });
    return (await mcp.call("scope_set", { ...SCOPE, ...second })).state;
  };
  assertEquals(await stateAfter({ confidence: 0.3 }, { confidence: 0.9 }), "awaiting approval");
  assertEquals(await stateAfter({ questions: ["Which?"] }, { questions: [] }), "awaiting approval");
  await mcp.call("run_control", { action: "cancel" });

  await mcp.call("task_distribute", { goal: "Ship", tasks: [{ id: "a", gate: "goes live" }] });
  assertEquals(
    (await mcp.call("task_distribute", { goal: "Ship", tasks: [{ id: "a" }] })).dispatchNow,
    [],
  );
});

Deno.test("a new run does not escape a check that the last one refused to unpin", async () => {
  await using project = await scratch(config({ test: "false" }));
  await using mcp = await connect(project);
  await mcp.call("task_distribute", { goal: "One", tasks: [TASK] });
  await project.write(config({ test: "true" }));
  assertEquals((await mcp.call("verify", { taskId: "a" })).code, "needs-approval");
  await mcp.call("task_distribute", { goal: "Two", tasks: [TASK] });
  assertEquals((await mcp.call("verify", { taskId: "a" })).code, "needs-approval");
});

Deno.test("a run is not verified while any check is known to fail on its bytes", async () => {
  await using project = await scratch(config({ test: "true", lint: "test -e ../fine" }));
  await using mcp = await connect(project);
  await mcp.call("task_distribute", { tasks: [TASK] });
  await mcp.call("verify");
  assertEquals((await done(mcp)).outcome, "unverified");
  await project.write({ "../fine": "" });
  assertEquals((await mcp.call("verify")).outcome, "verified");
});

Deno.test("two worktrees with the same plan keep their own runs", async () => {
  await using project = await scratch({ ...CHECKED, "a.txt": "ok" });
  const other = join(project.dir, "other");
  await project.git("worktree", "add", "-q", other);
  await using mcp = await connect(project);
  const ours = await mcp.call("task_distribute", { tasks: [TASK] });
  const theirs = await mcp.call("task_distribute", { tasks: [TASK], project: other });
  await mcp.call("verify");
  assertEquals((await done(mcp, { result: "fixed" })).run, ours.run);
  assertEquals((await mcp.call("swarm_state", { run: theirs.run })).state, "open");
});

Deno.test("a result is not reused under new requirements", async () => {
  await using project = await scratch({ ...CHECKED, "a.txt": "ok" });
  await using mcp = await connect(project);
  const plan = () => mcp.call("task_distribute", { goal: "Same", tasks: [TASK] });
  await plan();
  await mcp.call("verify");
  await done(mcp);
  assertEquals((await plan()).cached, ["a"]);
  await mcp.call("scope_set", { ...SCOPE, acceptance: ["also handles X"] });
  assertEquals((await plan()).dispatchNow, ["a"]);
});

Deno.test("a run can be cancelled, and only an unstarted task dropped", async () => {
  await using project = await scratch();
  await using mcp = await connect(project);
  const cancel = (more = {}) => mcp.call("run_control", { action: "cancel", ...more });
  const tasks = [{ id: "a" }, { id: "b", dependsOn: ["a"] }, { id: "c", dependsOn: ["b"] }];
  const { run } = await mcp.call("task_distribute", { tasks });
  await mcp.call("task_record", { taskId: "a", status: "running" });
  assertStringIncludes((await cancel({ taskId: "a" })).error, "it was started");
  assertStringIncludes((await cancel({ taskId: "b" })).error, 'drop "c" first');
  assertEquals((await cancel({ taskId: "c" })).cancelled, ["c"]);
  assertEquals((await cancel()).outcome, "failed");
  assertStringIncludes((await done(mcp, { run })).error, "it was cancelled");
  assertStringIncludes(
    (await project.json(["run", "retry", run, "--force"])).error,
    "it was cancelled",
  );
});

Deno.test("checks in one worktree take turns, even across processes", async () => {
  await using project = await scratch(
    config({ test: "mkdir ../held && sleep 0.3 && rmdir ../held" }),
  );
  const results = await Promise.all([project.json(["verify"]), project.json(["verify"])]);
  assert(results.every(({ passed }) => passed));
});

Deno.test({
  name: "a file whose name is not UTF-8 is part of the evidence",
  ignore: Deno.build.os !== "linux",
  async fn() {
    await using project = await scratch(config({ test: "true" }));
    const write = (text: string) =>
      exec("sh", ["-c", `echo ${text} > "$(printf 'caf\\351')"`], {
        cwd: project.root,
        env: project.env,
      });
    await using mcp = await connect(project);
    await write("one");
    await mcp.call("task_distribute", { tasks: [TASK] });
    await mcp.call("verify");
    await write("two");
    assertEquals((await done(mcp)).code, "needs-evidence");
  },
});

Deno.test("a commit that a hook refuses leaves the index as it was", async () => {
  await using project = await scratch({ ".git-hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
  await Deno.chmod(join(project.root, ".git-hooks/pre-commit"), 0o755);
  await project.commit();
  await project.git("config", "core.hooksPath", ".git-hooks");
  await using mcp = await connect(project);
  await mcp.call("task_distribute", { tasks: [{ id: "a" }] });
  await project.write({ "new.txt": "x" });
  await done(mcp);
  assertStringIncludes((await project.json(["run", "commit", "--yes"])).error, "git commit");
  assertEquals(await project.git("status", "--porcelain"), "?? new.txt");
});

Deno.test("each window's scope goes to its own run", async () => {
  await using project = await scratch();
  await using first = await connect(project);
  await using second = await connect(project);
  const { run } = await first.call("task_distribute", { tasks: [{ id: "a" }] });
  await second.call("task_distribute", { tasks: [{ id: "b" }] });
  assertEquals((await first.call("scope_set", SCOPE)).run, run);
});
