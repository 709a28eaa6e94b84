import { join } from "node:path";
import { assert, assertEquals, assertMatch } from "@std/assert";
import { filesHolding, store, VALUE } from "../secrets/support.ts";
import { crewProject } from "./support.ts";

const posix = { ignore: Deno.build.os === "windows" };
const keptWith = (project, text) =>
  filesHolding(join(project.home, ".graphyloop", "kept"), text).map((path) =>
    path.split("/").slice(2).join("/")
  ).sort();

Deno.test(
  "a worker's secret and its ignored source are kept outside git, and the rest is carried over",
  posix,
  async () => {
    await using project = await crewProject({
      a: `if [ $n = 1 ]; then
      echo fine > a.txt; echo ${VALUE} >> base.txt; echo MY_TOKEN=${VALUE} > .env
      mkdir -p src/lib dist; echo only-copy | tee src/lib/b.js > dist/b.js
    fi; [ ! -e src/lib/b.js ] || [ $n = 1 ] || exit 1; say done`,
    }, { files: { ".gitignore": "lib/\ndist\n" } });
    await store(project, { MY_TOKEN: VALUE });
    const run = await project.plan([{ id: "a", owns: [] }]);
    const { exit, branch } = await project.crew(["--run", run]);
    assertEquals([exit, await project.filesOn(branch)], [0, ["a.txt"]]);
    const brief = await project.note("a.2.prompt");
    for (const place of [".env:1", "base.txt:4", "src/lib/b.js"]) {
      assert(
        brief.includes(place),
        place,
      );
    }
    assert(
      !(await project.git("cat-file", "--batch-all-objects", "--batch") + brief).includes(VALUE),
    );
    assertEquals([keptWith(project, VALUE), keptWith(project, "only-copy")], [
      [".env", "base.txt"],
      ["src/lib/b.js"],
    ]);
  },
);

Deno.test(
  "what a killed crew left is kept outside git too, if it holds a secret",
  posix,
  async () => {
    await using project = await crewProject({ a: `echo ${VALUE} > a.txt; hang` });
    await store(project, { MY_TOKEN: VALUE });
    const crew = project.spawn(["--run", await project.plan(["a"])]);
    await project.hanging("a");
    crew.kill("SIGKILL");
    await crew.status;
    await project.cli(["crew", "status"]);
    await project.cli(["crew", "reset"]);
    assertEquals(keptWith(project, VALUE), ["a.txt"]);
    assert(!(await project.git("cat-file", "--batch-all-objects", "--batch")).includes(VALUE));
  },
);

Deno.test(
  "collect --apply changes nothing over an ignored file, a refusing hook or a secret",
  posix,
  async () => {
    await using project = await crewProject(
      { a: `: > .gitignore; echo theirs > local.cfg; echo ${VALUE} > a.txt; say done` },
      { files: { ".gitignore": "local.cfg\n" } },
    );
    await project.crew(["--run", await project.plan([{ id: "a", owns: [] }])]);
    await project.commit("Mine");
    await project.write({ "local.cfg": "precious", "base.txt": "my edit" });
    const state = () =>
      Promise.all([project.git("status", "--branch", "--porcelain=2"), project.read("base.txt")]);
    const apply = () => project.json(["crew", "collect", "--apply", "--no-ai"]);
    const before = await state();
    const assertRefused = async (cause) => {
      assertMatch((await apply()).error, cause);
      assertEquals(await state(), before);
    };
    await assertRefused(/overwrite "local.cfg"/);
    assertEquals(await project.read("local.cfg"), "precious");
    await Deno.remove(join(project.root, "local.cfg"));

    const hook = ".git/hooks/pre-commit";
    await project.write({
      [hook]:
        "#!/bin/sh\ngit diff --cached --name-only; git add base.txt; echo tidied >> a.txt; exit 1\n",
    });
    await Deno.chmod(join(project.root, hook), 0o755);
    await assertRefused(/hooks said: .gitignore\na.txt\nlocal.cfg/);

    await project.write({ [hook]: "#!/bin/sh\n" });
    await store(project, { MY_TOKEN: VALUE });
    await assertRefused(/the value of MY_TOKEN at a.txt:1/);
    await project.cli(["secrets", "forget", "MY_TOKEN", "--purge"]);
    assert((await apply()).applied);
    assertEquals(await project.git("status", "--porcelain"), "M base.txt");
  },
);

Deno.test("a pre-commit hook also sees a branch that could be fast-forwarded", posix, async () => {
  await using project = await crewProject({});
  await project.crew(["--run", await project.plan(["a"])]);
  await project.write({ "../hooks/pre-commit": "#!/bin/sh\ngit diff --cached --quiet\n" });
  await Deno.chmod(join(project.dir, "hooks/pre-commit"), 0o755);
  await project.git("config", "core.hooksPath", "../hooks");
  assertEquals((await project.cli(["crew", "collect", "--apply", "--no-ai"])).code, 1);
  assertEquals([await project.git("log", "--format=%s"), await project.git("status", "-s")], [
    "Start",
    "",
  ]);
});
