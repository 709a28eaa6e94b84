import { join } from "node:path";
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { scratch } from "../support/scratch.ts";
import { serveProcess, team } from "./support.ts";

const POSIX = Deno.build.os !== "windows";
const CONFIG = ".graphyloop/config.json";
const SECRET = "Kestrelvx-Marlowqz-71";

const share = async (project, content: string, ...flags: string[]) =>
  (await project.json(["memory", "store", content, "--share", ...flags])).id;

Deno.test("a team starts a server, shares, reviews, revokes and stops it", async () => {
  await using ana = await scratch();
  await using bo = await scratch();
  await using server = await serveProcess(ana.env);
  const { url } = server;
  assertEquals(await (await fetch(`${url}/health`)).json(), { ok: true });
  const { stdout } = await ana.cli(["team", "token", "ana", "--role", "admin"]);
  assertEquals((await ana.json(["team", "add", url], { stdin: stdout })).role, "admin");
  const { id: tokenId, token } = await ana.json(["team", "token", "bo", "--server", url]);
  await bo.json(["team", "add", `${url}/`], { env: { GRAPHYLOOP_TEAM_TOKEN: token } });
  const kept = join(bo.home, ".graphyloop", "team", "servers.json");
  if (POSIX) assertEquals(Deno.statSync(kept).mode & 0o777, 0o600);

  const id = await share(bo, `Jobs sign in with ${SECRET}`, "--type", "decision");
  // It becomes known as a secret only after the memory was stored.
  await bo.write({ ".env": `JOBS_TOKEN=${SECRET}\n` });
  assertEquals((await bo.json(["team", "status"])).unsent, 1);
  assertEquals((await bo.json(["team", "push"])).sent, 1);
  const [listed] = (await ana.json(["team", "list", "--state", "proposed"])).items;
  assertEquals([listed.author, listed.content], ["bo", "Jobs sign in with [redacted:JOBS_TOKEN]"]);
  assertEquals((await bo.json(["team", "review", "approve", id])).status, 403);
  await ana.json(["team", "review", "approve", id]);
  assertEquals((await ana.json(["team", "pull"])).added, 1);
  assertStringIncludes((await ana.cli(["memory", "list", "--untrusted"])).stdout, "team, approved");

  await ana.json(["team", "revoke", tokenId, "--server", url]);
  const refused = await bo.cli(["team", "pull"]);
  assertEquals([refused.code, /answered 401/.test(refused.stderr)], [1, true]);
  const actions = async (...args) => (await ana.json(args)).entries.map(({ action }) => action);
  assertEquals(await actions("team", "audit"), ["token", "token", "approve", "revoke"]);
  assertEquals(await actions("audit", "list"), ["team approve", "pull"]);

  const { code } = await server.stop();
  if (POSIX) assertEquals(code, 0);
  assert(await share(ana, "Written while the server is down"));
  assertEquals((await ana.json(["team", "push"])).code, "unavailable");
  assertEquals((await ana.json(["team", "status"])).unsent, 1);
});

Deno.test("a repository's config reaches only a server that the user added", async () => {
  await using server = await team();
  let requests = 0;
  await using other = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => Response.json({ requests: ++requests }),
  );
  const naming = (url: string) => ({ [CONFIG]: JSON.stringify({ team: { server: url } }) });
  await using first = await scratch();
  await first.json(["team", "add", server.url], { stdin: (await server.admit("ana")).token });
  await using clone = await scratch(naming(`http://127.0.0.1:${other.addr.port}`));
  const env = { ...first.env, GRAPHYLOOP_TEAM_TOKEN: "a-token" };
  assertStringIncludes(
    (await clone.json(["team", "pull"], { env })).error,
    "you have not added it",
  );
  assertEquals(requests, 0);
  await clone.write(naming(server.url));
  assertEquals((await clone.json(["team", "pull"], { env })).ok, true);
  await first.json(["team", "remove", server.url]);
  assertEquals((await clone.json(["team", "pull"], { env })).ok, false);
});

Deno.test("wrong ways to add a server or to serve are refused before any request", async () => {
  await using project = await scratch();
  const cases = [
    [["add", "http://team.invalid"], "unencrypted"],
    [["add", "https://name:word@team.invalid"], "no password"],
    [["add", "http://127.0.0.1:1"], "give its token"],
    [["serve", "--database-url", "postgres://127.0.0.1:1/none"], "GRAPHYLOOP_TEAM_AUDIT_KEY"],
    [["serve", "--tls-cert", "cert.pem"], "--tls-key"],
    [["serve", "--tls-cert", "none", "--tls-key", "none"], "Cannot read --tls-cert"],
  ];
  for (const [args, message] of cases) {
    assertStringIncludes((await project.json(["team", ...args])).error, message);
  }
});

Deno.test("an encrypted bundle goes from one project to another, and into the audit trail", async () => {
  await using ana = await scratch();
  await using bo = await scratch();
  await share(ana, "Uploads are retried twice");
  const file = join(ana.dir, "team.bundle");
  const env = { GRAPHYLOOP_BUNDLE_PASSPHRASE: "a long enough phrase" };
  const { signer } = await ana.json(["team", "export", file, "--sign", "--encrypt"], { env });
  assertEquals(signer, (await ana.json(["team", "key"])).key);
  assert(!(await ana.read(file)).includes("Uploads"));
  assertEquals((await ana.json(["team", "export", file])).code, "conflict");
  assertStringIncludes((await bo.json(["team", "import", file])).error, "PASSPHRASE");
  const imported = await bo.json(["team", "import", file], { env });
  assertEquals([imported.added, imported.signer], [1, signer]);
  await bo.json(["memory", "import", "-"], { stdin: '{"content":"From a file"}' });
  const { entries } = await bo.json(["audit", "list"]);
  assertEquals(entries.map(({ action, subject }) => `${action} ${subject}`), [
    "import team.bundle",
    "import standard input",
  ]);
});

Deno.test("an empty list of tokens says where it looked, which shows a mistyped folder", async () => {
  await using project = await scratch();
  const { stdout } = await project.cli(["team", "tokens", "--data-dir", join(project.dir, "typo")]);
  assertStringIncludes(stdout, join("typo", "team.db"));
});
