/** What a model's parts are called in its folder. */
export const MODEL_FILES = { tokenizer: "tokenizer.json", weights: "model.onnx" } as const;

/** A part of a model. */
export type ModelPart = keyof typeof MODEL_FILES;

/** What to do about a model that cannot be used. */
export const REPAIR = 'Run "graphyloop embeddings install" again';

/** All that a thread needs to load a model. */
export interface ModelFiles {
  folder: string;
  /** The SHA-256 of each part when it was installed. */
  digests: Record<ModelPart, string>;
}

/** A text for a model's thread, which loads the model of its first request. */
export interface Request {
  model: ModelFiles;
  text: string;
}

/** The text's vector, or why the model is of no use. */
export type Reply = { vector: Float32Array } | { fault: string };
