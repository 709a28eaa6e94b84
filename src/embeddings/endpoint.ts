import { Refusal } from "../core/errors.ts";
import type { Location } from "../core/project/location.ts";
import { EndpointFailure, endpointOf, keysOf, request } from "../models/mod.ts";

const TIMEOUT_SECONDS = 10;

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
  const options = { body: { model, input: texts }, timeoutSeconds: TIMEOUT_SECONDS };
  const { data } = Object(
    await request(endpoint, "/embeddings", options).catch((error) => {
      throw error instanceof EndpointFailure ? refusal(error.message) : error;
    }),
  );
  const vectors: unknown[] = (Array.isArray(data) ? data.map((item) => Object(item)) : [])
    .sort((a, b) => a.index - b.index).map(({ embedding }) => embedding);
  const isVector = (vector: unknown): vector is number[] =>
    Array.isArray(vector) && vector.length > 0 && vector.every(Number.isFinite);
  if (vectors.length !== texts.length || !vectors.every(isVector)) {
    throw refusal("its reply does not hold one vector for each text");
  }
  return vectors.map((vector) => Float32Array.from(vector));
}
