import { confirm } from "@clack/prompts";
import { join } from "node:path";
import { messageOf } from "../core/errors.ts";
import { statIfPresent } from "../lib/files.ts";
import { usesEndpoint } from "./embedder.ts";
import { DEFAULT_MODEL } from "./model/default_model.ts";
import { installModel } from "./model/install.ts";
import { MANIFEST, modelsFolder } from "./model/installed.ts";
import { sourceOf } from "./model/sources.ts";
import { installedText } from "./wording.ts";

/**
 * Asks a user who has no model whether to fetch the default one, and does so on a yes. Returns what
 * to tell them: a failure here is no failure of the install that asks.
 */
export async function offerModel(
  home: string,
  progress: (message: string) => void,
): Promise<string[]> {
  const folder = modelsFolder(home);
  if (statIfPresent(join(folder, MANIFEST)) || usesEndpoint()) return [];
  const answer = await confirm({
    message:
      `Also search memory by meaning? It downloads a ${DEFAULT_MODEL.megabytes} MB model from Hugging Face`,
    initialValue: false,
  });
  console.log();
  if (answer !== true) return [];
  try {
    return installedText(await installModel(await sourceOf(), folder, progress)).split("\n");
  } catch (error) {
    return [`${messageOf(error)}, with "graphyloop embeddings install"`];
  }
}
