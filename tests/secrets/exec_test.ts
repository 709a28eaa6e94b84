import { join } from "node:path";
import { assertEquals, assertMatch } from "@std/assert";
import { BIN, exec, scratch } from "../support/scratch.ts";
import { store, VALUE } from "./support.ts";

Deno.test("secrets exec hands a command the values and redacts what it prints", async () => {
  await using project = await scratch();
  await store(project, { MY_TOKEN: VALUE });
  const script = `const value = Deno.env.get("MY_TOKEN");
    console.log(value.length, value);
    console.error(await new Response(Deno.stdin.readable).text());
    Deno.exit(3)`;
  const { code, stdout, stderr } = await project.cli([
    "secrets",
    "exec",
    "--stdin",
    "MY_TOKEN",
    "--",
    Deno.execPath(),
    "eval",
    script,
  ]);
  assertEquals([code, stdout], [1, "25 [redacted:MY_TOKEN]\n"]);
  assertMatch(stderr, /^\[redacted:MY_TOKEN\]\nSecrets in the output were replaced/);
});

Deno.test("secrets exec passes bytes on intact, and stops quietly when its reader does", {
  ignore: Deno.build.os === "windows",
}, async () => {
  await using project = await scratch();
  const bytes = Uint8Array.from({ length: 300_000 }, (_, at) => at * 7919 % 256);
  await Deno.writeFile(join(project.root, "dump"), bytes);
  const script = '"$0" secrets exec -- cat dump | cmp - dump; "$0" secrets exec -- yes | head -1';
  assertEquals(
    await exec("sh", ["-c", script, BIN], { cwd: project.root, env: project.env }),
    { code: 0, stdout: "y\n", stderr: "" },
  );
});

Deno.test("secrets exec never alters a file's data, and fails where it alters what may be data", {
  ignore: Deno.build.os === "windows",
}, async () => {
  const dump = `INSERT INTO keys VALUES('${VALUE}');\n`;
  const redacted = dump.replace(VALUE, "[redacted:MY_TOKEN]");
  const capture = "claude-1/project/session/tasks/a.output";
  await using project = await scratch({ dump, [capture]: "" });
  await store(project, { MY_TOKEN: VALUE });
  const run = async (
    script: string,
    env = {},
  ) => (await exec("sh", [
    "-c",
    `dump() { "$0" secrets exec -- cat dump; echo $? > code; }; ${script}`,
    BIN,
  ], {
    cwd: project.root,
    env: { ...project.env, ...env },
  }),
    (await project.read("code")).trim());

  assertEquals([await run("dump > out"), await project.read("out")], ["0", dump]);
  assertEquals([await run("dump 2> log | cat > out"), await project.read("out")], ["1", redacted]);
  assertMatch(await project.read("log"), /were replaced.*itself exited with 0/);
  if (Deno.build.os === "linux") {
    // The outer pipes stand for a harness that collects each stream.
    const collected = (script: string) => run(`{ { ${script}; } 2>&1 >&3 | cat; } 3>&1 | cat`);
    assertEquals([await collected("dump | cat > out"), await collected("dump")], ["1", "0"]);
  }
  assertEquals(await run("dump > log 2>&1"), "1");
  assertEquals((await project.read("log")).slice(0, redacted.length), redacted);

  const claude = { CLAUDECODE: "1", CLAUDE_CODE_TMPDIR: project.root };
  assertEquals([await run(`dump > ${capture} 2> /dev/null`, claude), await project.read(capture)], [
    "0",
    redacted,
  ]);
  assertEquals([await run("dump > out", claude), await project.read("out")], ["0", dump]);
});
