import type { Feature } from "../core/feature.ts";

/** The trail of approvals, evidence and imports. */
export const auditFeature: Feature = {
  heading: "Teams",
  groups: [{ words: ["audit"], load: () => import("./operations.ts") }],
};
