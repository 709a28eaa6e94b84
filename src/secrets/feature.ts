import type { Feature } from "../core/feature.ts";

/** The vault, env files and redaction. */
export const secretsFeature: Feature = {
  heading: "Secrets and deploys",
  groups: [
    { words: ["secrets"], hasTools: true, load: () => import("./operations.ts") },
  ],
};
