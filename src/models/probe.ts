import * as z from "zod";
import { loadConfig } from "../core/config.ts";
import type { Location } from "../core/project/location.ts";
import { quoteList } from "../lib/text/phrases.ts";
import { endpointsOf, keysOf, type ModelEndpoint } from "./endpoints.ts";
import { EndpointFailure, request } from "./http.ts";

const PROBE_SECONDS = 10;
// Ollama gives `null` until a model has been pulled.
const MODEL_LIST = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

/** How one endpoint is doing. */
export interface ModelHealth {
  endpoint: string;
  url: string;
  ok: boolean;
  detail: string;
}

/**
 * Asks each of the user's endpoints for its list of models, which costs no tokens. `location` is the
 * project whose vault may hold their keys.
 */
export function probeModels(
  { location, signal }: { location?: Location; signal?: AbortSignal } = {},
): Promise<ModelHealth[]> {
  const { models } = loadConfig();
  const options = { timeoutSeconds: Math.min(models.timeoutSeconds, PROBE_SECONDS), signal };
  return Promise.all(
    endpointsOf(models, keysOf(location)).map(async (endpoint) => {
      const { origin, pathname } = new URL(endpoint.url);
      const about = { endpoint: endpoint.name, url: origin + pathname };
      try {
        // OpenRouter lists its models for any key.
        if (endpoint.name === "openrouter") await request(endpoint, "/key", options);
        const reply = await request(endpoint, "/models", options);
        return { ...about, ...judge(endpoint, reply) };
      } catch (error) {
        if (!(error instanceof EndpointFailure)) throw error;
        return { ...about, ok: false, detail: error.message };
      }
    }),
  );
}

function judge({ models }: ModelEndpoint, reply: unknown): Pick<ModelHealth, "ok" | "detail"> {
  const list = MODEL_LIST.safeParse(reply).data;
  if (!list) return { ok: false, detail: 'its reply is not a list of models: check the "url"' };
  const offered = list.data?.map(({ id }) => id) ?? [];
  if (offered.length === 0) return { ok: false, detail: "answers, but has no models" };
  const wanted = [...new Set(Object.values(models))];
  // A list may give only the dated or tagged form of a name, and only its first page.
  const unlisted = wanted.filter((model) => !offered.some((id) => id.startsWith(model)));
  const detail = unlisted.length > 0
    ? `answers, but does not list ${quoteList(unlisted)}`
    : `offers ${quoteList(wanted)}`;
  return { ok: true, detail };
}
