import { assert, assertEquals, assertFalse, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { allowableCommands } from "../../src/crew/workers/prompt.ts";
import { CHECK, crewProject, eventually } from "./support.ts";

const ONE_TRY = { runs: { maxRetries: 0 } };
const FILL = "git -c protocol.file.allow=always submodule update --init -q";

async function withSubmodule(script: string, crew = {}) {
  const project = await crewProject({ a: `${script}; echo A > a.txt; say done` }, {
    config: { ...ONE_TRY, crew },
  });
  const library = join(project.dir, "library");
  await project.git("clone", "-q", ".", library);
  await project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "lib");
  await project.commit();
  const run = await project.plan([{ id: "a", owns: ["a.txt", "lib"] }]);
  return { ...project, outcome: await project.crew(["--run", run]) };
}

for (
  const [what, script, crew] of [
    ["a file in an empty submodule", "echo work > lib/new.md", {}],
    ["an edit in a filled submodule", "echo work > lib/new.md", { setup: FILL }],
    [
      "a commit in a submodule",
      "(cd lib; echo work > new.md; git add .; git commit -qm Work)",
      { setup: FILL },
    ],
  ]
) {
  Deno.test(`${what} fails its task and stays on disk`, async () => {
    await using project = await withSubmodule(script, crew);
    const { state, tasks, unmerged } = project.outcome;
    assertEquals(state, "failed");
    assertStringIncludes(tasks.a.error, 'inside submodule "lib"');
    assertEquals(await project.read(join(unmerged[0], "lib/new.md")), "work\n");
  });
}

Deno.test("a filled submodule that nobody edits is no obstacle, and the setup is announced", async () => {
  await using project = await withSubmodule("true", { setup: FILL });
  const { state, unmerged, warnings } = project.outcome;
  assertEquals([state, unmerged], ["succeeded", []]);
  assert(warnings.some((warning) => warning.endsWith(FILL)));
});

Deno.test("--apply does not carry the commits of one branch into another", async () => {
  await using project = await crewProject({});
  await project.git("switch", "-qc", "experiment");
  await project.write({ "private.md": "not for main\n" });
  await project.commit();
  await project.crew(["--run", await project.plan(["a"])]);
  await project.git("switch", "-q", "main");
  const { error } = await project.json(["crew", "collect", "--apply", "--no-ai"]);
  assertEquals(await project.git("rev-list", "--count", "main"), "1");
  await project.git("cherry-pick", /git cherry-pick (\S+)"/.exec(error)[1]);
  assertEquals(await project.git("ls-files", "a.txt", "private.md"), "a.txt");
});

Deno.test("a merge that cannot be signed leaves the user's tree as it was", async () => {
  await using project = await crewProject({});
  await project.git("config", "gpg.program", "false");
  await project.git("config", "commit.gpgSign", "true");
  assertEquals((await project.crew(["--run", await project.plan(["a"])])).state, "succeeded");
  await project.git("commit", "-q", "--no-gpg-sign", "--allow-empty", "-m", "Mine");
  await project.write({ "base.txt": "unstaged\n" });
  assertMatch((await project.json(["crew", "collect", "--apply", "--no-ai"])).error, /sign/);
  assertEquals(await project.git("status", "--porcelain"), "M base.txt");
});

Deno.test("reset keeps a branch that only a detached HEAD has merged", async () => {
  await using project = await crewProject({});
  await project.git("switch", "-q", "--detach");
  const { branch } = await project.crew(["--run", await project.plan(["a"])]);
  assert((await project.json(["crew", "collect", "--apply", "--no-ai"])).applied);
  assertEquals((await project.json(["crew", "reset"])).kept, [branch]);
  assertEquals(await project.filesOn(branch), ["a.txt"]);
});

Deno.test("a crew stopped before a check ran has not failed, and once cancelled offers no resume", async () => {
  await using project = await crewProject({ b: "hang" }, {
    config: { checks: { test: CHECK, late: "true" } },
  });
  const run = await project.plan(["a", { id: "b", dependsOn: ["a"], checks: ["late"] }]);
  const supervisor = project.spawn(["--run", run]);
  await eventually(() => project.note("b.pids"));
  await project.cli(["crew", "stop"]);
  await supervisor.status;
  assertEquals((await project.json(["crew", "status"])).state, "stopped");
  await project.cli(["run", "cancel", run]);
  const { stdout } = await project.cli(["crew", "status"]);
  assertStringIncludes(stdout, "Its run was cancelled");
  assertFalse(stdout.includes("Carry on"));
});

Deno.test("a check's pipes and quoted text allow a worker no further program", () => {
  const checks = ["cat list | sh", "make lint && grep -E 'a;rm;b' log", 'echo "a|node|b"'];
  assertEquals(allowableCommands(checks), ["cat list", "make lint"]);
});

Deno.test("a crew runs no detected check in a project whose config names none", async () => {
  await using project = await crewProject({}, {
    config: { checks: {} },
    files: { "package.json": '{ "scripts": { "test": "exit 1" } }' },
  });
  const { state, view } = await project.crew([
    "--run",
    await project.plan([{ id: "a", checks: [] }]),
  ]);
  assertEquals([state, view.checks], ["succeeded", []]);
});

Deno.test("pruning a run removes its crew's files and keeps its branch", async () => {
  await using project = await crewProject({});
  const { run, branch } = await project.crew(["--run", await project.plan(["a"])]);
  assertEquals((await project.json(["run", "prune", run])).pruned, [run]);
  const left = [...Deno.readDirSync(join(project.root, ".git/graphyloop/crews"))];
  assertFalse(left.some(({ name }) => name === run));
  assertEquals(await project.filesOn(branch), ["a.txt"]);
});
