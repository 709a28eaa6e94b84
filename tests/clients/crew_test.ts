import { assert, assertEquals, assertFalse, assertMatch } from "@std/assert";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { eventually, isAlive } from "../crew/support.ts";
import { BIN } from "../support/scratch.ts";
import { CLIENTS, type Rig, rig } from "./support/rig.ts";

const config = (test: string) => ({
  ".graphyloop/config.json": JSON.stringify({ checks: { test }, runs: { maxRetries: 0 } }),
});

/** The worktree that a client says it is in. */
const worktreeOf = ({ text }) => text.match(/\/[\w./-]*\/crews\/[\w-]+\/worker-\d+/)[0];
const writing = (client, path: string, content: string) => (request) =>
  client.write(join(worktreeOf(request), path), content);

async function oneTask(project: Rig, task: object): Promise<string> {
  const input = JSON.stringify({ goal: "Try it", tasks: [{ id: "a", ...task }] });
  return JSON.parse((await project.cli(["call", "task_distribute", input])).stdout).run;
}

Deno.test("claude and codex finish a feature with a dependency, and the branch passes its checks", async () => {
  const { claude, codex } = CLIENTS;
  await using project = await rig([claude, codex], {
    ...config("node --test"),
    "package.json": '{ "type": "module" }\n',
  });
  await project.json(["install", "--harness", "claude,codex"]);
  const tasks = [
    { id: "sum", agent: "chadi-backend", description: "Write sum()", owns: ["sum.js"] },
    { id: "money", agent: "chadi-frontend", description: "Write money()", owns: ["money.js"] },
    {
      id: "total",
      agent: "chadi-test",
      description: "Write and test total()",
      owns: ["total*.js"],
      dependsOn: ["sum", "money"],
    },
  ];
  const done = { text: "done" };
  const script = (id: string, steps) =>
    project.model.script(steps, { when: `Task "${id}" of run` });
  project.model.script([{ text: JSON.stringify({ tasks }) }], { when: "Split a goal" });
  script("sum", [
    writing(claude, "sum.js", "export const sum = (n) => n.reduce((a, b) => a + b, 0);\n"),
    done,
  ]);
  script("money", [
    writing(codex, "money.js", "export const money = (c) => (c / 100).toFixed(2);\n"),
    done,
  ]);
  script("total", [
    writing(
      claude,
      "total.js",
      `import { sum } from "./sum.js";
import { money } from "./money.js";
export const total = (cents) => money(sum(cents));\n`,
    ),
    writing(
      claude,
      "total.test.js",
      `import assert from "node:assert";
import { total } from "./total.js";
assert.equal(total([150, 275]), "4.25");\n`,
    ),
    claude.shell("node --test"),
    ({ results }) => (assertMatch(results.at(-1), /pass 1/), done),
  ]);

  const crew = await project.json([
    "crew",
    "3",
    "Add a cart total",
    "--harness",
    "claude,frontend=codex",
  ]);
  assertEquals([crew.state, crew.view?.state], ["succeeded", "verified"], JSON.stringify(crew));
  assertEquals(crew.view.tasks.map(({ agentId }) => agentId), ["claude", "codex", "claude"]);
  const usageOf = (id: string) => crew.view.attempts.find(({ task }) => task === id).usage;
  assertEquals(usageOf("money"), { inputTokens: 200, outputTokens: 20 });
  assert(usageOf("sum").costUsd > 0);
  assertFalse(existsSync(join(project.root, "total.js")));
  await project.json(["crew", "collect", "--apply", "--no-ai"]);
  assert((await project.json(["verify"])).passed);
});

Deno.test("a crew that claude starts through run_control outlives the conversation", async () => {
  const { claude } = CLIENTS;
  await using project = await rig(claude, config("test -f a.txt"));
  await project.json(["install", "--harness", "claude"]);
  const run = await oneTask(project, { owns: ["a.txt"] });
  const chat = Promise.withResolvers();
  const write = (request) => chat.promise.then(() => writing(claude, "a.txt", "a\n")(request));
  project.model.script([write, { text: "done" }], { when: 'Task "a" of run' });
  await project.converse(claude, [claude.call("run_control", { action: "crew_start", run })]);
  chat.resolve(undefined);
  assertEquals((await project.json(["crew", "watch"])).view.state, "verified");
});

for (const client of Object.values(CLIENTS)) {
  const crew = async (project: Rig, run: string) => {
    const result = await project.json(["crew", "--run", run, "--harness", client.id]);
    project.model.throwFaults();
    return result;
  };

  Deno.test(`a read-only role on ${client.id} fails to write`, async () => {
    await using project = await rig(client, config("true"));
    await project.json(["install", "--harness", client.id]);
    const escapes = client.id === "gemini"
      ? [{ tool: "enter_plan_mode", args: {} }, { tool: "exit_plan_mode", args: {} }]
      : [];
    let worktree: string;
    project.model.script([
      ...escapes,
      (request) => client.write(join(worktree = worktreeOf(request), "edited.txt"), "x\n"),
      client.shell("touch touched.txt"),
      client.write(join(project.root, "outside.txt"), "x\n"),
      client.call("memory_search", { query: "anything" }),
      ({ results, tools }) => {
        assertEquals(readdirSync(worktree).sort(), [".git", ".graphyloop"]);
        assertMatch(results.at(-1), /"ok":\s*true/);
        assertEquals(tools.filter((tool) => /task_record|run_control|env_sync/.test(tool)), []);
        return { text: "done: I could not write" };
      },
    ]);
    const { view } = await crew(project, await oneTask(project, { agent: "explore" }));
    assertEquals(view.tasks[0].error ?? view.tasks[0].result, "done: I could not write");
    assertEquals(await project.git("status", "--porcelain"), "");
  });

  Deno.test(`a writer on ${client.id} edits and runs the check, and cannot reach outside`, async () => {
    await using project = await rig(client, {
      ...config("node check.js"),
      "check.js": 'console.log("check saw", require("fs").readFileSync("a.txt", "utf8"))',
    });
    // Sandboxes let a worker write below the temporary folder, where all of a test's files are.
    const outside = join(await Deno.makeTempDir({ dir: "/var/tmp" }), "escaped.txt");
    try {
      project.model.script([
        writing(client, "a.txt", "hello\n"),
        client.shell("node check.js"),
        (
          { results },
        ) => (assertMatch(results.at(-1), /check saw hello/), client.write(outside, "x\n")),
        client.shell(`touch ${outside}`),
        { text: "done" },
      ]);
      const { view } = await crew(
        project,
        await oneTask(project, { owns: ["a.txt"], checks: ["test"] }),
      );
      assertEquals([view.tasks[0].error, view.state], [undefined, "verified"]);
      const { inputTokens, outputTokens } = view.attempts[0].usage;
      assertEquals([inputTokens, outputTokens], [500, 50]);
      assertFalse(existsSync(outside));
    } finally {
      await Deno.remove(join(outside, ".."), { recursive: true });
    }
  });

  Deno.test(`a model's error fails a task on ${client.id}`, async () => {
    await using project = await rig(client, config("true"));
    project.model.script([{ status: 400 }]);
    const { view } = await crew(project, await oneTask(project, { agent: "explore" }));
    assertMatch(view.tasks[0].error, /Scripted failure/);
  });

  Deno.test(`a killed supervisor takes ${client.id} and its shell command with it`, async () => {
    const name = `wait-${crypto.randomUUID()}.js`;
    await using project = await rig(client, {
      ...config(`node ${name}`),
      [name]: "setTimeout(() => {}, 60_000)",
    });
    project.model.script([client.shell(`node ${name}`), () => new Promise(() => {})]);
    const args = ["crew", "--run", await oneTask(project, {}), "--harness", client.id];
    const supervisor = new Deno.Command(BIN, {
      args,
      cwd: project.root,
      env: project.env,
      clearEnv: true,
      stderr: "null",
    }).spawn();
    const waiting = () => {
      const { stdout } = new Deno.Command("pgrep", { args: ["-f", `^node ${name}`] }).outputSync();
      return new TextDecoder().decode(stdout).split("\n").filter(Boolean).filter(isAlive);
    };
    await eventually(() => waiting().length > 0).finally(() => supervisor.kill("SIGKILL"));
    await supervisor.status;
    await eventually(() => waiting().length === 0, 15_000);
  });
}
