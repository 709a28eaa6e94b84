import { loadConfig, userConfigPath } from "../core/config.ts";
import type { Embedder } from "../core/engine/context.ts";
import { messageOf, Refusal } from "../core/errors.ts";
import type { BareProject } from "../core/project/project.ts";
import { readTextIfPresent } from "../lib/files.ts";
import { installedModel, modelsFolder } from "./model/installed.ts";

/** More than a small model reads, and enough for a large one to tell the subject. */
const MAX_CHARACTERS = 2000;
/** How long a failure stands, so that an endpoint that is down delays one search and not each. */
const REST_MS = 30_000;

const failures = new Map<string, { error: unknown; until: number }>();

/** The endpoint that the user's own config names, if it names one. */
export function configuredEndpoint(): { url: string; model: string; key?: string } | undefined {
  // Every call asks, and few configs have the section, so the others are spared being checked.
  if (!readTextIfPresent(userConfigPath())?.includes('"embeddings"')) return undefined;
  const { url, model, key } = loadConfig().embeddings;
  return url && model ? { url, model, key } : undefined;
}

/** Whether this process must keep the network, to reach the user's endpoint. */
export function usesEndpoint(): boolean {
  try {
    return configuredEndpoint() !== undefined;
  } catch {
    // The call that needs the config reports its fault, to the right listener.
    return false;
  }
}

/**
 * What makes vectors for a project: the user's endpoint, or else the installed model, if there is
 * either. Nothing is loaded until it is used, and it is shown no text before that is redacted.
 */
export function embedderOf(project: BareProject): Embedder | undefined {
  try {
    const source = endpointSource(project) ?? modelSource();
    return source && {
      id: source.id,
      async embed(texts) {
        const failure = failures.get(source.version);
        if (failure && performance.now() < failure.until) throw failure.error;
        const safe = texts.map((text) =>
          project.redact(text).slice(0, MAX_CHARACTERS).toWellFormed()
        );
        return await source.embed(safe).catch((error) => {
          failures.set(source.version, { error, until: performance.now() + REST_MS });
          throw error;
        });
      },
    };
  } catch (error) {
    // Only the calls that would use it are to hear of this.
    const refusal = new Refusal("unavailable", messageOf(error));
    return { id: "unusable", embed: () => Promise.reject(refusal) };
  }
}

interface Source extends Embedder {
  /** Changes when the user has done something that may mend a failure. */
  version: string;
}

function endpointSource(project: BareProject): Source | undefined {
  const endpoint = configuredEndpoint();
  return endpoint && {
    id: `${endpoint.model} at ${new URL(endpoint.url).host}`,
    version: JSON.stringify([project.root, endpoint]),
    embed: async (texts) => (await import("./endpoint.ts")).embedAt(endpoint, project, texts),
  };
}

function modelSource(): Source | undefined {
  const model = installedModel(modelsFolder());
  return model && {
    id: model.id,
    version: model.folder,
    embed: async (texts) => (await import("./model/thread.ts")).embedLocally(model, texts),
  };
}
