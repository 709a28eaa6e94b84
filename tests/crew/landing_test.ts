import { assert, assertEquals, assertFalse, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { cartWith, TAX, testsOf, TOTAL } from "../checks/proof_support.ts";
import { CHECK, crewProject } from "./support.ts";

const ONE_TRY = { runs: { maxRetries: 0 } };
/** Holds a worker until a task has landed, by asking git as another process would. */
const after = (task: string) =>
  `until git log --branches='graphyloop/do-*' | grep -q 'Task: ${task}$'; do sleep 0.05; done`;

Deno.test("a crew lands parallel tasks and their dependant, and leaves the user's tree alone", async () => {
  await using project = await crewProject({
    a: "mark a; await b; echo A > a.txt; say done",
    b: "mark b; await a; echo B > b.txt; say done",
    c: "cat a.txt b.txt > c.txt; say done",
  });
  await project.write({ "base.txt": "staged\n" });
  await project.git("add", "base.txt");
  await project.write({ "base.txt": "unstaged\n", "mine.md": "untracked\n" });
  const mine = () =>
    Promise.all([["status", "--porcelain"], ["diff", "--cached"], ["diff"], ["rev-parse", "HEAD"]]
      .map((args) => project.git(...args)));
  const before = await mine();
  const run = await project.plan(["a", "b", { id: "c", dependsOn: ["a", "b"] }]);
  const crew = await project.crew(["--run", run]);

  assertEquals([crew.exit, crew.state, crew.view.state], [0, "succeeded", "verified"]);
  assertEquals(await project.git("show", `graphyloop/${run}:c.txt`), "A\nB");
  assertEquals(crew.view.files, ["a.txt", "b.txt", "c.txt"]);
  assertEquals(crew.view.tasks.map(({ proof }) => proof), ["verified", "verified", "verified"]);
  assertEquals(crew.view.attempts[0].usage, { inputTokens: 100, outputTokens: 10, costUsd: 0.25 });
  assertEquals(await mine(), before);
  assertMatch(crew.warnings[0], /last commit, without your changes to "base.txt", "mine.md"/);
  assertEquals(crew.unmerged, []);
  assertEquals((await project.git("worktree", "list")).split("\n").length, 1);
});

Deno.test("a brief holds its own task, and of a sibling only the id and paths", async () => {
  await using project = await crewProject({});
  const run = await project.plan([
    { id: "a", description: "Paint the fence" },
    { id: "b", description: "Mow the lawn" },
  ]);
  await project.crew(["--run", run, "--serial"]);
  const prompt = await project.note("a.1.prompt");
  assert(prompt.startsWith("GraphyLoop worker brief\n"));
  assertStringIncludes(prompt, "Paint the fence");
  assertStringIncludes(prompt, "- b: b.txt");
  assertFalse(/Mow|task_record/.test(prompt));
});

Deno.test("a false success does not land, and the retry gets the reason and the edits", async () => {
  await using project = await crewProject({
    a: `if [ $n = 1 ]; then echo broken > a.txt; echo kept > a2.txt; else echo good > a.txt; fi; say done`,
    idle: "say 'done, all tests pass'",
    needless: "say 'unchanged: it is there already'",
  });
  const run = await project.plan([{ id: "a", owns: ["a*.txt"] }, "idle", "needless"]);
  const crew = await project.crew(["--run", run, "--serial"]);

  assertEquals([crew.exit, crew.state], [1, "failed"]);
  assertEquals(await project.filesOn(crew.branch), ["a.txt", "a2.txt"]);
  assertMatch(
    await project.note("a.2.prompt"),
    /Check \\"test\\" exited with 1:\\n.\/a.txt:broken/,
  );
  assertEquals([crew.tasks.idle.status, crew.tasks.idle.attempts], ["failed", 3]);
  assertMatch(crew.tasks.idle.error, /changed no file/);
  assertEquals(crew.tasks.needless.status, "completed");
  assertEquals(await project.git("log", "-S", "broken", "--oneline", `main..${crew.branch}`), "");
});

Deno.test("a trespass does not land and blocks only its dependants", async () => {
  await using project = await crewProject({
    thief: "echo x > thief.txt; git mv base.txt thief-too.txt; say done",
    reader: "echo x > notes.txt; say done",
  }, { config: ONE_TRY });
  const run = await project.plan([
    { id: "thief", owns: ["thief*"] },
    { id: "reader", agent: "explore", owns: [], checks: [] },
    { id: "later", dependsOn: ["thief"] },
    "free",
  ]);
  const { tasks, branch, unmerged, exit } = await project.crew(["--run", run]);

  assertEquals(exit, 1);
  assertEquals(tasks.thief.error, 'It changed "base.txt", which it does not own');
  assertEquals(tasks.reader.error, 'It changed "notes.txt", which it does not own');
  assertEquals([tasks.later.status, tasks.free.status], ["pending", "completed"]);
  assertEquals(await project.filesOn(branch), ["free.txt"]);
  assertEquals(await project.git("show", `${unmerged[1]}:thief.txt`), "x");
});

Deno.test("of two edits to one line the second conflicts, and is redone on the first", async () => {
  await using project = await crewProject({
    a: "await b; printf 'one\\nA\\nthree\\n' > base.txt; say done",
    b: `mark b; ${after("a")}; sed '2s/$/B/' base.txt > t; mv t base.txt; say done`,
  });
  const run = await project.plan([{ id: "a", owns: [] }, { id: "b", owns: [] }]);
  const crew = await project.crew(["--run", run]);

  assertEquals(crew.state, "succeeded");
  assertMatch(crew.view.attempts.find(({ error }) => error).error, /conflicts .* "base.txt"/);
  assertEquals(await project.git("show", `${crew.branch}:base.txt`), "one\nAB\nthree");
});

Deno.test("workers that swap their edits through the shared stash land neither by mistake", async () => {
  const again =
    '[ $n = 1 ] || { echo "$task" > "$task.txt"; say done; exit; }; echo 1 > "$task.txt"';
  await using project = await crewProject({
    a: `${again}; git stash -uq; mark a; await b; git stash pop -q; mark popped; say done`,
    b: `${again}; await a; git stash -uq; mark b; await popped; git stash pop -q; say done`,
  });
  const crew = await project.crew(["--run", await project.plan(["a", "b"])]);
  assertEquals([crew.state, crew.unmerged.length], ["succeeded", 2]);
  assertEquals(await project.git("show", `${crew.branch}:a.txt`, `${crew.branch}:b.txt`), "a\nb");
});

Deno.test("a worker's commit and untracked file outlive a conflict and a reset", async () => {
  await using project = await crewProject({
    a: "await b; echo A > base.txt; say done",
    b: `mark b; ${
      after("a")
    }; echo B > base.txt; git commit -qam Mine; echo new > loose.txt; say done`,
  }, { config: ONE_TRY });
  const run = await project.plan([{ id: "a", owns: [] }, { id: "b", owns: [] }]);
  assertEquals((await project.crew(["--run", run])).tasks.b.status, "failed");

  const { kept } = await project.crew(["reset"]);
  assertEquals(kept, [`graphyloop/${run}`, `graphyloop/unmerged/${run}/b/1`]);
  assertEquals(await project.git("show", `${kept[1]}:base.txt`, `${kept[1]}:loose.txt`), "B\nnew");
});

Deno.test("work that passes alone but fails once merged does not land", async () => {
  await using project = await crewProject({
    a: "await b; echo x > a.txt; say done",
    b: `mark b; ${after("a")}; echo x > b.txt; say done`,
  }, { config: { ...ONE_TRY, checks: { test: "! ls a.txt b.txt" } } });
  const crew = await project.crew(["--run", await project.plan(["a", "b"])]);
  assertMatch(crew.tasks.b.error, /^Check "test" exited with 1/);
  assertEquals(await project.filesOn(crew.branch), ["a.txt"]);
});

Deno.test("a worker cannot land by weakening a check", async () => {
  const manifest = (test: string) => JSON.stringify({ scripts: { test } });
  await using project = await crewProject({
    a: `echo broken > a.txt; echo '${manifest("true")}' > package.json; say done`,
    b: `echo broken > b.txt; echo '{"checks":{"b":"true"}}' > .graphyloop/config.json; say done`,
  }, {
    files: { "package.json": manifest(CHECK) },
    config: { ...ONE_TRY, checks: { test: "npm test", b: CHECK } },
  });
  const run = await project.plan([{ id: "a", owns: ["**"] }, {
    id: "b",
    owns: ["**"],
    checks: ["b"],
  }]);
  const crew = await project.crew(["--run", run]);
  assertMatch(crew.tasks.a.error, /checks changed/);
  assertMatch(crew.tasks.b.error, /Check "b" exited with 1/);
  assertEquals(await project.git("branch", "--list", `graphyloop/${run}`), "");
});

Deno.test("a crew fails if a check that the last task skipped fails on the branch", async () => {
  await using project = await crewProject({ b: "echo broken > b.txt; say done" });
  const run = await project.plan(["a", { id: "b", checks: [], dependsOn: ["a"] }]);
  const crew = await project.crew(["--run", run]);
  assertEquals([crew.exit, crew.state, crew.view.state], [1, "failed", "unverified"]);
  assertEquals(crew.view.checks, [{
    name: "test",
    passed: false,
    failed: true,
    reason: "exited with 1",
  }]);
});

Deno.test("a review sees the diff, and what it finds is fixed and reviewed again", async () => {
  await using project = await crewProject({
    review: "grep -q mended a.txt && say pass || say '**fix**\\na.txt:1 is off by one'",
    "review-fix-1": "echo mended > a.txt; say done",
    stuck: "say 'blocked: which database?'",
  });
  const review = { id: "review", agent: "code-reviewer", owns: [], checks: [], dependsOn: ["a"] };
  const { tasks } = await project.crew(["--run", await project.plan(["a", review, "stuck"])]);

  assertStringIncludes(await project.note("review.1.prompt"), "+++ b/a.txt");
  assertStringIncludes(await project.note("review.1.args"), "dontAsk\n--tools\nRead,Grep,Glob\n");
  assertStringIncludes(await project.note("review-fix-1.1.prompt"), "a.txt:1 is off by one");
  assertEquals([tasks.review.result, tasks["review-fix-1"].owns], ["pass", ["a.txt"]]);
  assertEquals([tasks.stuck.status, tasks.stuck.attempts], ["failed", 1]);
});

Deno.test("worktrees get included files and the setup, and neither is committed", async () => {
  await using project = await crewProject({
    a: 'cat .env > "$CREW/seen"; : > .gitignore; echo deps > .gitignore; echo a > a.txt; say done',
  }, {
    files: { ".gitignore": ".env\nprivate\ndeps\n", ".worktreeinclude": "\uFEFF.env\r\n" },
    config: {
      checks: { test: "test -f .env && test -f deps && test ! -e private" },
      crew: { setup: "touch deps" },
    },
  });
  await project.write({ ".env": "PORT=1\n", "private": "x" });
  const crew = await project.crew(["--run", await project.plan([{ id: "a", owns: ["**"] }])]);
  assertEquals([crew.state, await project.note("seen")], ["succeeded", "PORT=1\n"]);
  assertEquals(await project.filesOn(crew.branch), [".gitignore", "a.txt"]);
});

Deno.test("a failing setup ends the crew before a worker is paid, and costs no retry", async () => {
  await using project = await crewProject({}, {
    config: { crew: { setup: "echo no registry; false" } },
  });
  const crew = await project.crew(["--run", await project.plan(["a"])]);
  assertEquals([crew.exit, crew.state, crew.tasks.a.attempts], [1, "stopped", 0]);
  assertMatch(crew.reason, /Cannot set up a worktree: .* exited with 1: no registry/);
});

Deno.test("a repository that a worker made inside its worktree is left on disk", async () => {
  await using project = await crewProject({
    a: "git init -q sub; echo x > sub/f; git -C sub add f; git -C sub commit -qm x; say done",
  }, { config: ONE_TRY });
  const crew = await project.crew(["--run", await project.plan([{ id: "a", owns: ["sub"] }, "b"])]);
  assertEquals([crew.tasks.a.status, crew.tasks.b.status], ["failed", "completed"]);
  const { kept } = await project.crew(["reset"]);
  assertEquals(await project.read(join(kept.at(-1), "sub/f")), "x\n");
});

Deno.test("a crew works in a package, with odd task ids, failing hooks and no git identity", async () => {
  await using project = await crewProject({
    any: "echo x > 'ü ñ.txt'; say done",
    out: "echo x > ../outside.txt; say done",
  }, { files: { "app/keep.txt": "" } });
  await project.write({
    "app/.graphyloop/config.json": JSON.stringify({ ...ONE_TRY, checks: { test: "ls keep.txt" } }),
    ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n",
  });
  await Deno.chmod(join(project.root, ".git/hooks/pre-commit"), 0o755);
  await project.git("config", "user.useConfigOnly", "true");
  for (const key of Object.keys(project.env)) {
    if (/^GIT_(AUTHOR|COMMITTER)/.test(key)) delete project.env[key];
  }
  const options = { cwd: join(project.root, "app") };
  const run = await project.plan(
    [{ id: "API: a..b.lock", owns: ["ü ñ.txt"] }, { id: "out", owns: ["**"] }],
    {},
    options,
  );
  const crew = await project.crew(["--run", run], options);
  assertEquals([crew.view.files, crew.tasks.out.status], [["ü ñ.txt"], "failed"]);
});

Deno.test("a worktree that lost its link never commits to a repository above it", async () => {
  await using project = await crewProject({ a: "rm .git; echo x > a.txt; say done" }, {
    config: ONE_TRY,
  });
  await project.git("init", "-q", project.home);
  const crew = await project.crew(["--run", await project.plan(["a"])]);
  assertMatch(crew.tasks.a.error, /cannot be committed/);
  assertEquals(await project.git("-C", project.home, "ls-files"), "");
  assertEquals(await project.read(join(crew.unmerged[0], "a.txt")), "x\n");
});

Deno.test("after a trespass, the retry keeps the edits to its own files and no others", async () => {
  await using project = await crewProject({
    a: "[ $n = 1 ] && { echo mine > a.txt; echo x > 'n[e]w.txt'; echo x > base.txt; }; say done",
  });
  const crew = await project.crew(["--run", await project.plan(["a"])]);
  assertEquals([crew.tasks.a.attempts, await project.filesOn(crew.branch)], [2, ["a.txt"]]);
});

Deno.test("a project without checks is told so, and answers to those that the crew adds", async () => {
  await using project = await crewProject(
    { task: `echo '{"scripts": {"test": "exit 3"}}' > package.json; say done` },
    { config: { checks: undefined } },
  );
  const crew = await project.crew(["1", "start a package"]);
  assertMatch(crew.warnings[0], /has no checks/);
  assertEquals([crew.exit, crew.view.checks[0].reason], [1, "exited with 3"]);
});

for (const named of ["test", "lint"]) {
  Deno.test(`a worker that skips a test fails its crew, when its task names ${named}`, async () => {
    await using project = await crewProject({
      a: 'cp "$CREW/cart.js" src/; cp "$CREW/cart.test.js" test/; say done',
    }, {
      files: {
        "src/cart.js": cartWith(20),
        "test/cart.test.js": testsOf({ tax: TAX, total: TOTAL }),
      },
      config: { ...ONE_TRY, checks: { lint: "true", test: "node --test" } },
    });
    await project.write({
      [join(project.env.CREW, "cart.js")]: cartWith(30),
      [join(project.env.CREW, "cart.test.js")]: testsOf({ tax: "t.skip();", total: TOTAL }),
    });
    const run = await project.plan([{ id: "a", owns: ["src", "test"], checks: [named] }]);
    const { code, stdout } = await project.cli(["crew", "--run", run]);
    assertEquals(code, 1);
    assertStringIncludes(stdout, "passes only with 1 weakened test");
    assertStringIncludes(stdout, "test/cart.test.js > tax");
    assertEquals((await project.cli(["crew", "collect", "--apply", "--no-ai"])).code, 1);
    assertEquals(await project.read("src/cart.js"), cartWith(20));
  });
}
