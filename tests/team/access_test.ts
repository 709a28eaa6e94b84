import { join } from "node:path";
import { assert, assertEquals, assertRejects, assertThrows } from "@std/assert";
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { MAX_BODY_BYTES, readBody } from "../../src/team/bodies.ts";
import { clientOf } from "../../src/team/member/client.ts";
import { jwtChecker } from "../../src/team/server/authenticate.ts";
import { ENDPOINTS } from "../../src/team/server/endpoints.ts";
import { folder, offer, onEachStorage, team } from "./support.ts";

const CALLERS = [
  "none",
  "unknown",
  "revoked",
  "expired",
  "stranger",
  "viewer",
  "contributor",
  "admin",
];
// deno-fmt-ignore
const EXPECTED = {
  pull:      [401, 401, 401, 401, 403, 200, 200, 200],
  list:      [401, 401, 401, 401, 403, 200, 200, 200],
  push:      [401, 401, 401, 401, 403, 403, 200, 200],
  review:    [401, 401, 401, 401, 403, 403, 403, 200],
  retention: [401, 401, 401, 401, 403, 403, 403, 200],
  token:     [401, 401, 401, 401, 403, 403, 403, 200],
  tokens:    [401, 401, 401, 401, 403, 403, 403, 200],
  revoke:    [401, 401, 401, 401, 403, 403, 403, 200],
  audit:     [401, 401, 401, 401, 403, 403, 403, 200],
};

onEachStorage("every role meets every endpoint, in its own tenant and in another", async (kind) => {
  await using server = await team(kind);
  const tokens = { unknown: `glteam_${"0".repeat(64)}` };
  const admin = await server.admit("root", "admin");
  for (const role of ["viewer", "contributor", "admin"]) {
    tokens[role] = (await server.admit(role, role)).token;
  }
  tokens.stranger = (await server.admit("stranger", "admin", "other")).token;
  const [revoked, expired, spare] = await Promise.all(
    ["a", "b", "c"].map((name) => server.admit(name, "admin")),
  );
  await admin.ask("revoke", { id: revoked.id });
  await server.storage.query("UPDATE team_tokens SET expires_at = 1 WHERE id = $1", expired.id);
  Object.assign(tokens, { revoked: revoked.token, expired: expired.token });
  await admin.ask("push", { offers: [offer("seed")] });
  const [seed] = (await admin.ask("list", { limit: 1 })).items;
  const inputs = {
    pull: { epoch: "", cursor: 0 },
    list: { limit: 5 },
    push: { offers: [offer("new")] },
    review: { verdict: "quarantine", ids: ["seed"], read: [seed.digest] },
    retention: { days: 30 },
    token: { person: "new", role: "admin" },
    tokens: {},
    revoke: { id: spare.id },
    audit: { limit: 5 },
  };
  const state = async () =>
    JSON.stringify(
      await Promise.all(["tenants", "items", "tokens", "audit"].map((table) =>
        server.storage.query(`SELECT * FROM team_${table}`)
      )),
    );

  const actual = {};
  for (const name of Object.keys(ENDPOINTS)) {
    actual[name] = [];
    for (const caller of CALLERS) {
      const before = await state();
      const { status } = await server.post(
        `/v1/tenants/acme/${name}`,
        tokens[caller],
        inputs[name],
      );
      actual[name].push(status);
      if (status !== 200) assertEquals(await state(), before, `${caller} changed it by ${name}`);
    }
    for (const role of ["viewer", "contributor", "admin"]) {
      const { status } = await server.post(`/v1/tenants/other/${name}`, tokens[role], inputs[name]);
      assertEquals(status, 403, `${role} reached ${name} of another tenant`);
    }
  }
  assertEquals(actual, EXPECTED);
  const whoami = await Promise.all(
    CALLERS.map((caller) => server.post("/v1/whoami", tokens[caller])),
  );
  assertEquals(whoami.map(({ status }) => status), [401, 401, 401, 401, 200, 200, 200, 200]);
});

onEachStorage("an admin's own tenant holds nothing of another's", async (kind) => {
  await using server = await team(kind);
  const ours = await server.admit("ours", "admin");
  const { ask } = await server.admit("theirs", "admin", "other");
  await ours.ask("push", { offers: [offer("same", "Ours"), offer("only")] });
  assertEquals((await ask("pull", { epoch: "", cursor: 0 })).items, []);
  assertEquals((await ask("list", { limit: 5 })).items, []);
  assertEquals((await ask("tokens", {})).tokens.map(({ person }) => person), ["theirs"]);
  assertEquals((await ask("audit", { limit: 5 })).total, 1);
  await assertRejects(
    () => ask("review", { verdict: "delete", ids: ["only"] }),
    Error,
    "no such record",
  );
  await assertRejects(() => ask("revoke", { id: ours.id }), Error, "no such token");
  assertEquals(
    (await ask("token", { person: "x", role: "admin", tenant: "acme" })).tenant,
    "other",
  );
  await ask("push", { offers: [offer("same", "Theirs")] });
  const { items } = await ours.ask("pull", { epoch: "", cursor: 0 });
  assertEquals(items.map(({ memory }) => memory.content), ["Ours", "About only"]);
  const stored = JSON.stringify(await server.storage.query("SELECT * FROM team_tokens"));
  assert(!stored.includes(ours.token.slice(-32)));
});

const RULES = { jwtIssuer: "https://issuer.test", jwtAudience: "graphyloop" };
const SECRET = "a shared secret that is only for tests";
const claims = (changes = {}) => ({
  iss: RULES.jwtIssuer,
  aud: RULES.jwtAudience,
  exp: Math.floor(Date.now() / 1000) + 600,
  sub: "ci",
  tenant: "acme",
  role: "viewer",
  ...changes,
});
const sign = (alg, key, changes?) =>
  new SignJWT(claims(changes)).setProtectedHeader({ alg }).sign(key);

Deno.test("a JWT needs the right key, issuer, audience, expiry, tenant and role", async () => {
  await using server = await team("sqlite", { checkJwt: jwtChecker(RULES, SECRET) });
  const key = new TextEncoder().encode(SECRET);
  const status = async (token, name = "list") =>
    (await server.post(`/v1/tenants/acme/${name}`, await token, { limit: 1 })).status;
  assertEquals(await status(sign("HS256", key)), 200);
  assertEquals(await status(sign("HS256", key), "audit"), 403);
  assertEquals(await status(sign("HS256", key, { tenant: "other" })), 403);
  const wrong = [{ iss: "x" }, { aud: "x" }, { exp: 1 }, { exp: undefined }, { sub: undefined }, {
    tenant: undefined,
  }, { role: "root" }];
  for (const changes of wrong) assertEquals(await status(sign("HS256", key, changes)), 401);
  assertEquals(await status(sign("HS256", key.toReversed())), 401);
  assertEquals(await status(new UnsecuredJWT(claims()).encode()), 401);
  assertEquals(await status("not.a.jwt"), 401);
  assertThrows(() => jwtChecker({ jwtIssuer: "x" }, SECRET), Error, "--jwt-audience");
  assertEquals(await jwtChecker({})(await sign("HS256", key)), undefined);
});

Deno.test("a JWK Set admits its own keys' tokens, and none signed with its text", async () => {
  await using dir = await folder();
  const [rsa, curve, other] = await Promise.all(
    ["RS256", "ES256", "ES256"].map((alg) => generateKeyPair(alg)),
  );
  const text = JSON.stringify({
    keys: [await exportJWK(rsa.publicKey), await exportJWK(curve.publicKey)],
  });
  const jwtKeys = join(dir.path, "keys.json");
  await Deno.writeTextFile(jwtKeys, `\ufeff${text}`);
  const check = jwtChecker({ ...RULES, jwtKeys });
  const who = { tenant: "acme", person: "ci", role: "viewer" };
  assertEquals(await check(await sign("RS256", rsa.privateKey)), who);
  assertEquals(await check(await sign("ES256", curve.privateKey)), who);
  assertEquals(await check(await sign("ES256", other.privateKey)), undefined);
  assertEquals(await check(await sign("HS256", new TextEncoder().encode(text))), undefined);
});

Deno.test("a member over the rate limit is told when to return, and others are not held up", async () => {
  await using server = await team("sqlite", { rateLimit: 2 });
  const [busy, calm] = [await server.admit("busy"), await server.admit("calm")];
  const replies = [];
  for (const { token } of [busy, busy, busy, calm]) {
    replies.push(await server.post("/v1/whoami", token));
  }
  assertEquals(replies.map(({ status }) => status), [200, 200, 429, 200]);
  assert(Number(replies[2].headers.get("retry-after")) > 0);
});

Deno.test("bad and oversized requests are refused by name", async () => {
  await using server = await team();
  const { token } = await server.admit("ana");
  const post = (name, body) => server.post(`/v1/tenants/acme/${name}`, token, body);
  assertEquals((await post("push", "{")).status, 400);
  assert((await post("pull", { epoch: "", cursor: -1 })).error.includes('"cursor"'));
  assertEquals((await post("constructor", {})).status, 404);
  const many = Array.from({ length: 501 }, (_, at) => offer(`m${at}`));
  assertEquals((await post("push", { offers: many })).status, 400);
  const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(1 << 20)) });
  assertEquals(await readBody(new Response(endless)), undefined);
  const declared = { headers: { "content-length": String(MAX_BODY_BYTES + 1) } };
  assertEquals(await readBody(new Response("", declared)), undefined);
});

Deno.test("a client waits out a rate limit and goes on", async () => {
  const replies = [
    new Response("{}", { status: 429, headers: { "retry-after": "0.01" } }),
    Response.json({ days: 7 }),
  ];
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => replies.shift(),
  );
  const ask = clientOf({
    url: `http://127.0.0.1:${server.addr.port}`,
    token: "t0ken",
    tenant: "a",
  });
  assertEquals(await ask("retention", {}), { days: 7 });
});

Deno.test("a client follows no redirect, and repeats only what is safe to repeat", async () => {
  const seen = [];
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const name = request.url.split("/").at(-1);
    seen.push(name);
    if (name === "list") {
      return new Response(null, { status: 307, headers: { location: "/moved" } });
    }
    const recovered = seen.filter((earlier) => earlier === "pull").length === 2;
    return Response.json({}, { status: name === "audit" ? 401 : recovered ? 200 : 503 });
  });
  const ask = clientOf({
    url: `http://127.0.0.1:${server.addr.port}`,
    token: "t0ken",
    tenant: "a",
  });
  await assertRejects(() => ask("list", {}), Error, "redirects are not followed");
  await assertRejects(() => ask("token", {}), Error, "answered 503");
  await assertRejects(() => ask("audit", {}), Error, "answered 401");
  await ask("pull", {});
  assertEquals(seen, ["list", "token", "audit", "pull", "pull"]);
});
