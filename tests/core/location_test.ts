import { assertEquals, assertStringIncludes } from "@std/assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { pathToFileURL } from "node:url";

Deno.test("a server started in home refuses, changes nothing, and takes a project argument", async () => {
  await using project = await scratch({ "src/a.txt": "" });
  await project.write({ "../home/.claude/plugins/x/file": "" });
  await using mcp = await connect(project, { cwd: project.home });
  const store = (more = {}) => mcp.call("memory_store", { content: "kept", ...more });
  assertStringIncludes((await store()).error, "it is the home folder");
  assertStringIncludes((await store({ project: project.dir })).error, "holds the home folder");
  assertStringIncludes((await store({ project: ".claude/plugins/x" })).error, "settings folder");
  assertStringIncludes(
    (await store({ project: join(project.root, "nowhere") })).error,
    "no such folder",
  );
  assertEquals((await store({ project: join(project.root, "src") })).code, "denied");
  assertEquals(existsSync(join(project.home, ".graphyloop")), false);
  assertEquals((await store({ project: project.root })).ok, true);
  assertEquals((await project.json(["status"], { cwd: join(project.root, "src") })).memories, 1);
});

Deno.test("the client's roots are the last resort", async () => {
  await using project = await scratch();
  await using mcp = await connect(project, { cwd: project.home, capabilities: { roots: {} } });
  mcp.client.setRequestHandler(
    ListRootsRequestSchema,
    () => ({ roots: [{ uri: pathToFileURL(project.root).href }] }),
  );
  assertStringIncludes((await mcp.call("swarm_state")).stateFile, project.root);
});

Deno.test("worktrees share state, also of a bare repository, and namesakes do not", async () => {
  await using project = await scratch();
  await using namesake = await scratch();
  const memories = async (cwd: string) => (await project.json(["status"], { cwd })).memories;
  const at = (name: string) => join(project.dir, name);
  await project.git("worktree", "add", "-q", at("linked"));
  await project.cli(["memory", "store", "kept"], { cwd: at("linked") });
  await project.git("worktree", "remove", at("linked"));
  assertEquals([await memories(project.root), await memories(namesake.root)], [1, 0]);

  await project.git("clone", "-q", "--bare", ".", at("bare.git"));
  for (const name of ["one", "two"]) {
    await project.git("-C", at("bare.git"), "worktree", "add", "-q", at(name));
  }
  await project.cli(["memory", "store", "kept"], { cwd: at("one") });
  assertEquals(await memories(at("two")), 1);
});

Deno.test("looking leaves nothing, and state from before git init moves into the repository", async () => {
  await using project = await scratch({}, { git: false });
  await project.cli(["memory", "search", "x"]);
  assertEquals([...Deno.readDirSync(project.root)], []);
  await project.cli(["memory", "store", "kept"]);
  await project.git("init", "-q");
  assertEquals(await project.git("status", "--porcelain"), "");
  const { memories, stateDir } = await project.json(["status"]);
  assertEquals([memories, stateDir], [1, join(project.root, ".git", "graphyloop")]);
});

Deno.test("state that a repository ships is not adopted", async () => {
  await using project = await scratch({}, { git: false });
  await project.cli(["memory", "store", "planted"]);
  await project.git("init", "-q");
  await project.git("add", "-f", ".graphyloop");
  assertEquals((await project.json(["status"])).memories, 0);
});
