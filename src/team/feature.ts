import type { Feature } from "../core/feature.ts";

/** Memory shared between people. */
export const teamFeature: Feature = {
  heading: "Teams",
  groups: [
    { words: ["team"], load: () => import("./operations/member.ts") },
    { words: ["team"], load: () => import("./operations/bundles.ts") },
    { words: ["team"], load: () => import("./operations/server.ts") },
    { words: ["team"], load: () => import("./operations/admin.ts") },
  ],
};
