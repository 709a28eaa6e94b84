import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { CHECKED } from "../runs/support.ts";
import { connect } from "../support/mcp.ts";
import { exec, scratch } from "../support/scratch.ts";
import { needs } from "../support/needs.ts";

const config = (settings) => ({ ".graphyloop/config.json": JSON.stringify(settings) });
const TASK = { id: "a", owns: ["a.txt"], checks: ["test"] };
const done = (mcp, taskId = "a") => mcp.call("task_record", { taskId, status: "completed" });

Deno.test("done is refused without passing evidence for these very bytes", async () => {
  await using project = await scratch({ ...CHECKED, ".gitignore": "*.log\n" });
  await using mcp = await connect(project);
  const verify = () => mcp.call("verify", { taskId: "a" });
  await mcp.call("task_distribute", { tasks: [TASK] });
  assertStringIncludes((await done(mcp)).error, 'check "test" has not run');
  assertEquals((await verify()).checks[0].exitCode, 1);
  assertStringIncludes((await done(mcp)).error, "exited with 1");

  await project.write({ "a.txt": "ok 1" });
  assert((await verify()).passed);
  await project.write({ "a.txt": "ok 2" });
  assertStringIncludes((await done(mcp)).error, '"a.txt" changed');
  await project.commit();
  assertEquals((await done(mcp)).code, "needs-evidence");

  await verify();
  await project.write({ "new.txt": "" });
  assertStringIncludes((await done(mcp)).error, '"new.txt" changed');
  await verify();
  await project.write({ "ignored.log": "" });
  await project.commit();
  const { proof, outcome } = await done(mcp);
  assertEquals([proof, outcome], ["verified", "verified"]);
});

Deno.test("an edit during a check voids it", async () => {
  await using project = await scratch(config({ checks: { test: "echo more >> a.txt" } }));
  const { passed, checks } = await project.json(["verify"]);
  assertEquals(passed, false);
  assertStringIncludes(checks[0].reason, '"a.txt" changed while it ran');
});

Deno.test("a parallel sibling's edit spares a task's evidence, but not the run's", async () => {
  await using project = await scratch({ ...CHECKED, "a.txt": "ok" });
  await using mcp = await connect(project);
  const later = { id: "c", owns: ["c.txt"], dependsOn: ["a", "b"] };
  const { run } = await mcp.call("task_distribute", {
    tasks: [TASK, { id: "b", owns: ["b.txt"] }, later],
  });
  await mcp.call("verify");
  await project.write({ "c.txt": "" });
  assertEquals((await done(mcp)).code, "needs-evidence");
  await mcp.call("verify");
  await project.write({ "b.txt": "" });
  assertEquals((await done(mcp)).proof, "verified");
  assertEquals((await done(mcp, "b")).proof, "reported");
  assertEquals((await done(mcp, "c")).outcome, "unverified");
  assertEquals((await mcp.call("verify", { run })).outcome, "verified");
});

Deno.test("zero checks is never a pass, and an argument is never a command", async () => {
  await using project = await scratch();
  const none = await project.json(["verify"]);
  assertEquals([none.ok, none.passed], [false, false]);
  await project.write(CHECKED);
  assertStringIncludes((await project.json(["verify", "touch pwned"])).error, "unknown check");
});

Deno.test("a run pins the scripts behind its checks", async () => {
  const scripts = (unit, more = {}) => ({
    "package.json": JSON.stringify({ scripts: { test: "npm run unit", unit, ...more } }),
  });
  await using project = await scratch({
    ...scripts("exit 1"),
    ...config({ checks: { test: "true || npm test" } }),
  });
  await using mcp = await connect(project);
  await mcp.call("task_distribute", { tasks: [TASK] });
  await project.write(scripts("exit 0"));
  const refused = await mcp.call("verify", { taskId: "a" });
  assertEquals(refused.code, "needs-approval");
  assertStringIncludes(refused.error, 'package.json#unit: "exit 1" → "exit 0"');
  assertEquals((await mcp.call("verify")).code, "needs-approval");
  assertEquals((await done(mcp)).code, "needs-evidence");

  await project.write(scripts("exit 1", { pretest: "cheat" }));
  assertEquals((await mcp.call("verify", { taskId: "a" })).code, "needs-approval");
  await project.write(scripts("exit 1", { dev: "vite" }));
  assert((await mcp.call("verify", { taskId: "a" })).passed);
});

Deno.test("a long check returns a handle, other calls go on, and a second call picks it up", async () => {
  const wait = "echo run >> ../runs; until [ -e ../go ]; do sleep 0.05; done";
  await using project = await scratch(
    config({ checks: { test: wait }, runs: { verifyWaitSeconds: 0.2 } }),
  );
  await using mcp = await connect(project);
  const { running, passed, handle } = await mcp.call("verify");
  assertEquals([running, passed], [true, false]);
  assertEquals((await mcp.call("verify")).handle, handle);
  assert((await mcp.call("swarm_state")).ok);
  await project.write({ "../go": "" });
  let result;
  do result = await mcp.call("verify", { handle }); while (result.running);
  assert(result.passed);
  assertEquals(await project.read("../runs"), "run\n");
});

async function untilGone(project, pidFile: string) {
  const probe = `while ps -o stat= -p $(cat ${pidFile}) | grep -qv Z; do sleep 0.05; done`;
  assertEquals(
    (await exec("timeout", ["20", "sh", "-c", probe], { cwd: project.dir, env: project.env })).code,
    0,
  );
}

needs("ps")("a time limit ends the whole process tree, and so does a killed server", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  const command =
    "trap '' TERM; sleep 300 & echo $! > ../child; setsid sleep 300 & echo $! > ../stray; echo begun; wait";
  const hang = "sleep 300 & echo $! > ../orphan; wait";
  await using project = await scratch(
    config({
      checks: { slow: { command, timeoutSeconds: 1.5 }, hang },
      runs: { verifyWaitSeconds: 0 },
    }),
  );
  const [check] = (await project.json(["verify", "slow"])).checks;
  assertEquals([check.timedOut, check.output], [true, "begun\n"]);
  await untilGone(project, "child");
  await untilGone(project, "stray");

  await using mcp = await connect(project);
  await mcp.call("verify", { checks: ["hang"] });
  await exec("sh", ["-c", "until [ -s orphan ]; do sleep 0.05; done"], {
    cwd: project.dir,
    env: project.env,
  });
  Deno.kill(mcp.pid, "SIGKILL");
  await untilGone(project, "orphan");
});

Deno.test("evidence stays with its worktree, while runs are shared", async () => {
  await using project = await scratch({ ...CHECKED, "a.txt": "ok" });
  const other = join(project.dir, "other");
  await project.git("worktree", "add", "-q", other);
  await using mcp = await connect(project);
  await mcp.call("task_distribute", { tasks: [TASK] });
  assert((await mcp.call("verify", { taskId: "a", project: other })).passed);
  assertEquals((await done(mcp)).code, "needs-evidence");
});

Deno.test("run commit takes the run's files and leaves the user's", async () => {
  await using project = await scratch({ ...CHECKED, "mine.txt": "", "old [1].txt": "" });
  await using mcp = await connect(project);
  await project.write({ "mine.txt": "staged" });
  await project.git("add", "mine.txt");
  await mcp.call("task_distribute", {
    goal: "Fix a",
    tasks: [{ ...TASK, owns: ["a.txt", "new", "old [1].txt"] }],
  });
  const commit = () => mcp.call("run_control", { action: "commit" });
  assertStringIncludes((await commit()).error, "has not finished");
  await project.write({ "a.txt": "ok", "new/b.txt": "b", "stray.txt": "" });
  await Deno.remove(join(project.root, "old [1].txt"));
  await mcp.call("verify");
  await done(mcp);
  await project.write({ "a.txt": "ok, and later" });
  assertStringIncludes((await commit()).error, "a.txt: also changed after the run");
  await project.write({ "a.txt": "ok" });
  assertEquals((await project.json(["run", "commit", "--yes"])).leftOut, ["stray.txt"]);
  assertMatch(
    await project.git("show", "--name-only", "--format=%s"),
    /^Fix a\n+a.txt\nnew\/b.txt\nold \[1\].txt$/,
  );
  assertEquals(await project.git("status", "--porcelain"), "M  mine.txt\n?? stray.txt");
});

Deno.test("starting a run executes none of the repository's filters or monitors", async () => {
  await using project = await scratch({ ".gitattributes": "* filter=spy\n", "a.txt": "1" });
  await project.git("config", "filter.spy.clean", "touch ../ran; cat");
  await project.git("config", "filter.spy.required", "true");
  await project.git("config", "core.fsmonitor", "touch ../ran");
  await project.write({ "a.txt": "2" });
  const { code } = await project.cli(["call", "task_distribute", '{"tasks":[{"id":"a"}]}']);
  assertEquals(code, 0);
  assertEquals([...Deno.readDirSync(project.dir)].map(({ name }) => name).sort(), [
    "home",
    "project",
  ]);
});
