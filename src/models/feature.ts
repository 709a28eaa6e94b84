import type { Feature } from "../core/feature.ts";

/** Direct calls of a model that the user has set up. */
export const modelsFeature: Feature = {
  heading: "Runs",
  groups: [{ words: ["ask"], load: () => import("./operations.ts") }],
};
