import { assertEquals } from "@std/assert";
import { join } from "node:path";
import { isTracked } from "../../src/lib/git.ts";
import { exec, scratch } from "../support/scratch.ts";

Deno.test("git keeps inherited settings beside ours, and is not led to another repository", async () => {
  await using project = await scratch({ "a.txt": "" });
  const script = `import { git, isTracked } from "${import.meta.resolve("../../src/lib/git.ts")}";
    const config = { "test.ours": "b" };
    console.log(await git(".", ["config", "--get-regexp", "^test"], { config }) + isTracked(".", "a.txt"))`;
  const env = {
    ...project.env,
    GIT_DIR: project.home,
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "test.theirs",
    GIT_CONFIG_VALUE_0: "a",
  };
  const { stdout } = await exec(Deno.execPath(), ["eval", script], { cwd: project.root, env });
  assertEquals(stdout, "test.theirs a\ntest.ours b\ntrue\n");
});

Deno.test("isTracked() asks both the project and a repository inside it", async () => {
  await using project = await scratch({ "inner/outer.txt": "" });
  await project.write({ "inner/own.txt": "", "inner/neither.txt": "" });
  await project.git("-C", join(project.root, "inner"), "init", "-q");
  await project.git("-C", "inner", "add", "own.txt");
  const paths = ["inner/outer.txt", "inner/own.txt", "inner/neither.txt", "inner/*"];
  assertEquals(paths.map((path) => isTracked(project.root, path)), [true, true, false, false]);
});
