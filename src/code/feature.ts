import type { Feature } from "../core/feature.ts";

/** The index, search and the code graph. */
export const codeFeature: Feature = {
  heading: "Code",
  groups: [
    {
      words: ["index", "context"],
      engine: "context",
      hasTools: true,
      load: () => import("./operations/search.ts"),
    },
    {
      words: ["impact", "map"],
      engine: "impact",
      hasTools: true,
      load: () => import("./operations/graph.ts"),
    },
  ],
};
