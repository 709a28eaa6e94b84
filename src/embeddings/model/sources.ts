import { join, resolve } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { statIfPresent } from "../../lib/files.ts";
import type { ModelPart } from "../engine/inference/messages.ts";
import { DEFAULT_MODEL } from "./default_model.ts";
import { Hub } from "./hub.ts";

/** Where a repository or a folder may have each part, the smallest form first. */
const PLACES: Record<ModelPart, string[]> = {
  tokenizer: ["tokenizer.json"],
  weights: ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"],
};
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** Where a model's files can be had. */
export interface ModelSource {
  name: string;
  revision?: string;
  /** What the files must hash to, where that is known beforehand. */
  digests?: Record<ModelPart, string>;
  open(part: ModelPart): Promise<{ chunks: AsyncIterable<Uint8Array>; bytes?: number }>;
}

/** Finds a model by its folder or by its name at the hub. Without either, the default one. */
export async function sourceOf(given: string = DEFAULT_MODEL.name): Promise<ModelSource> {
  if (given === DEFAULT_MODEL.name) {
    const { name, revision } = DEFAULT_MODEL;
    const hub = new Hub(name);
    return { ...DEFAULT_MODEL, open: (part) => hub.file(revision, PLACES[part][0]!) };
  }
  const folder = resolve(given);
  if (statIfPresent(folder)?.isDirectory) {
    const paths = placesIn(folder, (path) => statIfPresent(join(folder, path))?.isFile === true);
    const open = async (part: ModelPart) => {
      const file = await Deno.open(join(folder, paths[part]));
      return { chunks: file.readable, bytes: file.statSync().size };
    };
    return { name: folder, open };
  }
  if (!HUB_NAME.test(given)) {
    throw new Refusal(
      "not-found",
      `Cannot install "${given}": it is neither a folder nor a name such as "${DEFAULT_MODEL.name}"`,
    );
  }
  const hub = new Hub(given);
  const { revision, files } = await hub.latest();
  const paths = placesIn(given, (path) => files.includes(path));
  return { name: given, revision, open: (part) => hub.file(revision, paths[part]) };
}

function placesIn(name: string, has: (path: string) => boolean): Record<ModelPart, string> {
  const [tokenizer, weights] = [PLACES.tokenizer.find(has), PLACES.weights.find(has)];
  if (tokenizer && weights) return { tokenizer, weights };
  const lacking = weights ? "tokenizer.json" : "model.onnx or onnx/model.onnx";
  throw new Refusal("invalid", `Cannot install "${name}": it has no ${lacking}`);
}
