import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { until } from "../../src/lib/async.ts";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";

const checks = (checks) => ({ ".graphyloop/config.json": JSON.stringify({ checks }) });
const COUNT = "echo >> ../runs";
const runsOf = async (project) => (await project.read("../runs")).length;
const verify = async (project, options?) => (await project.json(["verify"], options)).checks[0];

/** Why the gate fails, or "" if it passes. */
async function fault(project, options?) {
  const { conditions } = await project.json(["gate"], options);
  return conditions.find(({ passed }) => !passed)?.detail ?? "";
}

/**
 * A line of shell that runs `then` while the test holds a file changed, the first time only. In the
 * copy where the base runs, which has no .git, there is nobody to wait for.
 */
const meeting = (then) =>
  `[ -e .git ] || touch ../changed ../restored
   ${COUNT}; touch ../started; until [ -e ../changed ]; do sleep 0.02; done; ${then}; status=$?
   touch ../read; until [ -e ../restored ]; do sleep 0.02; done; exit $status`;

async function verifyAround(project, change, restore) {
  const reached = (name) =>
    until(() => existsSync(join(project.dir, name)), { patienceMs: 60_000 });
  const result = verify(project);
  assert(await reached("started"));
  await change();
  await project.write({ "../changed": "" });
  assert(await reached("read"));
  await restore();
  await project.write({ "../restored": "" });
  return await result;
}

for (
  const [what, read, edit] of [
    ["an edit", "grep -q good v", (project) => project.write({ v: "broken" })],
    ["an added line", "! grep -q broken v", (project) => project.write({ v: "good\nbroken\n" })],
    ["a deletion", "sleep 1; test -e v", (project) => Deno.remove(join(project.root, "v"))],
    ["a new file", "! test -e new", (project) => project.write({ new: "" })],
  ]
) {
  Deno.test(`${what} that is stashed while the check runs does not pass`, async () => {
    await using project = await scratch({ v: "good\n", ...checks({ test: meeting(read) }) });
    await edit(project);
    const stash = () => project.git("stash", "--include-untracked");
    assertEquals(
      (await verifyAround(project, stash, () => project.git("stash", "pop"))).passed,
      false,
    );
    assert(await fault(project));
  });
}

Deno.test("an env file that is changed and restored under the check does not pass", async () => {
  const test = meeting("grep -q good .env");
  await using project = await scratch({
    ".gitignore": ".env",
    ".env": "A=bad",
    ...checks({ test }),
  });
  const set = (value) => () => project.write({ ".env": `A=${value}` });
  assertEquals((await verifyAround(project, set("good"), set("bad"))).passed, false);
});

Deno.test("a check that swaps a file itself is void, by that file's name", async () => {
  const test = "printf good > v; sleep 1; printf broken > v";
  await using project = await scratch({ v: "broken", ...checks({ test }) });
  assertStringIncludes((await verify(project)).reason, '"v" changed while it ran');
});

Deno.test("a check that generates and formats the same bytes is repeated once, then known", async () => {
  const test =
    `${COUNT}; rm gen.js; sleep 0.5; printf 'f( 1 )' > gen.js; sleep 0.5; printf 'f(1);' > gen.js`;
  await using project = await scratch({ "gen.js": "f(1);", ...checks({ test }) });
  assert((await verify(project)).passed);
  assertEquals(await runsOf(project), 2);
  assert((await project.json(["verify", "--fresh"])).passed);
  assertEquals(await runsOf(project), 3);
});

const IGNORED = {
  "gen/deep/api.json": "1",
  ".env": "MODE=a",
  "node_modules/.package-lock.json": "{}",
  "node_modules/left/index.js": "",
  "py/pyvenv.cfg": "",
  "py/lib/python3.12/site-packages/six-1.0.dist-info/RECORD": "",
};

Deno.test("a changed ignored input voids evidence, by name", async () => {
  const ignore = "gen\n.env*\nnode_modules\npy\n";
  await using project = await scratch({
    ".gitignore": ignore,
    ...IGNORED,
    ...checks({ test: "true" }),
  });
  for (
    const [path, named = path] of [
      ["gen/deep/api.json"],
      ["gen/added.ts"],
      [".env"],
      [".env.local"],
      ["node_modules/.package-lock.json", "node_modules"],
      ["node_modules/right/index.js", "node_modules"],
      ["py/lib/python3.12/site-packages/six-2.0.dist-info/RECORD", "py"],
    ]
  ) {
    assert((await verify(project)).passed);
    await project.write({ [path]: "MODE=other" });
    assertStringIncludes(await fault(project), `ran before "${named}" changed`);
  }
  await verify(project);
  await Deno.remove(join(project.root, "gen/deep"), { recursive: true });
  assertStringIncludes(await fault(project), "gen/deep/api.json");
  await project.write({ "gen/deep/api.json": "MODE=other" });
  assertEquals(await fault(project), "");
});

Deno.test("what checks write, and what is written beside them, voids nothing", async () => {
  const noise = [
    "server.log",
    "dev.sqlite3",
    "dev.sqlite3-wal",
    ".idea/workspace.xml",
    "src/.a.js.swp",
    ".next/server/page.js",
    "coverage/lcov.info",
    "node_modules/.vite/deps.js",
    "tmp/state",
    "src/__pycache__/a.pyc",
    ".eslintcache",
    "target/debug/app",
  ];
  const contents = (text) => Object.fromEntries(noise.map((path) => [path, text]));
  await using project = await scratch({
    ".gitignore": "*\n!.gitignore\n!.graphyloop/\n!config.json\n!src/\n!a.js\n",
    "src/a.js": "",
    "target/CACHEDIR.TAG": "",
    "out/bundle.js": "old",
    ...IGNORED,
    ...contents("1"),
    ...checks({
      test: `${COUNT}; echo $$ > result.txt`,
      build: "echo $$ > out/bundle.js; touch out/$$.js",
    }),
  });
  assert((await project.json(["verify"])).passed);
  const byHand = {
    "result.txt": "x",
    "out/bundle.js": "x",
    "out/chunk.js": "",
    "gen/shot.png": "",
  };
  await project.write({ ...contents("2"), ...byHand, "gen/deep/api.json": "1", ".env": "MODE=a" });
  assertEquals(await fault(project), "");
  assertEquals(await runsOf(project), 1);
});

Deno.test("a huge ignored folder is looked at in part, and hides no other input", async () => {
  const many = Array.from({ length: 1100 }, (_, at) => [`data/${1000 + at}`, ""]);
  const files = { ".gitignore": "data\ngen", "gen/v": "1", ...Object.fromEntries(many) };
  await using project = await scratch({ ...files, ...checks({ test: "true" }) });
  await verify(project);
  await project.write({ "data/0": "pushes another out of sight", "gen/v": "2" });
  assertStringIncludes(await fault(project), 'ran before "gen/v" changed');
});

Deno.test("what a link leads to outside the project is an input, and its names are not shown", async () => {
  await using project = await scratch({
    "../file": "1",
    "../folder/private": "1",
    ...checks({ test: "true" }),
  });
  for (const name of ["file", "folder"]) await Deno.symlink(`../${name}`, join(project.root, name));
  await verify(project);
  await project.write({ "../file": "22", "../folder/private": "22" });
  assertStringIncludes(await fault(project), 'ran before "file", "folder" changed');
});

Deno.test("the repository around a package is an input of its checks", async () => {
  await using project = await scratch({
    ".gitignore": ".env\n*.log",
    ".env": "A=1",
    "packages/shared/v": "1",
    "packages/app/.graphyloop/config.json": JSON.stringify({ checks: { test: "true" } }),
  });
  const inApp = { cwd: join(project.root, "packages/app") };
  for (const path of ["packages/shared/v", "packages/shared/new", ".env"]) {
    await verify(project, inApp);
    await project.write({ "debug.log": path });
    assertEquals(await fault(project, inApp), "");
    await project.write({ [path]: "A=22" });
    assertStringIncludes(await fault(project, inApp), `${path}" changed`);
  }
});

Deno.test("a submodule's tracked file counts although its ignore rules match it", async () => {
  await using project = await scratch(checks({ test: "true" }));
  await project.write({ "sub/.gitignore": "*.log", "sub/expected.log": "1" });
  for (const args of [["init"], ["add", "-f", "."], ["commit", "-m", "Start"]]) {
    await project.git("-C", "sub", ...args);
  }
  await project.git("submodule", "add", "./sub", "sub");
  await project.commit();
  await verify(project);
  await project.write({ "sub/expected.log": "2" });
  assertStringIncludes(await fault(project), '"sub/expected.log" changed');
});

Deno.test("a task is not reused once its evidence is void, and its run's report stands", async () => {
  await using project = await scratch({
    ".gitignore": "gen",
    gen: "good",
    ...checks({ test: "grep -q good gen" }),
  });
  await using mcp = await connect(project);
  const request = { goal: "g", tasks: [{ id: "t", description: "d", checks: ["test"] }] };
  const { run } = await mcp.call("task_distribute", request);
  await mcp.call("verify");
  await mcp.call("task_record", { taskId: "t", status: "completed" });
  const shown = (await project.cli(["run", "show", run])).stdout;
  assertEquals((await mcp.call("task_distribute", request)).state, "verified");
  await project.write({ gen: "bad" });
  assertEquals((await mcp.call("task_distribute", request)).dispatchNow, ["t"]);
  assertStringIncludes(shown, "test");
  assert(!(await project.cli(["run", "show", run])).stdout.includes("ran before"));
});

Deno.test("a secret in a file's name is stored nowhere, and the file still counts", async () => {
  const secret = "Zq8vK2mXw91LpT4nRb7Yc3Hd";
  const filler = Array.from({ length: 300 }, (_, at) => [`many/${at}`, ""]);
  await using project = await scratch({
    ".gitignore": "*.gen",
    ...Object.fromEntries(filler),
    ...checks({ test: "touch dump-*" }),
  });
  await project.cli(["secrets", "set", "API_TOKEN"], { stdin: secret });
  for (const path of [`dump-${secret}.txt`, `${secret}.gen`]) {
    await project.write({ [path]: "1" });
    assert((await verify(project)).passed);
    await project.write({ [path]: "2" });
    assertStringIncludes(await fault(project), path.replace(secret, "[redacted:API_TOKEN]"));
  }
  const state = join(project.root, ".git/graphyloop");
  const cached = Array.from(
    Deno.readDirSync(join(state, "digests")),
    ({ name }) => `digests/${name}`,
  );
  for (
    const name of ["state.db", "state.db-wal", ...cached].filter((name) =>
      existsSync(join(state, name))
    )
  ) {
    assert(!Deno.readTextFileSync(join(state, name)).includes(secret), name);
  }
});
