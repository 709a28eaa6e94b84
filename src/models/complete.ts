import { join } from "node:path";
import * as z from "zod";
import { loadConfig } from "../core/config.ts";
import { Refusal } from "../core/errors.ts";
import { userFolder } from "../core/project/home.ts";
import type { Location } from "../core/project/location.ts";
import type { Project } from "../core/project/project.ts";
import { inheritedSecrets, redactorFor, redactorOf } from "../secrets/mod.ts";
import { endpointsOf, keysOf, type ModelEndpoint, type Tier } from "./endpoints.ts";
import { EndpointFailure, request } from "./http.ts";
import { MODEL_PRESETS } from "./settings.ts";

/** What to ask a model. */
export interface ModelQuestion {
  tier: Tier;
  system?: string;
  prompt: string;
  signal?: AbortSignal;
}

/** A model's answer. */
export interface ModelAnswer {
  text: string;
  model: string;
  endpoint: string;
  /** Whether it stopped at `models.maxTokens`. */
  truncated: boolean;
  /** Why each earlier endpoint gave none. */
  failures: string[];
}

const OPENAI_REPLY = z.object({
  choices: z.array(z.object({
    message: z.object({ content: z.string().nullish() }),
    finish_reason: z.string().nullish(),
  })),
}).transform(({ choices: [first] }) => ({
  text: first?.message.content ?? "",
  truncated: first?.finish_reason === "length",
}));

const ANTHROPIC_REPLY = z.object({
  content: z.array(z.object({ text: z.string().optional() })),
  stop_reason: z.string().nullish(),
}).transform(({ content, stop_reason }) => ({
  text: content.map(({ text }) => text ?? "").join(""),
  truncated: stop_reason === "max_tokens",
}));

/** Whether the user has an endpoint that can be called. It makes no request. */
export function directModelConfigured(project: Project): boolean {
  return endpointsOf(project.config.models, keysOf(project)).some(({ fault }) => !fault);
}

/** Asks the first of the user's endpoints that answers. The project's secrets are not sent. */
export async function complete(
  location: Location | undefined,
  { tier, system, prompt, signal }: ModelQuestion,
): Promise<ModelAnswer> {
  const { models } = loadConfig(location?.root);
  const { timeoutSeconds, maxTokens } = models;
  const redact = location ? redactorFor(location) : redactorOf(inheritedSecrets());
  const failures: string[] = [];
  const safe = { system: system && redact(system), prompt: redact(prompt) };
  for (const endpoint of endpointsOf(models, keysOf(location))) {
    const model = endpoint.models[tier];
    const { path, body, reply } = protocolOf(endpoint, safe, maxTokens);
    try {
      const { data } = reply.safeParse(
        await request(endpoint, path, { body: { model, ...body }, timeoutSeconds, signal }),
      );
      if (!data) throw new EndpointFailure('its reply is of another protocol: check the "api"');
      if (!data.text.trim()) {
        throw new EndpointFailure(
          data.truncated ? 'it used up "models.maxTokens" before answering' : "its answer is empty",
        );
      }
      return { ...data, text: redact(data.text), model, endpoint: endpoint.name, failures };
    } catch (error) {
      if (!(error instanceof EndpointFailure)) throw error;
      failures.push(`${endpoint.name}: ${redact(error.message)}`);
      if (signal?.aborted) break;
    }
  }
  const reason = failures.join("; ") ||
    `none is set up. Run "graphyloop secrets set DEEPSEEK_API_KEY", or list "models.endpoints" in "${
      join(userFolder(), "config.json")
    }"`;
  throw new Refusal("unavailable", `Cannot ask a model: ${reason}`);
}

function protocolOf(
  { api, name, url }: ModelEndpoint,
  { system, prompt }: Pick<ModelQuestion, "system" | "prompt">,
  maxTokens: number,
) {
  const user = { role: "user", content: prompt };
  if (api === "anthropic") {
    const body = { system, messages: [user], max_tokens: maxTokens };
    return { path: "/messages", body, reply: ANTHROPIC_REPLY };
  }
  // OpenAI's reasoning models reject the older name, which is the only one that others all know.
  const isOpenAi = name === "openai" || url.startsWith(MODEL_PRESETS.openai.url);
  const messages = system ? [{ role: "system", content: system }, user] : [user];
  const body = { messages, [isOpenAi ? "max_completion_tokens" : "max_tokens"]: maxTokens };
  return { path: "/chat/completions", body, reply: OPENAI_REPLY };
}
