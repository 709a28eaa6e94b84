import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { existsSync } from "node:fs";
import { connect } from "../support/mcp.ts";
import { BIN, scratch } from "../support/scratch.ts";

const tasksOf = (length: number) =>
  Array.from(
    { length },
    (_, n) => ({ id: `t${n}`, description: `Task ${n} ${"long ".repeat(40)}end` }),
  );

Deno.test("run show lists every task in a pipe, and run_control's tree stays small", async () => {
  await using project = await scratch();
  await using server = await connect(project);
  await server.call("task_distribute", { tasks: tasksOf(500), goal: "Many" });
  await server.call("task_record", { taskId: "t321", status: "failed", error: "Broke" });
  const { stdout } = await project.cli(["run", "show"]);
  assertEquals(stdout.match(/ t\d+ +Task \d+ [long ]{80,95}…/g).length, 500);
  assertMatch((await project.cli(["run", "show", "--mermaid"])).stdout, /^flowchart LR\n/);
  assertEquals((await project.json(["run", "show"])).tasks.length, 500);
  const reply = await server.call("run_control", { action: "show" });
  assertEquals(reply.failed, [{ taskId: "t321", error: "Broke" }]);
  assert(reply.tree.includes("✗ t321") && reply.tree.split("\n").length <= 40);
});

Deno.test("run watch prints each change to a pipe, and exits with 1 when the run fails", async () => {
  await using project = await scratch();
  await using server = await connect(project);
  const { run } = await server.call("task_distribute", { tasks: tasksOf(1) });
  const { root: cwd, env } = project;
  const options = { args: ["run", "watch"], cwd, env, clearEnv: true, stdout: "piped" } as const;
  const watcher = new Deno.Command(BIN, options).spawn();
  const reactions = new Map([["t0 ready", "running"], ["t0 running", "failed"]]);
  let printed = "";
  for await (const text of watcher.stdout.pipeThrough(new TextDecoderStream())) {
    printed += text;
    for (const [seen, status] of reactions) {
      if (!printed.includes(seen)) continue;
      reactions.delete(seen);
      await server.call("task_record", { taskId: "t0", status, error: "Broke" });
    }
  }
  assertEquals(printed.split("\n").slice(0, 5), [
    ...["○ t0 ready", `Run ${run}: open`, "● t0 running", "✗ t0 failed", `Run ${run}: failed`],
  ]);
  assertEquals((await watcher.status).code, 1);
});

Deno.test("run report holds no secret, leaves the tree clean and replaces only its own page", async () => {
  await using project = await scratch({ ".gitignore": ".env\n", "index.html": "Mine" });
  const secret = "plum-Orchard-8841-zebra";
  const tasks = [{ id: "a", description: `Use the key ${secret}` }];
  const { run } = await project.json(["call", "task_distribute", JSON.stringify({ tasks })]);
  await project.write({ ".env": `API_TOKEN=${secret}\n` });
  const { path } = await project.json(["run", "report"]);
  const page = (await project.read(path)).replaceAll(run, "");
  assert(page.includes("Use the key") && !page.includes("plum-"));
  assertEquals(await project.git("status", "--porcelain"), "");

  const refusal = await project.json(["run", "report", "--output", "index.html"]);
  assertEquals([refusal.code, await project.read("index.html")], ["conflict", "Mine"]);
  for (const _again of [1, 2]) {
    assertEquals((await project.json(["run", "report", "--output", "out/r.html"])).live, false);
  }
  await project.json(["run", "note", "Added later"]);
  assertStringIncludes(await project.read(path), "Added later");
  await project.json(["run", "prune", run]);
  assert(!existsSync(path));
});
