import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { hooked, SCOPE, TASK } from "../hooks/support.ts";
import { connect } from "../support/mcp.ts";

const lines = (...words: string[]) => words.map((word) => `${word}\n`).join("");
const LONG = "a b c d e f g h".split(" ");
const FILES = { "src/long": lines(...LONG), "src/mine": "1\n", "NOTES.md": "1\n" };

async function finish(agent) {
  const verified = await agent.call("verify", { taskId: "fix" });
  const recorded = await agent.call("task_record", { taskId: "fix", status: "completed" });
  return { verified, recorded };
}

async function episodeOf(project): Promise<string> {
  return JSON.stringify(await project.json(["memory", "list", "--type", "episode"]));
}

Deno.test("the user's edits are not committed, blamed or remembered, and the agent's are", async () => {
  await using project = await hooked({ files: FILES });
  const agent = project.window();
  await project.write({ "src/draft": "from before\n" });
  await agent.say("/grind");
  await agent.call("task_distribute", { tasks: [TASK], goal: "Fix it" });
  await agent.call("scope_set", SCOPE);
  await agent.write("src/fixed", "yes\n");
  await project.write({ "NOTES.md": "2\n", "src/new note": "mine\n" });
  await agent.shell("echo made > src/generated && rm src/long");
  await agent.shell("cat src/fixed", () => project.write({ "src/mine": "2\n" }));
  const { verified, recorded } = await finish(agent);
  assertEquals([verified.outsideScope, recorded.outsideScope], [undefined, undefined]);
  assertEquals((await project.json(["scope", "show"])).outsideScope, []);
  const episode = await episodeOf(project);
  assertStringIncludes(episode, "Changed src/fixed, src/generated, src/long.");
  assert(!/scope-creep|NOTES|mine|note|draft/.test(episode), episode);

  await project.write({ "NOTES.md": "3\n" });
  assertEquals(await agent.stop(), undefined);
  const { files, usersEdits } = await agent.call("run_control", { action: "commit" });
  assertEquals(files, ["src/fixed", "src/generated", "src/long"]);
  assertEquals(usersEdits, ["NOTES.md", "src/mine", "src/new note"]);
  assertEquals(
    await project.git("status", "--porcelain"),
    'M NOTES.md\n M src/mine\n?? src/draft\n?? "src/new note"',
  );
});

Deno.test("what the agent's shell changes outside the scope is its own, even if it commits it", async () => {
  await using project = await hooked({ files: FILES });
  const agent = project.window();
  await agent.call("task_distribute", { tasks: [TASK] });
  await agent.call("scope_set", SCOPE);
  await agent.shell("echo yes > src/fixed; echo 2 > NOTES.md; git commit -qm Notes NOTES.md");
  assertEquals((await finish(agent)).recorded.outsideScope, ["NOTES.md"]);
  assertStringIncludes(await episodeOf(project), "scope-creep");
});

Deno.test("a file that both edited is asked about, unless the agent's verified part comes apart", async () => {
  await using project = await hooked({ files: FILES });
  const agent = project.window();
  await agent.call("task_distribute", { tasks: [TASK] });
  await project.write({ "src/mine": "1\nthe user's\n" });
  await agent.shell("echo formatted >> src/mine");
  await agent.write("src/fixed", "yes\n");
  await agent.write("src/long", lines("A", ...LONG.slice(1, 6), "G", "h"));
  await finish(agent);
  await project.write({ "src/long": lines("A", "b", "c", "user", "e", "f", "G", "h") });

  const { error } = await agent.call("run_control", { action: "commit" });
  assertMatch(error, /:\n {2}src\/mine: also edited by the user\nTo commit them all, .* --yes/);
  assertEquals((await project.json(["run", "commit", "--files", "src/fixed"])).files, [
    "src/fixed",
  ]);
  await project.git("checkout", "src/mine");
  assertEquals((await project.json(["run", "commit"])).usersEdits, ["src/long"]);
  assertEquals(await project.git("show", "HEAD:src/long"), "A\nb\nc\nd\ne\nf\nG\nh");
  assertMatch(await project.git("diff", "-U0"), /@@[^\n]*\n-d\n\+user$/);
});

Deno.test("a file saved while the agent's tests run is nobody's fault, and is asked about", async () => {
  await using project = await hooked({ files: FILES });
  const agent = project.window();
  await agent.call("task_distribute", { tasks: [TASK] });
  await agent.call("scope_set", SCOPE);
  await agent.shell(
    "echo yes > src/fixed && make test",
    () => project.write({ "NOTES.md": "2\n", "src/mine": "2\n" }),
  );
  assertEquals((await finish(agent)).recorded.outsideScope, undefined);
  assertMatch(
    (await project.json(["run", "commit"])).error,
    /:\n {2}src\/mine: no hook saw[^\n]*\nTo/,
  );
});

Deno.test("without hooks, commit lists the files and asks, and no fault is remembered", async () => {
  await using project = await hooked({ files: FILES });
  await using mcp = await connect(project, { capabilities: { elicitation: {} } });
  const [questions, answers] = [[], ["decline", "accept"]];
  mcp.client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    questions.push(params.message);
    const fields = Object.keys(params.requestedSchema.properties).map((name) => [name, true]);
    return { action: answers.shift(), content: Object.fromEntries(fields) };
  });
  await mcp.call("task_distribute", { tasks: [TASK] });
  await mcp.call("scope_set", SCOPE);
  await project.write({ "src/fixed": "yes\n", "src/mine": "2\n", "NOTES.md": "2\n" });
  await finish(mcp);
  assert(!/scope-creep|NOTES/.test(await episodeOf(project)));

  assertMatch(
    (await project.json(["run", "commit"])).error,
    /src\/fixed: .*\n.*src\/mine: .*\n.*--files/,
  );
  assertEquals((await mcp.call("run_control", { action: "commit" })).ok, false);
  assertEquals(await project.git("log", "--format=%s"), "Start");
  const { files } = await mcp.call("run_control", { action: "commit" });
  assertEquals(files, ["src/fixed", "src/mine"]);
  assertMatch(questions[1], /src\/fixed.*\n.*src\/mine/);
});

Deno.test("run resume says which files are half edited, how much, and how the last check went", async () => {
  await using project = await hooked({ files: FILES });
  const agent = project.window();
  await agent.call("task_distribute", { tasks: [TASK] });
  assertEquals((await project.json(["run", "resume"])).halfDone, undefined);
  await agent.write("src/long", lines("A", "A", ...LONG.slice(1)));
  await agent.call("verify", { taskId: "fix" });
  await agent.write("src/more", lines("1", "2", "3"));
  await Deno.remove(join(project.root, "src/mine"));
  assertMatch(
    (await project.cli(["run", "resume"])).stdout,
    /\nHalf done: 2 files, \+5 -1\n {2}src\/long \+2 -1, task fix\n {2}src\/more \+3 -0, task fix\nLast check: "test" failed 0 minutes ago/,
  );
});

Deno.test("a reviewer's diff leaves out the user's files", async () => {
  await using project = await hooked({ files: FILES });
  const agent = project.window();
  await agent.call("task_distribute", { tasks: [{ id: "review", agent: "chadi-reviewer" }] });
  await agent.write("src/fixed", "by the agent\n");
  await project.write({ "src/mine": "by the user\n" });
  const { brief } = await agent.call("task_record", { taskId: "review", status: "running" });
  assert(brief.includes("+by the agent") && !brief.includes("by the user"), brief);
});

Deno.test("what another server's tool writes is the agent's", async () => {
  await using project = await hooked({ files: FILES });
  const agent = project.window();
  await agent.call("task_distribute", { tasks: [TASK] });
  const call = { tool_name: "mcp__files__write_file", tool_input: { path: "src/fixed" } };
  await agent.send("pre-shell", call);
  await project.write({ "src/fixed": "yes\n" });
  await agent.send("post-shell", call);
  await finish(agent);
  assertEquals((await project.json(["run", "commit"])).files, ["src/fixed"]);
});

Deno.test("what the agent wrote is committed though no task owns it, and asked about outside a scope", async () => {
  for (const scope of [undefined, SCOPE]) {
    await using project = await hooked({ files: FILES });
    const agent = project.window();
    await agent.call("task_distribute", { tasks: [TASK] });
    if (scope) await agent.call("scope_set", scope);
    await agent.write("src/fixed", "yes\n");
    await agent.shell("mkdir lib && echo 1 > lib/unplanned.js");
    await finish(agent);
    const { files, error } = await agent.call("run_control", { action: "commit" });
    if (scope) assertStringIncludes(error, "lib/unplanned.js: outside the scope");
    else assertEquals(files, ["lib/unplanned.js", "src/fixed"]);
  }
});

Deno.test("without hooks, a new file that the commit needs is asked about, and any other is named", async () => {
  await using project = await hooked({ files: FILES });
  await project.server.call("task_distribute", { tasks: [TASK] });
  await project.write({
    "src/fixed": 'import "../lib/rates.js"\n',
    "lib/rates.js": 'import "./table.json"\n',
    "lib/table.json": "{}",
    "lib/other.js": "",
  });
  await finish(project.server);
  await project.write({ "src/afterwards.js": "" });
  const { files, leftOut } = await project.json(["run", "commit", "--yes"]);
  assertEquals(files, ["lib/rates.js", "lib/table.json", "src/fixed"]);
  assertEquals(leftOut, ["lib/other.js", "src/afterwards.js"]);
  const more = await project.json(["run", "commit", "--files", "src/afterwards.js"]);
  assertEquals(more.files, ["src/afterwards.js"]);
});
