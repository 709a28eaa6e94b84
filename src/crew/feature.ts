import type { Feature } from "../core/feature.ts";

/** Headless workers that execute a run. */
export const crewFeature: Feature = {
  heading: "Runs",
  groups: [{ words: ["crew"], load: () => import("./operations.ts") }],
};
