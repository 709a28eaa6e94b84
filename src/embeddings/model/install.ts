import { basename, join } from "node:path";
import { messageOf, Refusal } from "../../core/errors.ts";
import { entriesIfPresent, removeIfPresent } from "../../lib/files.ts";
import { newSha256, sha256 } from "../../lib/hash.ts";
import { lock } from "../../lib/lock.ts";
import { replaceFile } from "../../lib/replace_file.ts";
import { MODEL_FILES, type ModelPart } from "../engine/inference/messages.ts";
import { type InstalledModel, installedModel, MANIFEST, manifestOf } from "./installed.ts";
import type { ModelSource } from "./sources.ts";
import { tryModel } from "./thread.ts";

const LOCK = "lock";
/** WebAssembly could not hold much more, with the copies that loading makes. */
const MAX_MEGABYTES = 1000;

type Progress = (message: string) => void;

/**
 * Puts a model in `parent`, in place of any other. It is fetched beside the old one, checked and
 * tried, so that a failure or a kill at any point leaves the old one working.
 */
export async function installModel(
  source: ModelSource,
  parent: string,
  progress: Progress,
): Promise<InstalledModel & { changed: boolean }> {
  using _alone = await lockFolder(parent, progress);
  const present = await workingCopyOf(source, parent);
  if (present) return { ...present, changed: false };
  const folder = Deno.makeTempDirSync({ dir: parent, prefix: "model-" });
  try {
    const tokenizer = await fetchPart(source, "tokenizer", folder, progress);
    const weights = await fetchPart(source, "weights", folder, progress);
    const model: InstalledModel = {
      name: source.name,
      revision: source.revision,
      id: sha256(tokenizer.digest + weights.digest).slice(0, 16),
      bytes: tokenizer.bytes + weights.bytes,
      folder,
      digests: { tokenizer: tokenizer.digest, weights: weights.digest },
    };
    progress("Trying the model");
    await tryModel(model).catch((error) => {
      throw new Refusal("invalid", `Cannot install "${source.name}": ${messageOf(error)}`);
    });
    replaceFile(join(parent, MANIFEST), manifestOf(model));
    removeModels(parent, basename(folder));
    return { ...model, changed: true };
  } catch (error) {
    if (readable(parent)?.folder !== folder) removeIfPresent(folder, { recursive: true });
    throw error;
  }
}

/** Deletes the installed model, and says whether there was one. */
export async function removeModel(parent: string, progress: Progress): Promise<boolean> {
  if (entriesIfPresent(parent).length === 0) return false;
  using _alone = await lockFolder(parent, progress);
  const removed = removeIfPresent(join(parent, MANIFEST));
  removeModels(parent);
  return removed;
}

function lockFolder(parent: string, progress: Progress) {
  return lock(join(parent, LOCK), { onWait: () => progress("Waiting for another install") });
}

/** The installed model, unless its manifest is damaged, which an install is there to mend. */
function readable(parent: string): InstalledModel | undefined {
  try {
    return installedModel(parent);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

async function workingCopyOf({ name, revision }: ModelSource, parent: string) {
  const model = readable(parent);
  if (!revision || model?.name !== name || model.revision !== revision) return undefined;
  return await tryModel(model).then(() => model, () => undefined);
}

async function fetchPart(source: ModelSource, part: ModelPart, folder: string, progress: Progress) {
  const refusal = (reason: string) =>
    new Refusal("invalid", `Cannot install "${source.name}": its ${MODEL_FILES[part]} ${reason}`);
  const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);
  progress(`Fetching the ${part}`);
  const { chunks, bytes: expected } = await source.open(part);
  const hash = newSha256();
  let bytes = 0;
  async function* counted() {
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > MAX_MEGABYTES * 1e6) throw refusal(`is over ${MAX_MEGABYTES} MB`);
      const whole = expected ? ` of ${megabytes(expected)}` : "";
      progress(`Fetching the ${part}: ${megabytes(bytes)}${whole} MB`);
      hash.update(chunk);
      yield chunk;
    }
  }
  await Deno.writeFile(join(folder, MODEL_FILES[part]), ReadableStream.from(counted()));
  const digest = hash.digest("hex");
  const pinned = source.digests?.[part] ?? digest;
  if (digest !== pinned) throw refusal(`has the SHA-256 ${digest}, and should have ${pinned}`);
  return { digest, bytes };
}

/** Also those that a killed install left. */
function removeModels(parent: string, kept?: string): void {
  for (const { name } of entriesIfPresent(parent)) {
    if (name.startsWith("model-") && name !== kept) {
      removeIfPresent(join(parent, name), { recursive: true });
    }
  }
}
