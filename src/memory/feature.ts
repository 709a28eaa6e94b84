import type { Feature } from "../core/feature.ts";

/** What was decided and learned. */
export const memoryFeature: Feature = {
  heading: "Memory",
  groups: [
    {
      words: ["memory"],
      engine: "memory",
      hasTools: true,
      load: () => import("./operations/memories.ts"),
    },
    { words: ["skills"], engine: "memory", load: () => import("./operations/skills.ts") },
  ],
};
