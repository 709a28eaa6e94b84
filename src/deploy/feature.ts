import type { Feature } from "../core/feature.ts";

/** What blocks a migration or a deploy. */
export const deployFeature: Feature = {
  heading: "Secrets and deploys",
  groups: [{ words: ["preflight"], hasTools: true, load: () => import("./operations.ts") }],
};
