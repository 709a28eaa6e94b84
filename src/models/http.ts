import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors.ts";
import { tryJson } from "../lib/json.ts";
import { readBounded } from "../lib/streams.ts";
import { clip } from "../lib/text/phrases.ts";
import type { ModelEndpoint } from "./endpoints.ts";

const ATTEMPTS = 3;
const FIRST_PAUSE_MS = 500;
const MAX_REPLY_BYTES = 16 << 20;

const MEANINGS: Record<number, string> = {
  401: "the key was rejected",
  402: "the account has no credit",
  403: "the key may not do this",
  404: "no such model or address",
  413: "the prompt is too large",
  429: "rate or quota limit",
  503: "overloaded",
  529: "overloaded",
};

/** Why one endpoint gave no answer. The next may still give one. */
export class EndpointFailure extends Error {}

/** Options of {@linkcode request}. */
export interface RequestOptions {
  /** Sent as JSON. Without it the request is a GET. */
  body?: object;
  timeoutSeconds: number;
  signal?: AbortSignal;
}

/** Calls an endpoint and returns its JSON, trying again where the provider says that may help. */
export async function request(
  endpoint: ModelEndpoint,
  path: string,
  { body, timeoutSeconds, signal: cancel }: RequestOptions,
): Promise<unknown> {
  const { api, url, apiKey, fault } = endpoint;
  if (fault) throw new EndpointFailure(fault);
  const headers = new Headers({ "content-type": "application/json" });
  if (api === "anthropic") headers.set("anthropic-version", "2023-06-01");
  if (apiKey && api === "anthropic") headers.set("x-api-key", apiKey);
  else if (apiKey) headers.set("authorization", `Bearer ${apiKey}`);
  const limitMs = Math.ceil(timeoutSeconds * 1000);
  const deadline = performance.now() + limitMs;
  const signal = AbortSignal.any([AbortSignal.timeout(limitMs), ...cancel ? [cancel] : []]);
  // A redirect would carry the key and the prompt to an address that the user did not name.
  const init: RequestInit = {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers,
    signal,
    redirect: "manual",
  };
  try {
    for (let attempt = 1;; attempt++) {
      const response = await fetch(url + path, init);
      const text = await readBounded(response.body, MAX_REPLY_BYTES);
      if (text === undefined) throw new EndpointFailure("its reply is too large");
      const reply = tryJson(text);
      if (response.ok && reply === undefined) {
        throw new EndpointFailure('its reply is not JSON: check the "url"');
      }
      const status = response.ok ? statusWithin(reply) : response.status;
      if (status === undefined) return reply;
      const asked = Number(response.headers.get("retry-after") ?? NaN) * 1000;
      const pause = asked >= 0 ? asked : FIRST_PAUSE_MS * 2 ** (attempt - 1);
      const isLast = attempt === ATTEMPTS || performance.now() + pause > deadline;
      if (isLast || !isPassing(status, text)) {
        throw new EndpointFailure(explain(status, apiKey ? text.replaceAll(apiKey, "…") : text));
      }
      await sleep(pause, undefined, { signal });
    }
  } catch (error) {
    if (error instanceof EndpointFailure) throw error;
    if (cancel?.aborted) throw new EndpointFailure("cancelled");
    if (signal.aborted) throw new EndpointFailure(`no answer in ${timeoutSeconds} s`);
    if (!(error instanceof TypeError)) throw error;
    throw new EndpointFailure(`not reachable (${clip(messageOf(error.cause ?? error), 200)})`);
  }
}

/** OpenRouter has sent status 200 by the time that a provider fails, and says so in the body. */
function statusWithin(reply: unknown): number | undefined {
  const { error, choices } = Object(reply);
  const failure = error ?? choices?.[0]?.error;
  return failure ? Number(failure.code) >= 400 ? Number(failure.code) : 502 : undefined;
}

/** A spent quota has the status of a rate limit, but waiting does not restore it. */
function isPassing(status: number, text: string): boolean {
  return (status >= 500 || [408, 409, 429].includes(status)) &&
    !/insufficient_quota|spend_limit/.test(text);
}

function explain(status: number, text: string): string {
  const meaning = status < 400 ? "a redirect, which is not followed" : MEANINGS[status];
  const said = /"(?:message|error)"\s*:\s*("(?:[^"\\]|\\.)*")/.exec(text)?.[1];
  return [`HTTP ${status}`, meaning, said && clip(said, 300)].filter(Boolean).join(", ");
}
