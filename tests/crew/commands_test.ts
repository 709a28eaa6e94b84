import { assert, assertEquals, assertFalse, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { allowableCommands } from "../../src/crew/workers/prompt.ts";
import { statusOf } from "../../src/runs/engine/tasks/reviews.ts";
import { parseRoleList } from "../../src/crew/workers/roles.ts";
import { tasksIn } from "../../src/crew/starting/split.ts";
import { scratch } from "../support/scratch.ts";
import { crewProject } from "./support.ts";

const answer = (result: string) =>
  `cat <<'END'\n${JSON.stringify({ type: "result", result })}\nEND`;
const plan = (...tasks: object[]) =>
  answer(`Here:\n\`\`\`json\n${JSON.stringify({ tasks })}\n\`\`\``);

Deno.test("a goal is split by one read-only call, and a dry run stores nothing", async () => {
  await using project = await crewProject({
    question: plan({ id: "a", owns: ["a.txt"] }, { id: "b", owns: "b.txt", dependsOn: ["a"] }),
  });
  const dry = await project.crew(["2", "add", "two files", "--dry-run"], {
    env: { ANTHROPIC_API_KEY: "dummy" },
  });
  assertEquals(dry.plan.map(({ id, checks, harness }) => [id, checks, harness]), [[
    "a",
    ["test"],
    "claude",
  ], ["b", ["test"], "claude"]]);
  assertMatch(dry.warnings[0], /ANTHROPIC_API_KEY is set/);
  assertStringIncludes(await project.note("question.1.args"), "dontAsk");
  assertEquals((await project.json(["run", "list"])).runs, []);

  const crew = await project.crew(["2 files are missing"]);
  assertEquals([crew.exit, crew.view.run.goal, crew.view.files], [0, "2 files are missing", [
    "a.txt",
    "b.txt",
  ]]);
  assertFalse((await project.note("a.1.args")).includes("dangerously"));
});

Deno.test("a direct model splits the goal, if the user has one", async () => {
  const content = JSON.stringify({ tasks: [{ id: "a", owns: ["a.txt"] }] });
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => Response.json({ choices: [{ message: { content } }] }),
  );
  await using project = await crewProject({ question: "exit 1" });
  const endpoints = [{ url: `http://127.0.0.1:${server.addr.port}/v1`, smart: "planner" }];
  const config = JSON.stringify({ models: { endpoints } });
  await project.write({ [join(project.home, ".graphyloop/config.json")]: config });
  const crew = await project.crew(["add a file"]);
  assertEquals(crew.view.files, ["a.txt"]);
  assertStringIncludes(crew.stderr, "planner planned 1 task");
});

Deno.test("one worker needs no split, and only the user's config can lift its limits", async () => {
  await using project = await crewProject({}, { user: { bypassPermissions: true } });
  assertEquals((await project.crew(["1", "do a thing"])).view.files, ["task.txt"]);
  assertStringIncludes(await project.note("task.1.args"), "--dangerously-skip-permissions");
  await project.crew(["1:explore", "look around"]);
  assertFalse((await project.note("task.2.args")).includes("dangerously"));
  await project.write({ ".graphyloop/config.json": '{"crew": {"bypassPermissions": true}}' });
  assertEquals((await project.crew(["1", "do a thing"])).code, "denied");
});

Deno.test("a split that fails or cannot run starts nobody", async () => {
  await using project = await crewProject({});
  for (
    const [script, fault] of [
      ["echo 'Not logged in' >&2; exit 1", /exited with 1: Not logged in/],
      [answer("I would rather not"), /no plan: "I would rather not"/],
      [plan({ id: "a", dependsOn: ["b"] }, { id: "b", dependsOn: ["a"] }), /cycle/],
      [plan({ id: "a", agent: "root" }), /Unknown role "root"/],
      [plan({ id: "a", owns: ["../x"] }), /outside the project/],
      [
        plan({ id: "a", agent: "coder" }, { id: "b", agent: "plan" }),
        /not for chadi-explorer, chadi-explorer/,
      ],
    ]
  ) {
    await project.write({ [join(project.env.CREW, "question.sh")]: script });
    const crew = await project.crew(["2:explore", "find the bug"]);
    assertEquals(crew.exit, 1);
    assertMatch(crew.error, fault);
  }
  assertEquals((await project.json(["run", "list"])).runs, []);
});

Deno.test("wrong usage is refused before any model is called", async () => {
  await using project = await crewProject({});
  for (
    const [args, fault] of [
      [[], /give a goal/],
      [["stauts"], /did you mean "status"/],
      [["21", "do it all"], /at most 20/],
      [["0", "do it all"], /number from 1/],
      [["2:explroe", "look around"], /did you mean "explore"/],
      [["do it", "--harness", "cursor"], /Cannot use "cursor" as a worker/],
      [["do it", "--run", "x"], /with --run/],
    ]
  ) {
    const crew = await project.crew(args);
    assertEquals(crew.exit, 2);
    assertMatch(crew.error, fault);
  }
  assertMatch((await project.crew(["status"])).error, /no crew yet/);
  assertMatch(
    (await project.crew(["--run", await project.plan([{ id: "a", agent: "root" }])])).error,
    /Unknown role/,
  );
  assertFalse([...Deno.readDirSync(project.env.CREW)].some(({ name }) => name.endsWith(".prompt")));

  await using plain = await scratch({}, { git: false });
  assertMatch((await plain.json(["crew", "do it"])).error, /not a git repository/);
  await plain.git("init", "-q");
  assertMatch((await plain.json(["crew", "do it"])).error, /has no commit/);
});

Deno.test("collect summarises, and --apply merges only when that is clean", async () => {
  await using project = await crewProject({ question: answer("It added a file") });
  const run = await project.plan(["a"]);
  await project.crew(["--run", run]);
  const plain = await project.crew(["collect", "--no-ai"]);
  assertMatch(plain.summary, /Check test: passes.*## a: verified/s);
  assertFalse(plain.summary.includes("It added"));
  assertStringIncludes(
    await project.read((await project.crew(["collect"])).file),
    "It added a file",
  );
  assertMatch(
    (await project.cli(["crew", "logs", "a", "--tail", "1"])).stdout,
    /^\S+ a: Merged 1 file\n$/,
  );

  const apply = () => project.crew(["collect", "--apply", "--no-ai"]);
  await project.write({ "a.txt": "mine\n" });
  assertMatch((await apply()).error, /would be overwritten/);
  await project.commit();
  assertMatch((await apply()).error, /conflicts with your commits in "a.txt"/);
  assertEquals([await project.git("status", "--porcelain"), await project.read("a.txt")], [
    "",
    "mine\n",
  ]);

  await project.git("reset", "-q", "--hard", "HEAD^");
  await project.write({ "base.txt": "uncommitted\n" });
  assert((await apply()).fastForward);
  assertEquals([await project.read("a.txt"), await project.read("base.txt")], [
    "a\n",
    "uncommitted\n",
  ]);
  assertEquals((await project.crew(["reset"])).kept, []);
  assertEquals(await project.git("branch", "--format=%(refname:short)"), "main");
});

Deno.test("a failed crew is applied only by force, and reset gives its task another attempt", async () => {
  await using project = await crewProject(
    { b: "[ $n = 1 ] && exit 1; echo b > b.txt; say done", question: "exit 1" },
    { config: { runs: { maxRetries: 0 } } },
  );
  const run = await project.plan(["a", "b"]);
  await project.crew(["--run", run]);
  assertMatch((await project.crew(["collect", "--apply"])).error, /--force/);
  const forced = await project.crew(["collect", "--apply", "--force"]);
  assertEquals([forced.applied, forced.warning], [
    true,
    "There is no overview: claude exited with 1",
  ]);
  assertEquals((await project.crew(["--run", run])).state, "failed");
  await project.crew(["reset", "b"]);
  assertEquals((await project.crew(["--run", run])).view.state, "verified");
});

Deno.test("parseLineup() reads a number, or roles by any of their names", () => {
  assertEquals(parseRoleList("4"), { workers: 4 });
  assertEquals(parseRoleList("2:explore+1:Code-Reviewer+1:docs").roles, [
    "chadi-explorer",
    "chadi-explorer",
    "chadi-reviewer",
    "chadi-docs",
  ]);
});

Deno.test("statusOf() finds a decorated status word, and none in a sentence", () => {
  const verdicts = {
    "1. `partial`\n2. x": "partial",
    "**Status:** blocked": "blocked",
    "Blocked on the schema": "blocked",
    "FIX\n- a.ts:1": "fix",
    "Fix applied to a.ts": undefined,
    "Fixed it": undefined,
    "Partial updates now work": undefined,
  };
  for (const [text, verdict] of Object.entries(verdicts)) {
    assertEquals(statusOf(text), verdict, text);
  }
});

Deno.test("allowableCommands() keeps out what would change the meaning of a rule", () => {
  assertEquals(allowableCommands(["cd ./api && npm test", "x),Bash(*", "*", "a $(b)"]), [
    "cd ./api",
    "npm test",
  ]);
});

Deno.test("tasksIn() finds a plan among words and other code", () => {
  const tasks = [{ id: "a", description: "Use ```js fences``` and {braces}" }];
  for (
    const text of [
      JSON.stringify(tasks),
      `Of {x}:\n\`\`\`js\nf()\n\`\`\`\n${JSON.stringify({ tasks })}\nDone`,
    ]
  ) {
    assertEquals(tasksIn(text), tasks);
  }
});
