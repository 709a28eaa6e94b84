import type { EngineContext } from "../../../core/engine/context.ts";
import { dropVectors } from "../../../embeddings/engine/mod.ts";

/** The name under which memories' vectors are kept. Their keys are the memories' digests. */
export const COLLECTION = "memory";

/** Overwrites the vectors of texts that were forgotten or scrubbed, with or without a model. */
export function dropStaleVectors(context: EngineContext): void {
  const digests = () => context.store.all<{ digest: string }>("SELECT digest FROM memories");
  dropVectors(context, COLLECTION, () => digests().map(({ digest }) => digest));
}
