import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { BIN } from "../../tests/support/scratch.ts";
import { LOOPBACK_ONLY } from "../proof/copy.ts";

/** What a benchmark reads of the replies. */
export interface Reply {
  passed?: boolean;
  running?: boolean;
  soFar?: string[];
  outcome?: string;
  checks?: { name: string; counts?: object; reused?: boolean; leftOut?: string }[];
}

/** A client of the MCP server that counts what its calls cost. */
export class Agent implements AsyncDisposable {
  calls = 0;
  /** Calls that only went on waiting for a long check. They count among `calls` too. */
  waits = 0;
  tokens = 0;
  milliseconds = 0;
  wholeSuites = 0;
  readonly #client = new Client({ name: "bench", version: "1" });

  constructor(private readonly log?: (line: string) => void) {}

  /** Starts the server in a network namespace with loopback only. */
  async connect(cwd: string, env: Record<string, string>): Promise<void> {
    const [command, ...args] = [...LOOPBACK_ONLY, BIN, "mcp"];
    await this.#client.connect(new StdioClientTransport({ command: command!, args, cwd, env }));
  }

  /** Calls a tool, and returns its text. */
  async text(name: string, args: Record<string, unknown>): Promise<string> {
    const start = performance.now();
    const { content } = await this.#client.callTool({ name, arguments: args });
    const { text } = (content as { text: string }[])[0]!;
    const [spent, tokens] = [performance.now() - start, encode(text).length];
    this.calls++;
    this.tokens += tokens;
    this.milliseconds += spent;
    this.log?.(
      `${name} ${JSON.stringify(args)}: ${Math.round(spent)} ms, ${tokens} tokens\n${text}\n`,
    );
    return text;
  }

  /** Calls `verify` until its checks end, or until it gives a verdict that is `enough`. */
  async verify(args: Record<string, unknown>, enough?: (reply: Reply) => boolean): Promise<Reply> {
    const reply: Reply = JSON.parse(await this.text("verify", args));
    if (reply.running && !enough?.(reply)) {
      this.waits++;
      return this.verify(args, enough);
    }
    const ranWhole = reply.checks?.some(({ counts, reused, leftOut }) =>
      counts && !reused && !leftOut
    );
    if (ranWhole) this.wholeSuites++;
    return reply;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#client.close();
  }
}
