import { serveStdio as serve } from "@modelcontextprotocol/server/stdio";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { within } from "../lib/process.ts";
import { offeredTools } from "./call_tool.ts";
import { locateProject } from "../core/project/location.ts";
import { giveUpNetwork } from "../core/sandbox/network.ts";
import { warmUp } from "../core/sandbox/warm_up.ts";
import { createServer, type ServerOptions } from "./server.ts";
import { StdioTransport } from "./stdio_transport.ts";

const WARM_UP_DELAY_MS = 50;
const LAST_CALLS_MS = 10_000;

/** Serves one client on standard input and output, until it leaves. */
export async function serveStdio(): Promise<void> {
  giveUpNetwork({ servesProjects: true });
  const gone = new AbortController();
  const calls = new Set<Promise<unknown>>();
  const options: ServerOptions = {
    signal: gone.signal,
    onCall: (replied) => {
      calls.add(replied);
      replied.finally(() => calls.delete(replied));
    },
    locate: async (requested, firstRoot) => {
      try {
        return locateProject(requested);
      } catch (error) {
        const root = !requested && await firstRoot();
        if (!root) throw error;
        return locateProject(undefined, fileURLToPath(root));
      }
    },
  };
  const connection = serve(({ era }) => {
    // Once the tool list is on its way, so that the first call need not wait for the engine.
    setTimeout(warmUp, WARM_UP_DELAY_MS, "memory");
    return createServer(era, options);
  }, { transport: new StdioTransport() });
  await new Promise((resolve) => process.stdin.on("end", resolve));
  // Requests that were piped in just before the end still get their answers.
  const turn = () => new Promise((resolve) => setTimeout(resolve));
  await offeredTools();
  await turn();
  gone.abort();
  await within(LAST_CALLS_MS, Promise.all(calls));
  await turn();
  await connection.close();
}
