import { join } from "node:path";
import { assert, assertEquals, assertMatch } from "@std/assert";
import { endpointsOf } from "../../src/models/endpoints.ts";
import { scratch } from "../support/scratch.ts";
import { store, VALUE } from "../secrets/support.ts";

const KEY = "mock-key-1234";
const env = { MOCK_KEY: KEY };
const answer = (content: string, finish_reason = "stop") =>
  Response.json({ choices: [{ message: { content }, finish_reason }] });
const error = (status: number, body: object, headers = { "retry-after": "0" }) =>
  Response.json({ error: body }, { status, headers });

/** A project whose endpoints are paths of one loopback server, which `reply` answers. */
async function withMock(endpoints: Record<string, object>, reply, settings = {}) {
  const requests = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const path = new URL(request.url).pathname;
    const body = request.method === "POST" ? await request.json() : undefined;
    requests.push({ path, body, headers: Object.fromEntries(request.headers) });
    return reply(path.split("/")[1], request);
  });
  const project = await scratch();
  const listed = Object.entries(endpoints).map(([name, endpoint]) => (
    {
      url: `http://127.0.0.1:${server.addr.port}/${name}/`,
      key: "MOCK_KEY",
      smart: "big",
      economy: "small",
      ...endpoint,
    }
  ));
  await project.write({
    "../home/.graphyloop/config.json": JSON.stringify({
      models: { endpoints: listed, ...settings },
    }),
  });
  return {
    project,
    requests,
    ask: (...words: string[]) => project.json(["ask", ...words], { env }),
    async [Symbol.asyncDispose]() {
      await server.shutdown();
      await project[Symbol.asyncDispose]();
    },
  };
}

Deno.test("ask speaks the OpenAI protocol with the vault's key, and sends no secret", async () => {
  await using mock = await withMock({ v1: {} }, () => answer("Four", "length"));
  await store(mock.project, { MOCK_KEY: "vault-key-1", MY_TOKEN: VALUE });
  const { stdout } = await mock.project.cli([
    "ask",
    "--tier",
    "economy",
    "--system",
    "Be brief",
    "Explain",
    "-",
  ], { env, stdin: `log ${VALUE}` });
  assertEquals(stdout, 'Four\n\nThe answer was cut at "models.maxTokens"\n');
  const [{ path, body, headers }] = mock.requests;
  assertEquals([path, headers.authorization], ["/v1/chat/completions", "Bearer vault-key-1"]);
  assertEquals(body, {
    model: "small",
    max_tokens: 8192,
    messages: [{ role: "system", content: "Be brief" }, {
      role: "user",
      content: "Explain\n\nlog [redacted:MY_TOKEN]",
    }],
  });
});

Deno.test("ask speaks the Anthropic protocol", async () => {
  const content = [{ type: "thinking", thinking: "…" }, { type: "text", text: "Four" }];
  await using mock = await withMock(
    { v1: { api: "anthropic" } },
    () => Response.json({ content, stop_reason: "end_turn" }),
  );
  assertEquals((await mock.ask("2+2", "--system", "Be brief")).text, "Four");
  const [{ path, body, headers }] = mock.requests;
  assertEquals([path, headers["x-api-key"], headers["anthropic-version"]], [
    "/v1/messages",
    KEY,
    "2023-06-01",
  ]);
  assertEquals([body.model, body.system, body.messages.length], ["big", "Be brief", 1]);
});

Deno.test("ask retries only what may pass, falls back in order and never shows the key", async () => {
  const cases = {
    format: [1, /HTTP 400, "Invalid/, () => error(400, { message: "Invalid request" })],
    key: [
      1,
      /401, the key was rejected/,
      () => error(401, { message: `Incorrect API key provided: ${KEY}` }),
    ],
    balance: [
      1,
      /402, the account has no credit/,
      () => error(402, { message: "Insufficient Balance" }),
    ],
    quota: [1, /429/, () => error(429, { code: "insufficient_quota" })],
    rate: [3, /429/, () => error(429, { type: "rate_limit_error" })],
    patience: [1, /429/, () => error(429, {}, { "retry-after": "3600" })],
    overloaded: [3, /529, overloaded/, () => error(529, { type: "overloaded_error" })],
    moved: [
      1,
      /redirect/,
      () => new Response(null, { status: 307, headers: { location: "/elsewhere" } }),
    ],
    page: [1, /not JSON/, () => new Response("<html>")],
    other: [1, /another protocol/, () => Response.json({})],
    thinking: [1, /used up/, () => answer("", "length")],
  };
  const names = [...Object.keys(cases), "good"];
  await using mock = await withMock(
    Object.fromEntries(names.map((name) => [name, {}])),
    (name) => cases[name]?.[2]() ?? answer("Four"),
  );
  const { text, failures } = await mock.ask("2+2");
  assertEquals(text, "Four");
  Object.values(cases).forEach(([, cause], at) => assertMatch(failures[at], cause));
  assertEquals(
    mock.requests.map(({ path }) => path.split("/")[1]),
    names.flatMap((name) => Array(cases[name]?.[0] ?? 1).fill(name)),
  );
  assert(!failures.join().includes(KEY));
});

Deno.test("ask gives up on an endpoint that does not answer", async () => {
  const hang = () => new Response(new ReadableStream());
  await using mock = await withMock({ v1: {} }, hang, { timeoutSeconds: 0.2 });
  assertMatch((await mock.ask("2+2")).error, /no answer in 0.2 s/);
});

Deno.test("a project can supply neither an endpoint nor, by an env file, a key", async () => {
  await using mock = await withMock({ v1: { key: "FILE_KEY" } }, () => answer("Four"));
  await mock.project.write({ ".env": "FILE_KEY=from-a-file-1" });
  assertMatch((await mock.ask("2+2")).error, /FILE_KEY is not set/);
  await Deno.mkdir(join(mock.project.root, ".graphyloop"));
  await Deno.rename(
    join(mock.project.home, ".graphyloop/config.json"),
    join(mock.project.root, ".graphyloop/config.json"),
  );
  assertMatch((await mock.ask("2+2")).error, /only your own config may set "models"/);
  assertEquals(mock.requests, []);
});

Deno.test("only DeepSeek's key selects an endpoint by itself, and no key travels in the clear", () => {
  const names = (lookUp) => endpointsOf({}, lookUp).map(({ name }) => name);
  assertEquals(names(() => KEY), ["deepseek"]);
  assertEquals(names((key) => key.startsWith("DEEPSEEK") ? undefined : KEY), []);
  const endpoints = [{ url: "http://models.invalid/v1", key: "MOCK_KEY", smart: "big" }];
  assertMatch(endpointsOf({ endpoints }, () => KEY)[0].fault, /unencrypted/);
});

Deno.test("doctor --models probes each endpoint without spending tokens", async () => {
  const reply = (name) =>
    name === "good" ? Response.json({ data: [{ id: "big" }] }) : error(401, {});
  await using mock = await withMock({ good: {}, bad: {} }, reply);
  const { stdout } = await mock.project.cli(["doctor", "--models"], { env });
  assertMatch(stdout, /does not list "small"[^]*HTTP 401, the key was rejected/);
  assertEquals(mock.requests.map(({ path }) => path).sort(), ["/bad/models", "/good/models"]);
});

Deno.test("ask works outside any project, and still sends no secret", async () => {
  await using mock = await withMock({ v1: {} }, () => answer("Four"));
  const options = { cwd: mock.project.home, env: { ...env, MY_TOKEN: VALUE } };
  assertEquals((await mock.project.cli(["ask", `Why ${VALUE}`], options)).stdout, "Four\n");
  assertEquals(mock.requests[0].body.messages[0].content, "Why [redacted:MY_TOKEN]");
});

Deno.test("OpenRouter's error with status 200, its open model list and an empty Ollama are faults", async () => {
  const endpoints = { router: { preset: "openrouter" }, local: { preset: "ollama" } };
  await using mock = await withMock(endpoints, (name, { method, url }) => {
    if (method === "POST") return error(200, { code: 402, message: "Insufficient credits" });
    if (url.endsWith("/key")) return error(401, { code: 401, message: "No such user" });
    return Response.json({ data: name === "router" ? [{ id: "big" }] : null });
  });
  assertMatch((await mock.ask("Hi")).error, /openrouter: HTTP 402, .*"Insufficient credits"/);
  const { models } = await mock.project.json(["doctor", "--models"], { env });
  assertEquals(models.map(({ ok, detail }) => [ok, detail]), [
    [false, 'HTTP 401, the key was rejected, "No such user"'],
    [false, "answers, but has no models"],
  ]);
});
