import type { Feature } from "../core/feature.ts";

/** What was decided and learned. */
export const memoryFeature: Feature = {
  heading: "Memory",
  groups: [
    { words: ["memory"], hasTools: true, load: () => import("./operations/memories.ts") },
    { words: ["skills"], load: () => import("./operations/skills.ts") },
  ],
};
