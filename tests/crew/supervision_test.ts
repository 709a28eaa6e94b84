import { assert, assertEquals, assertFalse, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { crewProject, eventually, isAlive } from "./support.ts";

const HANGS_ONCE =
  `if [ $n = 1 ]; then echo half > "$task.txt"; hang; fi; echo rest >> "$task.txt"; say done`;
const allGone = (pids: string[]) => eventually(() => !pids.some(isAlive));

Deno.test("a crash is retried, and a worker that always fails stops at the limit", async () => {
  await using project = await crewProject({
    crash: `[ $n = 1 ] && { echo 'out of memory' >&2; kill -9 $$; }; echo x > crash.txt; say done`,
    mute: "echo x > mute.txt; echo '{not json'",
    api: `echo '{"type":"result","subtype":"success","is_error":true,"result":"Overloaded"}'`,
  });
  const crew = await project.crew(["--run", await project.plan(["crash", "mute", "api"])]);
  const { crash, mute, api } = crew.tasks;
  assertEquals([crash.status, crash.attempts, mute.attempts, api.attempts], ["completed", 2, 3, 3]);
  assertStringIncludes(
    await project.note("crash.2.prompt"),
    "claude exited with 137: out of memory",
  );
  assertMatch(mute.error, /ended without finishing its turn/);
  assertEquals(api.error, "claude failed: Overloaded");
  assertEquals([crew.exit, await project.filesOn(crew.branch)], [1, ["crash.txt"]]);
});

Deno.test("a silent worker and an endless one are ended with their children", async () => {
  for (
    const [limit, script, reason] of [
      ["silentMinutes", "hang", /was silent/],
      ["taskMinutes", "(while :; do echo busy; sleep 0.1; done) & hang", /ran past/],
    ]
  ) {
    await using project = await crewProject({ a: script }, {
      config: { crew: { [limit]: 0.04 }, runs: { maxRetries: 0 } },
    });
    const crew = await project.crew(["--run", await project.plan(["a"])]);
    assertMatch(crew.tasks.a.error, reason);
    await allGone(await project.hanging("a"));
  }
});

for (const signal of ["SIGKILL", "SIGINT"] as const) {
  Deno.test(`after ${signal} no worker is left, the status is true, and the run resumes`, async () => {
    await using project = await crewProject({ b: HANGS_ONCE });
    const run = await project.plan(["a", { id: "b", dependsOn: ["a"] }, {
      id: "c",
      dependsOn: ["b"],
    }]);
    const supervisor = project.spawn(["--run", run]);
    const pids = await project.hanging("b");
    const during = await project.crew(["status"]);
    assertEquals([during.state, during.tasks.b.status], ["running", "running"]);
    supervisor.kill(signal);
    assertFalse((await supervisor.status).success);
    await allGone(pids);

    const { state, reason, tasks, unmerged } = await project.crew(["status"]);
    assertEquals([state, tasks.a.status, tasks.b.status], ["stopped", "completed", "pending"]);
    assertMatch(reason, signal === "SIGKILL" ? /killed/ : /stopped/);
    assertEquals(await project.git("show", `${unmerged[0]}:b.txt`), "half");

    const resumed = await project.crew(["--run", run]);
    assertEquals([resumed.exit, resumed.view.state], [0, "verified"]);
    assertEquals([resumed.tasks.a.attempts, resumed.tasks.b.attempts], [1, 1]);
    assertEquals(await project.git("show", `${resumed.branch}:b.txt`), "half\nrest");
    assertEquals(resumed.view.files, ["a.txt", "b.txt", "c.txt"]);
  });
}

Deno.test("a supervisor killed while it verifies a merge leaves the branch as it was", async () => {
  const test = `[ -e "$CREW/go" ] || { : > "$CREW/checking"; sleep 600; }`;
  await using project = await crewProject({}, { config: { checks: { test } } });
  const run = await project.plan(["a"]);
  const supervisor = project.spawn(["--run", run]);
  await eventually(async () => await project.note("checking") === "");
  supervisor.kill("SIGKILL");
  await supervisor.status;
  assertEquals(
    await project.git("rev-parse", `graphyloop/${run}`),
    await project.git("rev-parse", "main"),
  );
  assertEquals(await project.git("show", `graphyloop/unmerged/${run}/a/1:a.txt`), "a");
  await project.mark("go");
  assertEquals((await project.crew(["--run", run])).state, "succeeded");
});

Deno.test("a task that landed but was never recorded is not done twice", async () => {
  await using project = await crewProject({ a: "hang" });
  const run = await project.plan(["a"]);
  const supervisor = project.spawn(["--run", run]);
  await project.hanging("a");
  supervisor.kill("SIGKILL");
  await supervisor.status;
  await project.write({ "a.txt": "landed\n" });
  await project.commit("a\n\ndone earlier\n\nGraphyLoop-Task: a");
  await project.git("update-ref", `refs/heads/graphyloop/${run}`, "HEAD");
  await project.git("reset", "-q", "--hard", "HEAD^");
  const { tasks: { a }, state } = await project.crew(["--run", run]);
  assertEquals([state, a.proof, a.result], ["succeeded", "verified", "done earlier"]);
});

Deno.test("run_control starts a detached crew and stops it, and a second crew is refused", async () => {
  await using project = await crewProject({ a: HANGS_ONCE });
  const run = await project.plan(["a"]);
  const control = async (input: object) =>
    JSON.parse((await project.cli(["call", "run_control", JSON.stringify(input)])).stdout);
  assertEquals((await control({ action: "crew_start", run })).state, "running");
  const pids = await project.hanging("a");
  assertEquals((await project.crew(["--run", run])).code, "conflict");
  assertEquals((await project.crew(["reset"])).code, "conflict");
  assertEquals((await control({ action: "crew_stop" })).stopped, [{ run }]);
  await allGone(pids);
  assertEquals((await control({ action: "crew_stop" })).stopped, []);

  await project.crew(["--run", run, "--detach"]);
  const watched = await project.crew(["watch"]);
  assertEquals([watched.exit, watched.state], [0, "succeeded"]);
  assertMatch(watched.stderr, /a: Merged 1 file/);
});

Deno.test("stopping one worker fails its task and lets the others finish", async () => {
  await using project = await crewProject({
    a: HANGS_ONCE,
    b: "await go; echo b > b.txt; say done",
  });
  const run = await project.plan(["a", "b"]);
  const ended = project.crew(["--run", run]);
  const pids = await project.hanging("a");
  assertEquals((await project.crew(["stop", "a"])).stopped, [{ run, task: "a" }]);
  await allGone(pids);
  await project.mark("go");
  const { tasks } = await ended;
  assertEquals([tasks.a.error, tasks.a.attempts, tasks.b.status], [
    "It was stopped",
    1,
    "completed",
  ]);
});

Deno.test("two crews work at once, each on a branch of its own", async () => {
  await using project = await crewProject({
    a: "mark a; await b; echo a > a.txt; say done",
    b: "mark b; await a; echo b > b.txt; say done",
  });
  const runs = [await project.plan(["a"]), await project.plan(["b"], { goal: "Other work" })];
  const crews = await Promise.all(runs.map((run) => project.crew(["--run", run])));
  assertEquals(await Promise.all(crews.map(({ branch }) => project.filesOn(branch))), [["a.txt"], [
    "b.txt",
  ]]);
});

Deno.test("no worker starts once the run's spending or time is used up", async () => {
  for (const user of [{ maxCostUsd: 0.5 }, { maxTokens: 200 }]) {
    await using project = await crewProject({}, { user });
    const run = await project.plan(["a", "b", "c"]);
    await project.crew(["--run", run, "--serial"]);
    const resumed = await project.crew(["--run", run]);
    assertEquals([resumed.exit, resumed.state, resumed.view.tally.completed], [1, "stopped", 2]);
    assertStringIncludes(resumed.reason, Object.keys(user)[0]);
  }
  await using project = await crewProject({ a: "hang" }, { user: { runMinutes: 0.01 } });
  assertMatch((await project.crew(["--run", await project.plan(["a"])])).reason, /runMinutes/);
});

Deno.test("no more workers run than the cap, or than memory allows", async () => {
  const any =
    `mkdir "$CREW/seat" || exit 1; echo x > "$task.txt"; sleep 0.1; rmdir "$CREW/seat"; say done`;
  await using project = await crewProject({ any }, { user: { workerMemoryMb: 1e9 } });
  const crew = await project.crew(["8", "--run", await project.plan(["a", "b", "c"])]);
  assertEquals([crew.view.attempts.length, crew.warnings], [3, [
    "Free memory allows only 1 worker at a time",
  ]]);
});

Deno.test("a run on which a chat's agent works is left to it", async () => {
  await using project = await crewProject({});
  const run = await project.plan(["a"]);
  await project.cli(["call", "task_record", '{"taskId": "a", "status": "running"}']);
  assertMatch(
    (await project.crew(["--run", run, "--detach"])).error,
    /^Cannot start .* working on "a"/,
  );
  assertEquals(await project.git("branch", "--format=%(refname:short)"), "main");
});

Deno.test("what waits for approval is not started", async () => {
  await using project = await crewProject({});
  const heavy = await project.crew(["--run", await project.plan(["h"], { lane: "heavy" })]);
  assertEquals([heavy.exit, heavy.code], [1, "needs-approval"]);
  const run = await project.plan(["a", { id: "deploy", gate: "It is public" }], {
    goal: "Ship it",
  });
  const crew = await project.crew(["--run", run]);
  assertEquals([crew.exit, crew.tasks.a.status, crew.tasks.deploy.attempts], [1, "completed", 0]);
  assertMatch(crew.reason, /"deploy" is gated/);
});

Deno.test("a worker gets no project secret, cannot start a crew, and its log is redacted", async () => {
  const [key, token] = ["dummy-project-key-0123456789", "dummy-token-9876543210abcdef"];
  await using project = await crewProject({
    a: `env > "$CREW/env"; "$GRAPHYLOOP" crew 1 do more 2> "$CREW/nested"
      env -u GRAPHYLOOP_WORKER "$GRAPHYLOOP" crew stop 2>> "$CREW/nested"
      printf 'dummy-token-98' >&2; sleep 0.1; printf '76543210abcdef \\033]0;x\\007\\n' >&2
      echo a > a.txt; say "done with ${token}"`,
  }, { files: { ".gitignore": ".env\n" } });
  await project.write({ ".env": `ANTHROPIC_API_KEY=${key}\nAPI_TOKEN=${token}\n` });
  const run = await project.plan(["a"]);
  const crew = await project.crew(["--run", run], {
    env: { ANTHROPIC_API_KEY: key, GRAPHYLOOP_TEAM_TOKEN: key },
  });

  assertFalse((await project.note("env")).includes(key));
  assertStringIncludes(await project.note("env"), "GRAPHYLOOP_WORKER=write");
  assertEquals((await project.note("nested")).match(/from one of its workers/g)?.length, 2);
  const log = await project.read(join(".git/graphyloop/crews", run, "log.jsonl"));
  assert(log.includes("done with") && !log.includes("u001b"));
  assertFalse((log + await project.git("log", crew.branch)).includes("dummy-token"));
});
