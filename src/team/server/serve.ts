import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf, Refusal } from "../../core/errors.ts";
import { isLoopback } from "../../lib/http.ts";
import { HOUR_MS } from "../../lib/time.ts";
import { openStorage, type StorageOptions } from "../storage/open.ts";
import { authenticator, jwtChecker, type JwtOptions } from "./authenticate.ts";
import { createHandler, logFault } from "./handler.ts";
import { expireAll } from "./review.ts";

const EXPIRY_INTERVAL_MS = HOUR_MS;
const SHUTDOWN_GRACE_MS = 10_000;

/** How to run a team server. */
export interface ServeOptions extends StorageOptions, JwtOptions {
  host: string;
  port: number;
  rateLimit: number;
  tlsCert?: string;
  tlsKey?: string;
}

/** Serves until `signal` fires, then finishes the requests under way and closes the database. */
export async function serve(options: ServeOptions, signal: AbortSignal): Promise<void> {
  const { host, port, rateLimit } = options;
  const [tls, checkJwt] = [tlsOf(options), jwtChecker(options)];
  await using storage = await openStorage(options);
  const authenticate = authenticator(storage.query, checkJwt);
  const onListen = ({ hostname, port }: Deno.NetAddr) => {
    const address = hostname.includes(":") ? `[${hostname}]` : hostname;
    console.error(`Serving teams at ${tls ? "https" : "http"}://${address}:${port}`);
    if (tls || isLoopback(host)) return;
    console.error("Tokens will cross the network unencrypted unless a proxy in front adds TLS");
  };
  let server: Deno.HttpServer;
  try {
    const handler = createHandler({ storage, authenticate, rateLimit });
    server = Deno.serve({ hostname: host, port, onListen, ...tls }, handler);
  } catch (error) {
    throw new Refusal("unavailable", `Cannot serve on ${host}:${port}: ${messageOf(error)}`);
  }
  const expire = () => expireAll(storage).catch(logFault);
  let expiring = expire();
  const timer = setInterval(() => expiring = expire(), EXPIRY_INTERVAL_MS);
  if (!signal.aborted) await once(signal, "abort");
  clearInterval(timer);
  await Promise.race([Promise.all([server.shutdown(), expiring]), delay(SHUTDOWN_GRACE_MS)]);
}

function tlsOf({ tlsCert, tlsKey }: ServeOptions): Deno.TlsCertifiedKeyPem | undefined {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined) {
    throw new Refusal("usage", "Cannot serve TLS: give both --tls-cert and --tls-key");
  }
  try {
    return { cert: Deno.readTextFileSync(tlsCert), key: Deno.readTextFileSync(tlsKey) };
  } catch (error) {
    throw new Refusal("invalid", `Cannot read --tls-cert or --tls-key: ${messageOf(error)}`);
  }
}
