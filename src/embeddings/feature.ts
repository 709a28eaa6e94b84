import type { Feature } from "../core/feature.ts";

/** The model that finds texts by what they mean. */
export const embeddingsFeature: Feature = {
  heading: "Memory",
  groups: [{ words: ["embeddings"], load: () => import("./operations.ts") }],
};
