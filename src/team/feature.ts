import type { Feature } from "../core/feature.ts";

/** Memory shared between people. */
export const teamFeature: Feature = {
  heading: "Teams",
  groups: [
    { words: ["team"], load: () => import("./operations/all.ts") },
  ],
};
