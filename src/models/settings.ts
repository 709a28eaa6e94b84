import * as z from "zod";
import { endpointAddress, keyName } from "../core/endpoint_settings.ts";

/** The providers that an endpoint needs only to name. */
export const MODEL_PRESETS = {
  deepseek: {
    api: "openai",
    url: "https://api.deepseek.com",
    key: "DEEPSEEK_API_KEY",
    smart: "deepseek-v4-pro",
    economy: "deepseek-v4-flash",
  },
  anthropic: {
    api: "anthropic",
    url: "https://api.anthropic.com/v1",
    key: "ANTHROPIC_API_KEY",
    smart: "claude-sonnet-5-5",
    economy: "claude-haiku-5-5",
  },
  openai: {
    api: "openai",
    url: "https://api.openai.com/v1",
    key: "OPENAI_API_KEY",
    smart: "gpt-5.4",
    economy: "gpt-5.4-mini",
  },
  openrouter: { api: "openai", url: "https://openrouter.ai/api/v1", key: "OPENROUTER_API_KEY" },
  ollama: { api: "openai", url: "http://127.0.0.1:11434/v1" },
} as const;

const endpoint = z.strictObject({
  preset: z.enum(Object.keys(MODEL_PRESETS) as (keyof typeof MODEL_PRESETS)[]).optional()
    .describe("A provider whose settings fill in the rest"),
  api: z.enum(["openai", "anthropic"]).optional().describe("The protocol; openai by default"),
  url: endpointAddress.optional().describe("The address, up to and with any /v1"),
  key: keyName,
  smart: z.string().min(1).optional().describe("The model for planning and answers"),
  economy: z.string().min(1).optional().describe("The model for summaries"),
}).refine(({ preset, url }) => preset ?? url, 'give "preset" or "url"');

/** The `models` section of the config. */
export const modelsSettings = z.strictObject({
  endpoints: z.array(endpoint).optional()
    .describe("Tried in order. When absent: DeepSeek, if DEEPSEEK_API_KEY is set"),
  timeoutSeconds: z.number().positive().max(3600).default(120)
    .describe("Time limit of one endpoint, retries included"),
  maxTokens: z.int().positive().default(8192).describe("The longest answer"),
}).prefault({});
