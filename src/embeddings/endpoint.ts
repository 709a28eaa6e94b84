import { Refusal } from "../core/errors.ts";
import type { Location } from "../core/project/location.ts";
import { EndpointFailure, endpointOf, keysOf, request } from "../models/mod.ts";

/** A search waits for its question's vector, and leaves a batch to take its time. */
const TIMEOUT_SECONDS = { question: 10, batch: 120 };
/** How servers refuse a text that is too long for their model. */
const MAYBE_TOO_LONG = /^HTTP (?:400|413|422|500)\b/;
/** In any script, this many characters are under the 512 tokens that small models take. */
const SHORT_TEXT = 400;

/** Asks an OpenAI-compatible endpoint for the vectors of some texts. */
export async function embedAt(
  { url, model, key }: { url: string; model: string; key?: string },
  location: Location,
  texts: string[],
): Promise<Float32Array[]> {
  const endpoint = endpointOf({ url, key, smart: model }, keysOf(location));
  const refusal = (reason: string) =>
    new Refusal("unavailable", `Cannot get embeddings from "${endpoint.name}": ${reason}`);
  if (Deno.permissions.querySync({ name: "net" }).state !== "granted") {
    throw refusal("this process gave up the network. Restart the MCP server");
  }
  const timeoutSeconds = TIMEOUT_SECONDS[texts.length > 1 ? "batch" : "question"];
  const ask = (input: string[]): Promise<unknown> =>
    request(endpoint, "/embeddings", { body: { model, input }, timeoutSeconds }).catch((error) => {
      if (!(error instanceof EndpointFailure)) throw error;
      // Or else one long memory would keep all the others from their vectors.
      if (MAYBE_TOO_LONG.test(error.message) && input.some(({ length }) => length > SHORT_TEXT)) {
        return ask(input.map((text) => text.slice(0, SHORT_TEXT).toWellFormed()));
      }
      throw refusal(error.message);
    });
  const { data } = Object(await ask(texts));
  const vectors: unknown[] = (Array.isArray(data) ? data.map((item) => Object(item)) : [])
    .sort((a, b) => a.index - b.index).map(({ embedding }) => embedding);
  const isVector = (vector: unknown): vector is number[] =>
    Array.isArray(vector) && vector.length > 0 && vector.every(Number.isFinite);
  if (vectors.length !== texts.length || !vectors.every(isVector)) {
    throw refusal("its reply does not hold one vector for each text");
  }
  return vectors.map((vector) => Float32Array.from(vector));
}
