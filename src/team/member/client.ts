import { setTimeout as delay } from "node:timers/promises";
import { type ErrorCode, messageOf, Refusal } from "../../core/errors.ts";
import { isRecord, tryJson } from "../../lib/json.ts";
import { clip } from "../../lib/text/phrases.ts";
import { readBody } from "../bodies.ts";
import { IDENTITY, type Identity } from "../identity.ts";
import type { Ask } from "../server/endpoints.ts";
import type { Membership } from "./memberships.ts";

const TIMEOUT_MS = 30_000;
const MAX_RATE_WAITS = 3;
/** Long enough for a balancer to drop a dead replica, and short enough for a person. */
const RETRY_DELAYS_MS = [200, 800];
/** Doing these twice is the same as doing them once. */
const REPEATABLE = ["push", "pull", "list", "tokens", "audit"];

const CODES: Record<number, ErrorCode> = {
  400: "invalid",
  401: "denied",
  403: "denied",
  404: "not-found",
  409: "conflict",
  413: "limit",
  429: "limit",
};

type Server = Pick<Membership, "url" | "token">;

/** Calls the endpoints of one tenant, waiting out the rate limit and repeating what is safe to. */
export function clientOf(
  team: Server & { tenant: string },
  progress?: (text: string) => void,
): Ask {
  return (async (name: string, input: object) => {
    const delays = REPEATABLE.includes(name) ? [...RETRY_DELAYS_MS] : [];
    for (let rateWaits = 0;;) {
      try {
        return await send(team, `/v1/tenants/${team.tenant}/${name}`, input);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const { retryAfter, transient } = error.details;
        const seconds = retryAfter && rateWaits++ < MAX_RATE_WAITS ? Number(retryAfter) : 0;
        if (seconds) progress?.(`Waiting ${seconds} s for the server's rate limit`);
        const wait = transient ? delays.shift() : seconds * 1000;
        if (!wait) throw error;
        await delay(wait);
      }
    }
  }) as Ask;
}

/** Asks a server whom a token speaks for. */
export async function whoAmI(server: Server): Promise<Identity> {
  const { data } = IDENTITY.safeParse(await send(server, "/v1/whoami", {}));
  if (data) return data;
  throw notATeamServer(server.url);
}

async function send({ url, token }: Server, path: string, input: object): Promise<object> {
  const { response, text } = await exchange(url, url + path, {
    method: "POST",
    headers: { "authorization": `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify(input),
    // The token is for the address that the user added, and no other.
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const { ok, status, headers } = response;
  const reply = tryJson(text);
  if (ok && isRecord(reply)) return reply;
  if (ok) throw notATeamServer(url);
  const said = isRecord(reply) && typeof reply.error === "string"
    ? clip(reply.error.replaceAll(token, "[redacted]"), 400)
    : status < 400
    ? "redirects are not followed. Add the address that it leads to"
    : "it gave no reason";
  const message = said.startsWith("Cannot ") ? said : `"${url}" answered ${status}: ${said}`;
  const retryAfter = Math.min(Number(headers.get("retry-after")) || 1, 60);
  throw new Refusal(CODES[status] ?? "unavailable", message, {
    status,
    ...isRecord(reply) && Array.isArray(reply.unread) && { unread: reply.unread },
    ...status === 429 && { retryAfter },
    ...status >= 500 && { transient: true },
  });
}

async function exchange(url: string, target: string, request: RequestInit) {
  try {
    const response = await fetch(target, request);
    return { response, text: await readBody(response) };
  } catch (error) {
    const reason = messageOf((error as Error).cause ?? error).split(": ").slice(-2).join(": ");
    throw new Refusal(
      "unavailable",
      `Cannot reach "${url}": ${reason}. Local work goes on; try again later`,
      { transient: !request.signal?.aborted },
    );
  }
}

function notATeamServer(url: string): Refusal {
  return new Refusal("invalid", `Cannot use "${url}": it does not answer as a team server does`);
}
