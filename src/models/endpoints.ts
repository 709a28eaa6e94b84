import type { Config } from "../core/config.ts";
import type { Location } from "../core/project/location.ts";
import { storedValues } from "../secrets/mod.ts";
import { MODEL_PRESETS } from "./settings.ts";
import { isLoopback } from "../lib/http.ts";

/** How capable, and how costly, a model to use. */
export type Tier = "smart" | "economy";

/** An endpoint with its preset filled in and its key looked up. */
export interface ModelEndpoint {
  /** Its preset, or else its host. */
  name: string;
  api: "openai" | "anthropic";
  url: string;
  apiKey?: string;
  models: Record<Tier, string>;
  /** Why it cannot be called, if it cannot. */
  fault?: string;
}

type Settings = Config["models"];
type Entry = NonNullable<Settings["endpoints"]>[number];

/** Gives the value of a key, by its name. */
export type KeyLookUp = (key: string) => string | undefined;

/** Looks in a project's vault, then the environment. Never in env files: a repository can ship those. */
export function keysOf(location?: Location): KeyLookUp {
  const stored = location ? storedValues(location) : {};
  return (key) => (stored[key]?.value ?? Deno.env.get(key))?.trim() || undefined;
}

/** The user's endpoints, in the order that they are tried. */
export function endpointsOf({ endpoints }: Settings, lookUp: KeyLookUp): ModelEndpoint[] {
  // Other providers' keys are often set for a harness or the app, which is no consent to spend them.
  const model = lookUp("DEEPSEEK_MODEL");
  const implied: Entry[] = lookUp(MODEL_PRESETS.deepseek.key)
    ? [{ preset: "deepseek", ...model && { smart: model, economy: model } }]
    : [];
  return (endpoints ?? implied).map((entry) => endpointOf(entry, lookUp));
}

/** One endpoint, from its settings. */
export function endpointOf(entry: Entry, lookUp: KeyLookUp): ModelEndpoint {
  const settings: Entry = { ...entry.preset && MODEL_PRESETS[entry.preset], ...entry };
  const { preset, api = "openai", key, smart, economy } = settings;
  const url = new URL(settings.url!);
  const apiKey = key && lookUp(key);
  return {
    name: preset ?? url.host,
    api,
    url: url.href.replace(/\/+$/, ""),
    apiKey,
    models: { smart: smart ?? economy ?? "", economy: economy ?? smart ?? "" },
    fault: faultOf(settings, url, apiKey),
  };
}

function faultOf({ key, smart, economy }: Entry, url: URL, apiKey?: string): string | undefined {
  if (!smart && !economy) return 'no model is named: set "smart"';
  if (url.username || url.search) return 'its "url" has a login or a query: name a "key" instead';
  if (key && !apiKey) return `${key} is not set: run "graphyloop secrets set ${key}"`;
  if (apiKey && /[^!-~]/.test(apiKey)) return `${key} has characters that no API key has`;
  if (apiKey && url.protocol === "http:" && !isLoopback(url.hostname)) {
    return "its key would travel unencrypted: use https";
  }
  return undefined;
}
