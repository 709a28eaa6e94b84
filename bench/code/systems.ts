import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BIN, exec } from "../../tests/support/scratch.ts";
import { installPeer } from "../measure.ts";

/** A code search tool, as the benchmark drives it. */
export interface System {
  name: string;
  program: string;
  env: Record<string, string>;
  /** The folder of a repository that holds its index. */
  state: string;
  index: string[];
  update: string[];
  ask: string;
  serve: string[];
  tool: string;
  /** Finds the paths whose source an answer shows. */
  sourceHeading: RegExp;
}

/** What one run of a command took. */
export interface Cost {
  wallMs: number;
  cpuMs: number;
  peakMb: number;
}

const PEER = "@colbymchenry/codegraph@1.6.1";

/** The built executable. */
export function ours(home: string): System {
  return {
    name: "GraphyLoop",
    program: BIN,
    env: { HOME: home, PATH: Deno.env.get("PATH")! },
    state: ".git/graphyloop",
    index: ["index"],
    update: ["index"],
    ask: "context",
    serve: ["mcp"],
    tool: "code_context",
    sourceHeading: /^## (.+):\d+-\d+$/gm,
  };
}

/** The peer, through its own launcher, with its telemetry, downloads and daemon off. */
export async function peer(home: string): Promise<System> {
  const platform = `${Deno.build.os}-${Deno.build.arch === "x86_64" ? "x64" : "arm64"}`;
  const off = ["UPDATE_CHECK", "DOWNLOAD", "DAEMON", "INSTALL_REFRESH"];
  return {
    name: "codegraph",
    program: join(await installPeer(PEER), `@colbymchenry/codegraph-${platform}/bin/codegraph`),
    env: {
      ...ours(home).env,
      ...Object.fromEntries(off.map((name) => [`CODEGRAPH_NO_${name}`, "1"])),
      DO_NOT_TRACK: "1",
      CODEGRAPH_TELEMETRY: "0",
    },
    state: ".codegraph",
    index: ["init", "-y", "."],
    update: ["sync"],
    ask: "explore",
    serve: ["serve", "--mcp"],
    tool: "codegraph_explore",
    sourceHeading: /^\*\*`(.+?)`\*\*.*\n\n```/gm,
  };
}

/** Runs one of a system's commands under GNU time. */
export async function costOf({ program, env }: System, cwd: string, args: string[]): Promise<Cost> {
  const start = performance.now();
  const timed = ["-f", "%U %S %M", program, ...args];
  const { code, stderr } = await exec("/usr/bin/time", timed, { cwd, env });
  const wallMs = performance.now() - start;
  if (code !== 0) throw new Error(`Cannot run "${program} ${args.join(" ")}": ${stderr}`);
  const [user, system, kilobytes] = stderr.trim().split("\n").at(-1)!.split(" ").map(Number);
  return { wallMs, cpuMs: (user! + system!) * 1000, peakMb: kilobytes! / 1024 };
}

/** Starts a system's MCP server in a repository. */
export async function serve({ program: command, serve: args, env, tool }: System, cwd: string) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, cwd, env, stderr: "ignore" }));
  async function call(name: string, input: Record<string, unknown>): Promise<string> {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(`Cannot ask ${name} ${JSON.stringify(input)}: ${content[0].text}`);
    return content[0].text;
  }
  return {
    call,
    ask: (query: string) => call(tool, { query }),
    [Symbol.asyncDispose]: (): Promise<void> => client.close(),
  };
}
