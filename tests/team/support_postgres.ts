import { assert } from "@std/assert";
import { join } from "node:path";
import postgres from "postgres";

export const DATABASE_URL = Deno.env.get("GRAPHYLOOP_TEST_DATABASE_URL");
export const POSTGRES_BIN = Deno.env.get("GRAPHYLOOP_TEST_POSTGRES_BIN");

/** An empty schema of its own in the test database. */
export async function scratchSchema() {
  assert(DATABASE_URL, "Set GRAPHYLOOP_TEST_DATABASE_URL to a PostgreSQL server");
  const schema = `test_${crypto.randomUUID().replaceAll("-", "")}`;
  const sql = postgres(DATABASE_URL, { max: 1, onnotice() {} });
  await sql.unsafe(`CREATE SCHEMA ${schema}`);
  const url = new URL(DATABASE_URL);
  url.searchParams.set("search_path", schema);
  return {
    url: url.href,
    async [Symbol.asyncDispose]() {
      await sql.unsafe(`DROP SCHEMA ${schema} CASCADE`);
      await sql.end();
    },
  };
}

/** A cluster of its own on loopback, which can be crashed and started again. */
export async function scratchCluster(bin = POSTGRES_BIN) {
  assert(bin, "Set GRAPHYLOOP_TEST_POSTGRES_BIN to the folder of initdb");
  const dir = await Deno.makeTempDir({ prefix: "graphyloop-postgres-" });
  const asRoot = Deno.uid() === 0;
  const run = async (program: string, ...args: string[]) => {
    const { success, stderr } = await new Deno.Command(program, { args, cwd: dir }).output();
    if (!success) throw new Error(`${program} ${args}: ${new TextDecoder().decode(stderr)}`);
  };
  // PostgreSQL refuses to run as root.
  const tool = (name: string, ...args: string[]) =>
    asRoot
      ? run("runuser", "-u", "postgres", "--", join(bin, name), ...args)
      : run(join(bin, name), ...args);
  if (asRoot) await run("chown", "postgres", dir);
  await tool("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N", dir);
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const { port } = listener.addr;
  listener.close();
  const options = `-h 127.0.0.1 -p ${port} -k ''`;
  const start = () => tool("pg_ctl", "start", "-D", dir, "-l", join(dir, "log"), "-o", options);
  const crash = () => tool("pg_ctl", "stop", "-D", dir, "-m", "immediate");
  await start();
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    start,
    crash,
    async [Symbol.asyncDispose]() {
      if (await Deno.stat(join(dir, "postmaster.pid")).catch(() => false)) await crash();
      await Deno.remove(dir, { recursive: true });
    },
  };
}
