// @ts-types="@modelcontextprotocol/sdk/server/stdio"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { within } from "../lib/process.ts";
import { Refusal } from "../core/errors.ts";
import { offeredTools } from "./call_tool.ts";
import { locateProject } from "../core/project/location.ts";
import { warmUp } from "../core/sandbox/warm_up.ts";
import { MAX_REQUEST_BYTES } from "./limits.ts";
import { createServer } from "./server.ts";

const WARM_UP_DELAY_MS = 50;
const LAST_CALLS_MS = 10_000;

/** Serves one client on standard input and output, until it leaves. */
export async function serveStdio(): Promise<void> {
  const gone = new AbortController();
  const calls = new Set<Promise<unknown>>();
  const server = createServer({
    signal: gone.signal,
    onCall: (done) => {
      calls.add(done);
      done.finally(() => calls.delete(done));
    },
    locate: async (requested) => {
      try {
        return locateProject(requested);
      } catch (error) {
        if (requested || !server.getClientCapabilities()?.roots) throw error;
        const [root] = (await server.listRoots()).roots;
        if (!root) throw error;
        return locateProject(undefined, fileURLToPath(root.uri));
      }
    },
  });
  // Once the tool list is on its way, so that the first call need not wait for the engine.
  server.oninitialized = () => setTimeout(warmUp, WARM_UP_DELAY_MS, "memory");
  const limit = { maxBufferSize: MAX_REQUEST_BYTES };
  await server.connect(new StdioServerTransport(process.stdin, process.stdout, limit));
  const overflowed = await new Promise((resolve) => {
    process.stdin.on("end", () => resolve(false));
    // The transport closes by itself only when it has lost its place in the stream.
    server.onclose = () => resolve(true);
  });
  // Requests that were piped in just before the end still get their answers.
  const turn = () => new Promise((resolve) => setTimeout(resolve));
  await offeredTools();
  await turn();
  gone.abort();
  await within(LAST_CALLS_MS, Promise.all(calls));
  await turn();
  if (overflowed) throw new Refusal("limit", "Cannot go on serving: a request was over 32 MB");
}
