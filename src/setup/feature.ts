import type { Feature } from "../core/feature.ts";

/** Setting a project up, and saying where it stands. */
export const setupFeature: Feature = {
  heading: "Set up",
  groups: [{ words: ["init", "status"], engine: "runs", load: () => import("./operations.ts") }],
};
