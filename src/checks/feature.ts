import type { Feature } from "../core/feature.ts";

/** Running the project's checks, and judging by their evidence. */
export const checksFeature: Feature = {
  heading: "Runs",
  groups: [
    { words: ["verify"], engine: "runs", hasTools: true, load: () => import("./operations.ts") },
    { words: ["gate"], engine: "runs", load: () => import("./gate/operations.ts") },
  ],
};
