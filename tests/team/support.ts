import { join } from "node:path";
import * as memory from "../../src/memory/engine/calls.ts";
import * as sharing from "../../src/team/engine/calls.ts";
import { clientOf } from "../../src/team/member/client.ts";
import { authenticator, jwtChecker } from "../../src/team/server/authenticate.ts";
import { runEndpoint } from "../../src/team/server/endpoints.ts";
import { createHandler } from "../../src/team/server/handler.ts";
import { prepare } from "../../src/team/storage/open.ts";
import { openPostgres } from "../../src/team/storage/postgres.ts";
import { openSqlite } from "../../src/team/storage/sqlite.ts";
import { pull, push } from "../../src/team/member/sync.ts";
import { engineContext } from "../support/engine.ts";
import { BIN } from "../support/scratch.ts";
import { scratchSchema } from "./support_postgres.ts";
import { needs } from "../support/needs.ts";

export const AUDIT_KEY = "an audit key that is only for tests";

/** Registers one test for each kind of storage. */
export function onEachStorage(name: string, test: (kind: string) => Promise<void>) {
  Deno.test(`SQLite: ${name}`, () => test("sqlite"));
  needs("PostgreSQL")(name, () => test("postgres"));
}

/** A scratch folder. */
export async function folder() {
  const path = await Deno.realPath(await Deno.makeTempDir({ prefix: "graphyloop-" }));
  return { path, [Symbol.asyncDispose]: () => Deno.remove(path, { recursive: true }) };
}

/** Opens an empty database of a kind, as often as it is called. */
export async function opener(stack: AsyncDisposableStack, kind: string) {
  if (kind === "postgres") {
    const { url } = stack.use(await scratchSchema());
    return () => openPostgres(url);
  }
  const { path } = stack.use(await folder());
  return () => openSqlite(join(path, "team.db"));
}

/** A server in this process, on loopback. What it makes is cleared away with it. */
export async function team(kind = "sqlite", { rateLimit = 1e6, checkJwt = jwtChecker({}) } = {}) {
  const stack = new AsyncDisposableStack();
  const storage = stack.use(await prepare(kind, await opener(stack, kind), AUDIT_KEY));
  const authenticate = authenticator(storage.query, checkJwt);
  const server = stack.use(Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    createHandler({ storage, authenticate, rateLimit }),
  ));
  const url = `http://127.0.0.1:${server.addr.port}`;
  const self = {
    url,
    storage,
    /** A new token, and a client that holds it. */
    async admit(person: string, role = "contributor", tenant = "acme") {
      const who = { tenant, person: "operator", role: "admin" };
      const { id, token } = await runEndpoint("token", { person, role }, { storage, who });
      return { id, token, ask: clientOf({ url, token, tenant }) };
    },
    /** A new member with a project of their own. */
    async join(person: string, role?: string) {
      return stack.use(await member((await self.admit(person, role)).ask));
    },
    /** The status and body of one request. */
    async post(path: string, token?: string, body: unknown = {}) {
      const response = await fetch(url + path, {
        method: "POST",
        headers: token ? { authorization: `Bearer ${token}` } : {},
        body: typeof body === "string" ? body : JSON.stringify(body),
      });
      return { status: response.status, headers: response.headers, ...await response.json() };
    },
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
  return self;
}

/** A project with the real engine and the real sync, in this process. */
export async function member(ask?) {
  const root = await folder();
  const context = await engineContext(root.path, join(root.path, "state"));
  const bound = (functions) =>
    Object.fromEntries(
      Object.entries(functions).map(([name, run]) => [name, (...args) => run(context, ...args)]),
    );
  const channel = {
    sharing: bound(sharing),
    redact: String,
    team: "team",
    ask,
    progress() {},
    onMerge() {},
  };
  const self = {
    ...bound(memory),
    ...channel.sharing,
    context,
    channel,
    ask,
    /** Stores a shared memory and returns its id. */
    note: async (content: string, more = {}) =>
      (await memory.remember(context, { content, share: true, ...more })).id,
    push: (approvals = []) => push(channel, approvals),
    pull: (options?) => pull(channel, options),
    /** Merges a bundle of all that another member shares. */
    importFrom: (other, signer?: string) =>
      self.takeBundle(JSON.parse(JSON.stringify(other.bundleItems([]))), { name: "file", signer }),
    row: (id: string) => context.store.get("SELECT * FROM memories WHERE id = ?", id),
    rows: () => context.store.all("SELECT * FROM memories ORDER BY id"),
    async [Symbol.asyncDispose]() {
      context[Symbol.dispose]();
      await root[Symbol.asyncDispose]();
    },
  };
  return self;
}

/** Gives a verdict as an admin who has just read the records. */
export async function readAndReview(ask, verdict: string, ids: string[]) {
  const { items } = await ask("list", { limit: 1000 });
  const read = items.filter(({ id }) => ids.includes(id)).map(({ digest }) => digest);
  return await ask("review", { verdict, ids, read });
}

/** An offer of a new memory, as a client would make it. */
export function offer(id: string, content = `About ${id}`, more = {}) {
  const version = crypto.getRandomValues(new Uint8Array(8)).toHex();
  const memory = { type: "lesson", content, createdAt: 1, updatedAt: 1, ...more };
  return { item: { id, version, ancestors: [], state: "open", memory }, expected: null };
}

/** Starts the executable's server and waits until it listens. */
export async function serveProcess(env: Record<string, string>, ...flags: string[]) {
  const args = ["team", "serve", "--port", "0", ...flags];
  const options = { args, env, clearEnv: true, stdin: "null", stdout: "null", stderr: "piped" };
  const child = new Deno.Command(BIN, options).spawn();
  const listening = Promise.withResolvers<string>();
  let log = "";
  const ended = (async () => {
    for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
      const url = /Serving teams at (\S+)\n/.exec(log += text)?.[1];
      if (url) listening.resolve(url);
    }
    listening.reject(new Error(`The server did not start: ${log}`));
    return await child.status;
  })();
  let stopping;
  const stop = (signal = "SIGTERM") => stopping ??= (child.kill(signal), ended);
  return { url: await listening.promise, stop, [Symbol.asyncDispose]: () => stop() };
}
