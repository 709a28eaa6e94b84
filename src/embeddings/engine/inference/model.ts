import { Tokenizer } from "@huggingface/tokenizers";
import { join } from "node:path";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { ASSET_ROOT } from "../../../../embedded.ts";
import { messageOf } from "../../../core/errors.ts";
import { ifPresent } from "../../../lib/files.ts";
import { isEnglish } from "./english.ts";
import { MODEL_FILES, type ModelFiles, type ModelPart } from "./messages.ts";

/** Sentence models are trained on about this many tokens, and time grows with each. */
const MAX_TOKENS = 128;
const ONLY_FATAL = 4;
/** Marks the English vocabulary of BERT, which most small models have taken over. */
const THE_IN_ENGLISH_BERT = 1996;

/**
 * Loads a sentence model in ONNX form. The function that it returns gives a text's vector, which is
 * empty if the model cannot read the text.
 */
export async function loadModel(
  files: ModelFiles,
): Promise<(text: string) => Promise<Float32Array>> {
  const [vocabulary, weights] = await Promise.all([
    read(files, "tokenizer"),
    read(files, "weights"),
  ]);
  const tokenizer = await loading(
    "tokenizer",
    () => new Tokenizer(JSON.parse(new TextDecoder().decode(vocabulary)), {}),
  );
  // More would need threads of this thread's own, and would take cores from the user's work.
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary = Deno.readFileSync(join(ASSET_ROOT, "inference", "runtime.wasm"));
  env.logLevel = "fatal";
  // Optimising the graph adds half to the time of loading, and saves none afterwards.
  const options = { graphOptimizationLevel: "disabled", logSeverityLevel: ONLY_FATAL } as const;
  const session = await loading("weights", () => InferenceSession.create(weights, options));
  const onlyEnglish = tokenizer.token_to_id("the") === THE_IN_ENGLISH_BERT;

  return async (text) => {
    const { ids, tokens } = tokenizer.encode(text);
    if (ids.length === 0 || onlyEnglish && !isEnglish(text, tokens)) {
      return new Float32Array();
    }
    // The last token marks the end of the text.
    const kept = ids.length > MAX_TOKENS ? [...ids.slice(0, MAX_TOKENS - 1), ids.at(-1)!] : ids;
    const outputs = await session.run(inputsFor(session, kept), { logSeverityLevel: ONLY_FATAL });
    return pooled(outputs.sentence_embedding ?? outputs[session.outputNames[0]!]!);
  };
}

/** Weights with one wrong byte still load, and would fill the store with wrong vectors. */
async function read({ folder, digests }: ModelFiles, part: ModelPart): Promise<Uint8Array> {
  const path = join(folder, MODEL_FILES[part]);
  const bytes = ifPresent(() => Deno.readFileSync(path));
  if (!bytes) throw new Error(`"${path}" is missing`);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();
  if (digest !== digests?.[part]) throw new Error(`"${path}" is damaged`);
  return bytes;
}

async function loading<T>(part: ModelPart, load: () => T | Promise<T>): Promise<T> {
  try {
    return await load();
  } catch (error) {
    throw new Error(`its ${MODEL_FILES[part]} does not load (${messageOf(error)})`);
  }
}

function inputsFor({ inputNames }: InferenceSession, ids: number[]): Record<string, Tensor> {
  const known: Record<string, number[]> = {
    input_ids: ids,
    attention_mask: ids.map(() => 1),
    token_type_ids: ids.map(() => 0),
  };
  return Object.fromEntries(inputNames.map((name) => {
    if (!known[name]) throw new Error(`it is no sentence model, since it takes "${name}"`);
    return [name, new Tensor("int64", BigInt64Array.from(known[name], BigInt), [1, ids.length])];
  }));
}

/** The sum of the tokens' vectors, which points the same way as their mean. */
function pooled({ data, dims }: Tensor): Float32Array {
  const vector = new Float32Array(dims.at(-1) ?? 0);
  if (!(data instanceof Float32Array) || vector.length < 2) {
    throw new Error("it is no sentence model, since it gives no vectors");
  }
  for (let at = 0; at < data.length; at++) vector[at % vector.length]! += data[at]!;
  return vector;
}
