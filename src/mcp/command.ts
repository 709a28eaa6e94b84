import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import { globalOperation } from "../core/operation.ts";

/** `graphyloop mcp`. */
export const mcp = globalOperation({
  command: "mcp",
  summary: "Serve the tools over MCP",
  details: "By default on standard input and output. With --http, every request needs the token " +
    "in GRAPHYLOOP_HTTP_TOKEN; without that variable, one is made and printed.",
  input: z.object({
    http: z.boolean().optional(),
    port: z.int().min(0).max(65_535).optional(),
    host: z.string().min(1).optional(),
    stateful: z.boolean().optional(),
    project: z.array(z.string()).optional(),
    allowHost: z.array(z.string()).optional(),
    allowOrigin: z.array(z.url()).optional(),
  }),
  help: {
    http: "Use Streamable HTTP, at /mcp",
    port: "7341 by default; 0 takes a free one",
    host: "The address to listen on; 127.0.0.1 by default",
    stateful: "Keep sessions, which shutdown and older clients' approval dialogs need",
    project: "A project to serve; by default the one you are in",
    allowHost: "A name that clients may reach it by; required off loopback",
    allowOrigin: "A web origin whose requests are accepted",
  },
  effect: "write",
  network: true,
  interruptible: true,
  async run({ http, ...options }, { signal }) {
    if (http) await (await import("./http.ts")).serveHttp(options, signal);
    else if (Object.keys(options).length > 0) {
      throw new Refusal("usage", "Cannot run mcp: those flags are for --http");
    } else await (await import("./stdio.ts")).serveStdio();
    return {};
  },
  text: () => "",
});
