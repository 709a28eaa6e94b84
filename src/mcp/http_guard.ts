import { timingSafeEqual } from "node:crypto";
import { Buffer } from "node:buffer";
import { sha256 } from "../lib/hash.ts";
import { bearerToken, isLoopback } from "../lib/http.ts";

/** Who may send requests. */
export interface Admission {
  token: string;
  /** Host names, beside the loopback ones. */
  hosts: string[];
  /** Each as a browser sends it. */
  origins: string[];
}

/** A refusal as a JSON-RPC error with an HTTP status. */
export function refusal(status: number, message: string, headers?: HeadersInit): Response {
  const body = { jsonrpc: "2.0", id: null, error: { code: -32000, message } };
  return Response.json(body, { status, headers });
}

/** Turns a request away, or returns `undefined` to let it in. */
export function reject(request: Request, { token, hosts, origins }: Admission) {
  const { headers } = request;
  // A web page can point its own name at this machine, but cannot hide that name.
  const host = headers.get("host")?.toLowerCase() ?? "";
  const name = host.replace(/:\d+$/, "");
  if (!isLoopback(name) && !hosts.some((allowed) => [name, host].includes(allowed.toLowerCase()))) {
    return refusal(403, "This Host is not allowed: start the server with --allow-host");
  }
  const origin = headers.get("origin");
  if (origin !== null && origin !== `http://${host}` && !origins.includes(origin)) {
    return refusal(403, "This Origin is not allowed: start the server with --allow-origin");
  }
  const given = bearerToken(request) ?? "";
  if (timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(token)))) return undefined;
  return refusal(401, "Send the server's token as a bearer token", {
    "www-authenticate": "Bearer",
  });
}
