import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport as Transport,
} from "@modelcontextprotocol/server";
import { resolve } from "node:path";
import { messageOf, Refusal } from "../core/errors.ts";
import type { Locator } from "../core/perform.ts";
import { ifPresent } from "../lib/files.ts";
import { sha256 } from "../lib/hash.ts";
import { isLoopback } from "../lib/http.ts";
import { locateProject, locationAt } from "../core/project/location.ts";
import { quoteList } from "../lib/text/phrases.ts";
import { refusal, reject } from "./http_guard.ts";
import { MAX_REQUEST_BYTES } from "./limits.ts";
import { createServer } from "./server.ts";

const DEFAULT_PORT = 7341;
const MIN_TOKEN_LENGTH = 16;
/** Clients rarely say goodbye, so past this many the least recently used session is closed. */
const MAX_SESSIONS = 256;
const BODY_LIMIT = { maxRequestBodySize: MAX_REQUEST_BYTES };

/** The flags of `mcp --http`. */
export interface HttpOptions {
  port?: number;
  host?: string;
  stateful?: boolean;
  project?: string[];
  allowHost?: string[];
  allowOrigin?: string[];
}

/** Serves the tools on Streamable HTTP until `signal` fires. */
export async function serveHttp(options: HttpOptions, signal: AbortSignal): Promise<void> {
  const { port = DEFAULT_PORT, host = "127.0.0.1", allowHost = [], allowOrigin = [] } = options;
  const refuse = (fault: string) => new Refusal("usage", `Cannot serve: ${fault}`);
  if (!isLoopback(host) && allowHost.length === 0) {
    throw refuse(`"${host}" is not loopback, so name the hosts that clients use with --allow-host`);
  }
  const origins = allowOrigin.map((url) => {
    // Not `origin`, which is "null" for an extension's scheme, as it is for any sandboxed page.
    const { protocol, host } = new URL(url);
    if (host) return `${protocol}//${host}`;
    throw refuse(`"${url}" is not an origin. Give one such as "http://localhost:3000"`);
  });
  const given = Deno.env.get("GRAPHYLOOP_HTTP_TOKEN");
  if (given !== undefined && given.length < MIN_TOKEN_LENGTH) {
    throw refuse(`GRAPHYLOOP_HTTP_TOKEN needs at least ${MIN_TOKEN_LENGTH} characters`);
  }
  // Checks inherit our environment, and the project's code has no need of the token.
  Deno.env.delete("GRAPHYLOOP_HTTP_TOKEN");
  const token = given ?? crypto.getRandomValues(new Uint8Array(24)).toHex();
  const roots = (options.project ?? [undefined]).map((path) => locateProject(path).root);
  const locate = confinedTo(roots);
  const sessions = new Sessions(locate, signal, options.stateful === true);
  // Revision 2026-07-28 has no sessions: all that tells its clients apart is what they call themselves.
  const thisStart = crypto.randomUUID();
  const sessionOf = options.stateful
    ? (client?: object) => sha256(JSON.stringify([thisStart, client]))
    : undefined;
  const modern = createMcpHandler(({ era }) => createServer(era, { locate, signal, sessionOf }), {
    ...BODY_LIMIT,
    legacy: "reject",
  });
  signal.addEventListener("abort", modern.close);

  const handle = async (request: Request) => {
    const refused = reject(request, { token, hosts: allowHost, origins });
    if (refused) return refused;
    if (new URL(request.url).pathname !== "/mcp") return refusal(404, "The endpoint is /mcp");
    const isLegacy = await isLegacyRequest(request, undefined, BODY_LIMIT);
    return isLegacy ? sessions.handle(request) : modern.fetch(request);
  };
  const onListen = ({ hostname, port }: Deno.NetAddr) => {
    const address = hostname.includes(":") ? `[${hostname}]` : hostname;
    console.error(`Serving ${quoteList(roots)} at http://${address}:${port}/mcp`);
    if (given === undefined) console.error(`Token: ${token}`);
  };
  try {
    await Deno.serve({ hostname: host, port, signal, onListen }, handle).finished;
  } catch (error) {
    throw new Refusal("unavailable", `Cannot serve on ${host}:${port}: ${messageOf(error)}`);
  }
}

function confinedTo(roots: string[]): Locator {
  return (requested) => {
    const root = requested === undefined
      ? roots.length === 1 && roots[0]
      : roots.find((known) => known === ifPresent(() => Deno.realPathSync(resolve(requested))));
    if (root) return locationAt(root);
    throw new Refusal(
      "denied",
      `This server works only on ${quoteList(roots)}: pass one as "project"`,
    );
  };
}

/** Serves the revisions before 2026-07-28. */
class Sessions {
  readonly #open = new Map<string, Transport>();

  constructor(readonly locate: Locator, readonly signal: AbortSignal, readonly stateful: boolean) {
    signal.addEventListener("abort", () => this.#open.forEach((transport) => transport.close()));
  }

  async handle(request: Request): Promise<Response> {
    if (!this.stateful && request.method !== "POST") {
      return refusal(405, "A stateless server takes only POST", { allow: "POST" });
    }
    const id = this.stateful ? request.headers.get("mcp-session-id") : null;
    const transport = id === null ? await this.#start() : this.#open.get(id);
    if (!transport) return refusal(404, "This session has ended: initialize again");
    if (id !== null) this.#touch(id, transport);
    return await transport.handleRequest(request);
  }

  async #start(): Promise<Transport> {
    const transport: Transport = new Transport({
      ...BODY_LIMIT,
      enableJsonResponse: !this.stateful,
      sessionIdGenerator: this.stateful ? () => crypto.randomUUID() : undefined,
      onsessioninitialized: (id) => this.#touch(id, transport),
      onsessionclosed: (id) => void this.#open.delete(id),
    });
    await createServer("legacy", { locate: this.locate, signal: this.signal }).connect(transport);
    return transport;
  }

  #touch(id: string, transport: Transport): void {
    this.#open.delete(id);
    this.#open.set(id, transport);
    if (this.#open.size <= MAX_SESSIONS) return;
    const [oldestId, oldest] = this.#open.entries().next().value!;
    this.#open.delete(oldestId);
    oldest.close();
  }
}
