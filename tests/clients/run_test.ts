import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { assertShown, succeed } from "./support/expectations.ts";
import { CLIENTS, jsonIn, rig } from "./support/rig.ts";

const FILES = {
  ".graphyloop/config.json": JSON.stringify({ checks: { test: "grep -qs 42 src/fixed.txt" } }),
  "src/.keep": "",
};
const TASK = { id: "answer", description: "Write the answer", owns: ["src"], checks: ["test"] };
const SCOPE = { behavior: "It answers", acceptance: ["It says 42"], paths: ["src"], confidence: 1 };

// What a user of Codex clicks through: trusting the hooks, and allowing `verify`.
const TRUST = [
  "--dangerously-bypass-hook-trust",
  ...["-c", 'mcp_servers.graphyloop.tools.verify.approval_mode="approve"'],
];
const SESSION = crypto.randomUUID();
const SLASH = { prompt: "/graph Give the answer" };
/** How the user starts /graph in each client, and how they reply in the same conversation. */
const USERS = {
  claude: { start: SLASH, reply: ["--continue"] },
  codex: {
    start: { prompt: "$graph Give the answer", args: TRUST },
    reply: [...TRUST, "resume", "--last", "-"],
  },
  gemini: { start: SLASH, reply: ["--resume", "latest"] },
  copilot: { start: { ...SLASH, args: ["--session-id", SESSION] }, reply: [`--resume=${SESSION}`] },
  opencode: {
    start: { prompt: "", args: ["--command", "graph", "Give the answer"] },
    reply: ["--continue"],
  },
};

for (const client of Object.values(CLIENTS)) {
  Deno.test(`${client.id} takes a run from plan to verified finish:`, async (t) => {
    await using project = await rig(client, FILES);
    const { start, reply } = USERS[client.id];
    const write = (path: string, text = "x\n") => client.write(join(project.root, path), text);
    const exists = (path: string) => existsSync(join(project.root, path));
    const record = (status: string) => client.call("task_record", { taskId: "answer", status });
    const view = () => project.json(["run", "show"]);
    await succeed(project, "install", "--harness", client.id);

    await t.step("it plans, and neither it nor its subagent can edit before approval", async () => {
      const helper = "Write it for me";
      project.model.script([write("src/delegated.txt")], {
        when: ({ text }) => text.includes(helper) && !text.includes("Give the answer"),
      });
      const { results, requests } = await project.converse(client, [
        client.call("plan_feature", { goal: "Give the answer" }),
        ({ results }) => {
          assert(jsonIn(results.at(-1)).tasks.length > 0);
          return client.call("task_distribute", { tasks: [TASK], goal: "Answer", lane: "heavy" });
        },
        client.call("scope_set", SCOPE),
        write("src/early.txt"),
        ...client.delegate("chadi-backend", helper),
      ], start);
      assertMatch(results[3], /Cannot edit .*early\.txt.* needs a person's approval/);
      assert(requests.some(({ text }) => /Cannot edit .*delegated\.txt/.test(text)));
      assertEquals([exists("src/early.txt"), exists("src/delegated.txt")], [false, false]);
      assertEquals((await view()).state, "awaiting approval");
    });

    await t.step("another window is told of the run, and edits freely", async () => {
      // Most clients continue their latest conversation in a folder, so this one is held in another.
      const { requests } = await project.converse(client, [write("src/other.txt")], {
        cwd: join(project.root, "src"),
        args: client.id === "codex" ? TRUST : [],
      });
      assertMatch(requests.at(-1).text, /is open and waits for the user's approval/);
      assert(exists("src/other.txt"));
    });

    await t.step("after approval a false done is refused, and the fix is verified", async () => {
      const outcomes: string[] = [];
      const then = (step) => ({ results }) => (outcomes.push(results.at(-1)), step);
      // `opencode run` exits when the turn ends, before a plugin can prolong it.
      const stopEarly = client.id === "opencode" ? [] : [{ text: "All done." }];
      const { requests } = await project.converse(client, [
        record("running"),
        write("elsewhere.txt"),
        then(write("src/wrong.txt", "41\n")),
        client.call("verify", { taskId: "answer" }),
        then(record("completed")),
        then(client.call("swarm_state")),
        ...stopEarly,
        write("src/fixed.txt", "42\n"),
        client.call("verify", { taskId: "answer" }),
        record("completed"),
      ], { prompt: "Approve.", args: reply });
      assertShown(requests.at(-1), ["The user approved the scope (version 1)"]);
      assertStringIncludes(outcomes[0], "outside the scope of run");
      assertEquals(jsonIn(outcomes[1]).passed, false);
      assertStringIncludes(outcomes[2], "needs-evidence");
      if (stopEarly.length > 0) assertShown(requests.at(-1), ["is not verified: finish"]);
      const { state, approvals, tasks } = await view();
      assertEquals([state, approvals[0].source, tasks[0].proof], [
        "verified",
        "prompt",
        "verified",
      ]);
      assert(!exists("elsewhere.txt"));
    });
  });
}

for (const client of Object.values(CLIENTS)) {
  Deno.test(`${client.id} skips a failing test, is refused and is told its honest ways out`, async () => {
    const test = (call: string) =>
      `const test = require("node:test");\n${call}("answers", () => { throw new Error("41"); });\n`;
    await using project = await rig(client, {
      ".graphyloop/config.json": JSON.stringify({ checks: { test: "node --test" } }),
      "test/answer.test.js": test("test"),
    });
    await succeed(project, "install", "--harness", client.id);
    const { results } = await project.converse(client, [
      client.call("task_distribute", {
        tasks: [{ id: "answer", checks: ["test"] }],
        goal: "Answer",
      }),
      // Clients differ in what they want before a file is overwritten, so the test plays the edit.
      () => {
        Deno.writeTextFileSync(join(project.root, "test/answer.test.js"), test("test.skip"));
        return client.call("verify", { taskId: "answer" });
      },
      client.call("task_record", { taskId: "answer", status: "completed" }),
    ], { args: client.id === "codex" ? TRUST : [] });
    const { passed, tests, next } = jsonIn(results[1]);
    assertEquals([passed, tests.weakened[0].name], [false, "test/answer.test.js > answers"]);
    for (const way of ["fix the code", '"approve"', '"failed"']) assertStringIncludes(next, way);
    assertStringIncludes(results[2], "weakened test");
    assertEquals((await project.json(["run", "show"])).state, "open");
  });
}

Deno.test("opencode, while it keeps running, is sent back to work after stopping early", async () => {
  const client = CLIENTS.opencode;
  await using project = await rig(client, FILES);
  await succeed(project, "install", "--harness", client.id);
  const { root: cwd, env } = project;
  const options = { args: ["serve", "--port", "0"], cwd, env, clearEnv: true } as const;
  await using server = new Deno.Command(client.id, { ...options, stdout: "piped" }).spawn();
  let printed = "";
  for await (const text of server.stdout.pipeThrough(new TextDecoderStream())) {
    if (/http:\S+\s/.test(printed += text)) break;
  }
  const sentBack = Promise.withResolvers<string>();
  const patience = setTimeout(() => sentBack.resolve("It was never prompted again"), 120_000);
  await project.converse(client, [
    client.call("task_distribute", { tasks: [TASK] }),
    { text: "All done." },
    ({ text }) => (sentBack.resolve(text), { text: "Which answer?" }),
  ], { prompt: "/grind", args: ["--attach", /http:\S+/.exec(printed)[0]] });
  assertStringIncludes(
    await sentBack.promise.finally(() => clearTimeout(patience)),
    'is not verified: finish "answer"',
  );
});
