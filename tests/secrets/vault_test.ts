import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { engineGrants } from "../../src/core/sandbox/grants.ts";
import { connect } from "../support/mcp.ts";
import { BIN, exec, scratch } from "../support/scratch.ts";
import { filesHolding, jwt, keyIn, store, VALUE } from "./support.ts";

const status = (project, cwd = project.root) => project.json(["secrets", "status"], { cwd });

Deno.test("a value is kept only in a private file outside the project, which the engine cannot read", async () => {
  await using project = await scratch();
  await store(project, { MY_TOKEN: `${VALUE}\r\n` });
  const shown = await status(project);
  assertEquals(JSON.parse(await project.read(shown.storeFile)).values.MY_TOKEN.value, VALUE);
  assertEquals(filesHolding(project.root, VALUE), []);
  if (Deno.build.os !== "windows") assertEquals(Deno.statSync(shown.storeFile).mode & 0o777, 0o600);
  assertEquals(keyIn(shown, "MY_TOKEN"), {
    key: "MY_TOKEN",
    kind: "secret",
    required: false,
    present: true,
    source: "vault",
    sources: ["vault"],
    masked: "********",
  });

  const code = `try { Deno.readFileSync(${
    JSON.stringify(shown.storeFile)
  }); postMessage("read") } catch (error) { postMessage(error.name) }`;
  const permissions = engineGrants({
    root: project.root,
    stateDir: join(project.root, ".git", "graphyloop"),
  });
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(code)}`, {
    type: "module",
    deno: { permissions },
  });
  const { data } = await new Promise((resolve) => worker.onmessage = resolve);
  worker.terminate();
  assertEquals(data, "NotCapable");
});

Deno.test("writers that start together on a new project lose nothing", async () => {
  await using project = await scratch();
  const keys = Array.from({ length: 8 }, (_, at) => `KEY_${at}`);
  await Promise.all(keys.map((key) => store(project, { [key]: `${VALUE}-${key}` })));
  const { providers } = await project.json(["secrets", "status", "custom"]);
  assertEquals(providers[0].keys.map(({ key }) => key), keys);
});

Deno.test("the vault follows git init, a move and a worktree, but a copy must adopt it", async () => {
  await using project = await scratch({}, { git: false });
  const has = async (cwd: string, key = "MY_TOKEN") =>
    keyIn(await status(project, cwd), key) !== undefined;
  await store(project, { MY_TOKEN: VALUE });
  await project.git("init", "-q");
  await project.commit();
  assert(await has(project.root));
  const [tree, moved, copy, far] = ["tree", "moved", "copy", "far"].map((name) =>
    join(project.dir, name)
  );
  await project.git("worktree", "add", "-q", tree);
  assert(await has(tree));
  await Deno.rename(project.root, moved);
  assert(await has(moved));

  cpSync(moved, copy, { recursive: true });
  assert(!await has(copy));
  assertStringIncludes((await status(project, copy)).notices[0], "secrets adopt");
  assertEquals((await project.json(["secrets", "adopt"], { cwd: copy })).keys, ["MY_TOKEN"]);
  await store(project, { COPY_TOKEN: "only-in-the-copy-1" }, { cwd: copy });
  assertEquals([await has(copy), await has(moved, "COPY_TOKEN")], [true, false]);

  // What a move to another drive does.
  cpSync(moved, far, { recursive: true });
  await Deno.remove(moved, { recursive: true });
  assert(await has(far));
});

Deno.test("the first vault format opens whole, and a damaged or newer one is left alone", async () => {
  const sample = await Deno.readTextFile(
    new URL("../fixtures/formats/vault-1.json", import.meta.url),
  );
  const id = crypto.randomUUID();
  await using project = await scratch();
  const path = join(project.home, ".graphyloop", "vault", `${id}.json`);
  await project.write({ ".git/graphyloop/vault-id": id, [path]: sample });
  assertEquals((await status(project)).providers.at(-1).provider, "mail");
  await project.json(["secrets", "sync"]);
  assertEquals(
    await project.read(".env"),
    "SUPABASE_URL=https://abcdefghijklmnopqrst.supabase.co\nMAIL_PASSWORD='sample \"value\" #1 $é\nsecond line'\n",
  );
  const { owner: _, ...kept } = JSON.parse(await project.read(path));
  assertEquals({ ...kept, owner: JSON.parse(sample).owner }, JSON.parse(sample));

  for (const [text, code] of [[sample.slice(0, 180), "damaged"], ['{"format":2}', "unavailable"]]) {
    await project.write({ [path]: text });
    const refusal = await project.json(["secrets", "set", "MY_TOKEN"], { stdin: VALUE });
    assertEquals([refusal.code, await project.read(path)], [code, text]);
    assertStringIncludes(refusal.error, dirname(path));
  }
});

Deno.test("GraphyLoop 0.4's file is imported once, unless git tracks it", async () => {
  const legacy = {
    ".graphyloop/secrets.json": JSON.stringify({ version: 1, values: { VERCEL_TOKEN: VALUE } }),
  };
  await using project = await scratch();
  await project.write(legacy);
  const first = await status(project);
  assertEquals(keyIn(first, "VERCEL_TOKEN").source, "vault");
  assertMatch(first.notices[0], /Delete that file/);
  await project.json(["secrets", "forget", "VERCEL_TOKEN"]);
  assertEquals(keyIn(await status(project), "VERCEL_TOKEN").present, false);

  await using clone = await scratch(legacy);
  assertEquals(keyIn(await status(clone), "VERCEL_TOKEN").present, false);
});

Deno.test("a bad key or value is refused without being repeated", async () => {
  await using project = await scratch();
  await using mcp = await connect(project);
  const cases = [
    [{ key: VALUE, value: "MY_TOKEN" }, /capitals/],
    [{ key: "MY_TOKEN" }, /have the user run/],
    [{ key: "MY_TOKEN", value: " \n" }, /empty/],
    [{ key: "MY_TOKEN", value: VALUE.repeat(400) }, /longer than 8192 bytes/],
    [{ key: "MY_TOKEN", value: `${VALUE}\0` }, /not UTF-8/],
    [{ key: "SUPABASE_ANON_KEY", value: jwt("service_role") }, /reaches the browser/],
  ];
  for (const [input, cause] of cases) {
    const { error } = await mcp.call("secrets_set", input);
    assertMatch(error, cause);
    assert(!error.includes(VALUE));
  }
  for (const words of [["MY_TOKEN", VALUE], [`MY_TOKEN=${VALUE}`]]) {
    const { code, stderr } = await project.cli(["secrets", "set", ...words]);
    assertEquals([code, stderr.includes(VALUE)], [2, false]);
  }
  assertEquals(filesHolding(project.dir, VALUE), []);
});

Deno.test("secrets exec hands a command the values and redacts what it prints", async () => {
  await using project = await scratch();
  await store(project, { MY_TOKEN: VALUE });
  const script = `const value = Deno.env.get("MY_TOKEN");
    console.log(value.length, value);
    console.error(await new Response(Deno.stdin.readable).text());
    Deno.exit(3)`;
  assertEquals(
    await project.cli([
      "secrets",
      "exec",
      "--stdin",
      "MY_TOKEN",
      "--",
      Deno.execPath(),
      "eval",
      script,
    ]),
    { code: 1, stdout: "25 [redacted:MY_TOKEN]\n", stderr: "[redacted:MY_TOKEN]\n" },
  );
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
