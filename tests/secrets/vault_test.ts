import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { engineGrants } from "../../src/core/sandbox/grants.ts";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";
import { filesHolding, jwt, keyIn, manifest, store, VALUE } from "./support.ts";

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
  assertEquals(
    { ...kept, owner: JSON.parse(sample).owner },
    { ...JSON.parse(sample), format: 2, environments: {}, retired: [] },
  );

  for (const [text, code] of [[sample.slice(0, 180), "damaged"], ['{"format":3}', "unavailable"]]) {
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

Deno.test("the second vault format opens whole", async () => {
  const sample = await Deno.readTextFile(
    new URL("../fixtures/formats/vault-2.json", import.meta.url),
  );
  const id = crypto.randomUUID();
  await using project = await scratch();
  const path = join(project.home, ".graphyloop", "vault", `${id}.json`);
  await project.write({ ".git/graphyloop/vault-id": id, [path]: sample });
  assertEquals(keyIn(await status(project), "MAIL_PASSWORD").environments, ["production"]);
  const { owner } = JSON.parse(sample);
  assertEquals({ ...JSON.parse(await project.read(path)), owner }, JSON.parse(sample));
});

Deno.test("replaced and forgotten values stay redacted and are never handed out, until purged", async () => {
  await using project = await scratch();
  const [first, second, third] = ["first", "second", "third"].map((name) =>
    `${name}8${VALUE.slice(9)}`
  );
  await store(project, { MY_TOKEN: first, GONE_TOKEN: third });
  await store(project, { MY_TOKEN: second });
  await project.json(["secrets", "forget", "GONE_TOKEN"]);
  const shown = async () =>
    (await project.cli([
      "secrets",
      "exec",
      "--",
      "node",
      "-p",
      `"${first} ${third} " + process.env.GONE_TOKEN`,
    ])).stdout.trim();
  assertEquals(await shown(), "[redacted:MY_TOKEN] [redacted:GONE_TOKEN] undefined");
  await project.json(["secrets", "sync"]);
  assertEquals(await project.read(".env"), `MY_TOKEN=${second}\n`);
  assertEquals(keyIn(await status(project), "GONE_TOKEN"), undefined);

  await project.json(["secrets", "forget", "GONE_TOKEN", "--purge"]);
  assertEquals(await shown(), `[redacted:MY_TOKEN] ${third} undefined`);
  assertEquals(filesHolding(project.dir, third), []);
});

Deno.test("only the newest 500 retired values are kept", async () => {
  await using project = await scratch();
  await store(project, { MY_TOKEN: VALUE });
  const { storeFile } = await status(project);
  const read = async () => JSON.parse(await project.read(storeFile));
  const retired = Array.from(
    { length: 500 },
    (_, at) => ({ key: "OLD", value: `old-value-${at}` }),
  );
  await project.write({ [storeFile]: JSON.stringify({ ...await read(), retired }) });
  await store(project, { MY_TOKEN: "another-value-1" });
  assertEquals((await read()).retired, [...retired.slice(1), { key: "MY_TOKEN", value: VALUE }]);
});

Deno.test("an environment has its own value of a key, and the shared values of the others", async () => {
  await using project = await scratch({ "package.json": manifest("next") });
  await using mcp = await connect(project);
  await store(project, { DB_TOKEN: "shared-1", MY_TOKEN: "common-1" });
  await mcp.call("secrets_set", { key: "DB_TOKEN", value: "production-1", env: "production" });
  await project.json(["secrets", "set", "ONLY_TOKEN", "--env", "preview"], { stdin: "preview-1" });
  const synced = async (...args) => {
    const { file } = await project.json(["secrets", "sync", ...args]);
    return [file, ...(await project.read(file)).match(/(?<==).*/g)].join(" ");
  };
  assertEquals(await synced(), ".env.local shared-1 common-1");
  assertEquals(await synced("--env", "production"), ".env.production.local production-1 common-1");
  assertEquals(await synced(".env.preview"), ".env.preview shared-1 common-1 preview-1");
  const print = ["--", "node", "-p", "process.env.DB_TOKEN.length + ' production-1 preview-1'"];
  assertEquals(
    (await project.cli(["secrets", "exec", "--env", "production", ...print])).stdout,
    "12 [redacted:DB_TOKEN] [redacted:ONLY_TOKEN]\n",
  );
  const { environments, warning } = keyIn(await status(project), "DB_TOKEN");
  assertEquals([environments, warning], [["production"], undefined]);
  const inProduction = await project.json(["secrets", "status", "--env", "production"]);
  assertEquals(keyIn(inProduction, "ONLY_TOKEN").present, false);
  assertEquals(keyIn(inProduction, "DB_TOKEN").sources, [
    "vault",
    ".env.production.local",
    ".env.local",
  ]);

  const forget = (...args) => project.json(["secrets", "forget", ...args]);
  assertMatch((await forget("DB_TOKEN", "--env", "preview")).error, /no value of its own/);
  await forget("DB_TOKEN", "--env", "production");
  assertEquals(
    await synced("--env", "production", "--force"),
    ".env.production.local shared-1 common-1",
  );
  await forget("ONLY_TOKEN");
  assertEquals(keyIn(await status(project), "ONLY_TOKEN").environments, undefined);
});
