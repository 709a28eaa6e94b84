import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { assertEquals } from "@std/assert";
import { BIN, type Scratch } from "./scratch.ts";

/** Starts the executable's MCP server in a scratch project and connects the SDK's client. */
export async function connect(
  project: Pick<Scratch, "root" | "env">,
  { cwd = project.root, env = {}, capabilities = {} } = {},
) {
  const client = new Client({ name: "test", version: "1" }, { capabilities });
  const transport = new StdioClientTransport({
    command: BIN,
    args: ["mcp"],
    cwd,
    env: { ...project.env, ...env },
  });
  await client.connect(transport);
  /** A tool's reply as the model reads it. */
  const text = async (name: string, args = {}): Promise<string> =>
    (await client.callTool({ name, arguments: args })).content[0].text;
  return {
    client,
    pid: transport.pid as number,
    text,
    /** A tool's reply, parsed. A refusal is `{ ok: false, error, code }`. */
    call: async (name: string, args = {}) => JSON.parse(await text(name, args)),
    [Symbol.asyncDispose]: (): Promise<void> => client.close(),
  };
}

/** Starts `mcp --http` on a free port. */
export async function serve(project, ...flags: string[]) {
  const child = new Deno.Command(BIN, {
    args: ["mcp", "--http", "--port", "0", ...flags],
    cwd: project.root,
    env: project.env,
    clearEnv: true,
    stderr: "piped",
  }).spawn();
  let log = "";
  for await (
    const text of child.stderr.pipeThrough(new TextDecoderStream()).values({ preventCancel: true })
  ) {
    if (/Token: \w+\n/.test(log += text)) break;
  }
  const [, url, token] = /(http:\S+)\nToken: (\w+)/.exec(log);
  return {
    url: new URL(url),
    authorization: `Bearer ${token}`,
    async [Symbol.asyncDispose]() {
      child.kill("SIGTERM");
      assertEquals((await child.status).code, 0);
    },
  };
}
