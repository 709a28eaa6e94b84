import * as z from "zod";
import { endpointAddress, keyName } from "../core/endpoint_settings.ts";

/** The `embeddings` section of the config. */
export const embeddingsSettings = z.strictObject({
  url: endpointAddress.optional()
    .describe("An OpenAI-compatible endpoint to use in place of the local model, with any /v1"),
  model: z.string().min(1).optional().describe("The endpoint's name for the model"),
  key: keyName,
}).refine(
  ({ url, model, key }) => url ? model : !model && !key,
  'give both "url" and "model"',
).prefault({});
