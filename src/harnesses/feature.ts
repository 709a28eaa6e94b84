import type { Feature } from "../core/feature.ts";

/** Wiring GraphyLoop into coding harnesses. */
export const harnessesFeature: Feature = {
  heading: "Set up",
  groups: [
    {
      words: ["install", "update", "uninstall", "doctor", "plugin"],
      load: () => import("./operations.ts"),
    },
    { words: ["skills"], hasTools: true, load: () => import("./squad/skills_status.ts") },
  ],
};
