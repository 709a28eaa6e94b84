import { bold, red } from "../lib/terminal/colours.ts";
import { count } from "../lib/text/phrases.ts";
import { REPAIR } from "./engine/inference/messages.ts";
import type { InstalledModel } from "./model/installed.ts";

/** What to say where there is neither a model nor an endpoint. */
export const NO_MODEL = 'No model is installed: run "graphyloop embeddings install"';

/** What `embeddings install` did. */
export function installedText(model: InstalledModel & { changed: boolean }): string {
  if (!model.changed) return `${modelText(model)} is already installed`;
  return `Installed ${modelText(model)}\n` +
    'In a project with hundreds of memories, run "graphyloop embeddings update" once';
}

/** What `embeddings status` found. */
export function statusText({ model, fault, endpoint }: {
  model?: InstalledModel;
  fault?: string;
  endpoint?: { host: string; model: string };
}): string {
  return [
    endpoint && `In use: ${bold(endpoint.model)} at ${endpoint.host}, from your config`,
    model &&
    `${endpoint || fault ? "Installed" : "In use"}: ${modelText(model)}, in ${model.folder}`,
    fault && red(`It cannot be used: ${fault}. ${REPAIR}`),
  ].filter(Boolean).join("\n") || NO_MODEL;
}

/** What `embeddings update` did. */
export function updatedText({ memories }: { memories: number }): string {
  return `The vectors of ${count(memories, "memory", "memories")} are up to date`;
}

function modelText({ name, revision, bytes }: InstalledModel): string {
  const size = `${Math.ceil(bytes / 1e6)} MB`;
  return `${bold(name)} (${revision ? `revision ${revision.slice(0, 7)}, ${size}` : size})`;
}
