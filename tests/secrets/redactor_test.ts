import { join } from "node:path";
import { backup, DatabaseSync } from "node:sqlite";
import { skipByName } from "../../src/code/engine/mod.ts";
import { assertEquals } from "@std/assert";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";
import { filesHolding, manifest, store, VALUE } from "./support.ts";

async function remembered(mcp, content: string): Promise<string> {
  const { id } = await mcp.call("memory_store", { content: `note ${content}` });
  const { results } = await mcp.call("memory_search", { query: "note", limit: 50 });
  return results.find((hit) => hit.id === id).content.slice("note ".length);
}

Deno.test("a running server hides what another process stored or saved a moment ago", async () => {
  await using project = await scratch({ "apps/web/package.json": manifest("next") });
  await using mcp = await connect(project, { env: { CI_TOKEN: "inherited-value-9" } });
  assertEquals(await remembered(mcp, "inherited-value-9"), "[redacted:CI_TOKEN]");
  await store(project, { MY_TOKEN: VALUE });
  assertEquals(
    await remembered(mcp, `${VALUE} postgres://app:fake-pass-1@db/x`),
    "[redacted:MY_TOKEN] postgres://app:[redacted]@db/x",
  );
  for (const [at, file] of [".env", ".env", "apps/web/.env.production", "worker/.env"].entries()) {
    await project.write({ [file]: `\uFEFFexport APP_SECRET="saved \\$value ${at}" # ours\r\n` });
    assertEquals(await remembered(mcp, `${at} saved $value ${at}`), `${at} [redacted:APP_SECRET]`);
  }
  for (const text of [VALUE, "fake-pass-1", "saved $value"]) {
    assertEquals(filesHolding(project.root, text), []);
  }
});

Deno.test("a check's output hides the values of every file that the index calls an env file", async () => {
  const names = [".env", ".flaskenv", ".env_local", ".env~", ".ENV.bak", ".prod.vars"];
  const command = 'git grep -h -o "p[l]um-.*" && exit 1';
  await using project = await scratch({
    ".graphyloop/config.json": JSON.stringify({ checks: { show: command } }),
    ...Object.fromEntries(
      names.map((name, at) => [name, `DB_PASSWORD=plum-Orchard-884${at}-zebra\n`]),
    ),
  });
  const { stdout } = await project.cli(["verify"]);
  assertEquals(stdout.match(/\[redacted:DB_PASSWORD\]/g).length, names.length, stdout);
  assertEquals(stdout.includes("Orchard"), false);
  for (const name of names) assertEquals(skipByName(name), "secret");
});

Deno.test("ordinary values in the vault and in env files do not mangle text", async () => {
  const commit = "9fceb02d0ae598e95dc970b74767f19372d61af8";
  await using project = await scratch({
    ".env": `NODE_ENV=development\nDB_PASSWORD=postgres\nGIT_SHA=${commit}\n`,
  });
  const { warnings } = await store(project, { AWS_REGION: "us-east-1", FLAG_TOKEN: "true" });
  assertEquals(warnings, ["The value is too short or too like a word to be redacted from text"]);
  await using mcp = await connect(project);
  const text = `true in development, postgres at localhost in us-east-1 since ${commit}`;
  assertEquals(await remembered(mcp, text), text);
});

Deno.test("storing a secret scrubs it from tables, search terms, backups and logs", async () => {
  const value = `${VALUE}"\\x`;
  await using project = await scratch();
  await using mcp = await connect(project);
  await mcp.call("memory_store", {
    content: `deploy with ${value} daily`,
    metadata: { [value]: [value] },
  });
  const state = join(project.root, ".git", "graphyloop");
  {
    using database = new DatabaseSync(join(state, "state.db"));
    // A table of some later version, whose rows have been moved about in their pages.
    database.exec("CREATE TABLE later (id TEXT PRIMARY KEY, body TEXT, size INTEGER); BEGIN");
    const put = database.prepare(
      "INSERT INTO later VALUES (?, ?, 7) ON CONFLICT DO UPDATE SET body = excluded.body",
    );
    database.exec("PRAGMA secure_delete = ON");
    for (let at = 0; at < 3000; at++) {
      put.run(`${at * 7919 % 400}`, "w".repeat(at * 104729 % 600) + value);
    }
    database.exec("COMMIT");
    await backup(database, join(state, "state.db.format-1.x.bak"));
  }
  await project.write({
    [join(state, "logs", "worker.log")]: `before ${encodeURIComponent(value)} after`,
  });

  assertEquals((await store(project, { MY_TOKEN: value })).warnings, []);
  assertEquals(filesHolding(state, "quartz"), []);
  assertEquals(
    await project.read(join(state, "logs", "worker.log")),
    "before [redacted:MY_TOKEN] after",
  );
  const [hit] = (await mcp.call("memory_search", { query: "deploy daily" })).results;
  assertEquals(hit.content, "deploy with [redacted:MY_TOKEN] daily");
  assertEquals(hit.metadata, { "[redacted:MY_TOKEN]": ["[redacted:MY_TOKEN]"] });
  using database = new DatabaseSync(join(state, "state.db"));
  assertEquals(database.prepare("SELECT sum(size) AS size FROM later").get().size, 400 * 7);
});
