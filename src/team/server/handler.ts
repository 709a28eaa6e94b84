import { type ErrorCode, messageOf, Refusal } from "../../core/errors.ts";
import { bearerToken } from "../../lib/http.ts";
import { tryJson } from "../../lib/json.ts";
import { redactCredentials } from "../../lib/text/credentials.ts";
import { MAX_BODY_BYTES, readBody } from "../bodies.ts";
import { type Identity, ROLES } from "../identity.ts";
import type { Storage } from "../storage/open.ts";
import type { Authenticate } from "./authenticate.ts";
import { ENDPOINTS, runEndpoint } from "./endpoints.ts";

const WINDOW_MS = 60_000;
const STATUS: Partial<Record<ErrorCode, number>> = { "not-found": 404, "conflict": 409 };

/** What a server is made of. */
export interface HandlerOptions {
  storage: Storage;
  authenticate: Authenticate;
  /** The most requests that one member may make of this replica in a minute. */
  rateLimit: number;
}

/** Answers the team's HTTP API. It keeps nothing between requests but the rate counts. */
export function createHandler({ storage, authenticate, rateLimit }: HandlerOptions) {
  const secondsToWait = rateLimiter(rateLimit);

  async function answer(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    if (pathname === "/health") {
      await storage.query("SELECT 1");
      return Response.json({ ok: true });
    }
    const token = bearerToken(request);
    const who = token && await authenticate(token);
    if (!who) {
      const message = "the token is missing, unknown, expired or revoked";
      return failure(401, "denied", message, { "www-authenticate": "Bearer" });
    }
    const wait = secondsToWait(who);
    if (wait > 0) {
      const message = `over ${rateLimit} requests a minute. Try again in ${wait} s`;
      return failure(429, "limit", message, { "retry-after": String(wait) });
    }
    if (pathname === "/v1/whoami") return Response.json(who);

    const [, tenant, word = ""] = /^\/v1\/tenants\/([^/]+)\/(\w+)$/.exec(pathname) ?? [];
    if (!Object.hasOwn(ENDPOINTS, word)) return failure(404, "not-found", "no such endpoint");
    if (request.method !== "POST") return failure(405, "usage", "use POST", { allow: "POST" });
    const name = word as keyof typeof ENDPOINTS;
    if (tenant !== who.tenant) {
      return failure(403, "denied", `the token is for tenant "${who.tenant}"`);
    }
    const { role } = ENDPOINTS[name];
    if (ROLES.indexOf(who.role) < ROLES.indexOf(role)) {
      return failure(403, "denied", `that needs the role ${role}, and the token has ${who.role}`);
    }
    const text = await readBody(request);
    if (text === undefined) return failure(413, "limit", `over ${MAX_BODY_BYTES} bytes`);
    return Response.json(await runEndpoint(name, tryJson(text), { storage, who }));
  }

  return (request: Request): Promise<Response> =>
    answer(request).catch((error) => {
      if (error instanceof Refusal) {
        const { code, message, details } = error;
        return Response.json({ ...details, code, error: message }, { status: STATUS[code] ?? 400 });
      }
      logFault(error);
      return failure(503, "unavailable", "it cannot answer now; its log says why");
    });
}

/** Writes a fault to the server's log. Clients are not told of its insides. */
export function logFault(error: unknown): void {
  console.error(new Date().toISOString(), JSON.stringify(redactCredentials(messageOf(error))));
}

function failure(status: number, code: ErrorCode, error: string, headers?: HeadersInit): Response {
  return Response.json({ code, error }, { status, headers });
}

function rateLimiter(limit: number): (who: Identity) => number {
  const counts = new Map<string, number>();
  let windowEnd = 0;
  return ({ tenant, person }) => {
    const now = performance.now();
    if (now >= windowEnd) {
      counts.clear();
      windowEnd = now + WINDOW_MS;
    }
    const member = `${tenant} ${person}`;
    const count = (counts.get(member) ?? 0) + 1;
    counts.set(member, count);
    return count > limit ? Math.ceil((windowEnd - now) / 1000) : 0;
  };
}
