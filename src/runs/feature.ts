import type { Feature } from "../core/feature.ts";

/** Goals as graphs of tasks, with their scope and approval. */
export const runsFeature: Feature = {
  heading: "Runs",
  groups: [
    {
      words: ["plan"],
      engine: "planning",
      hasTools: true,
      load: () => import("./operations/plan.ts"),
    },
    { hasTools: true, load: () => import("./operations/insight.ts") },
    { hasTools: true, load: () => import("./operations/tasks.ts") },
    {
      words: ["scope"],
      engine: "runs",
      hasTools: true,
      load: () => import("./operations/scope.ts"),
    },
    { words: ["run"], engine: "runs", load: () => import("./operations/show_runs.ts") },
    { words: ["run"], load: () => import("./operations/manage_runs.ts") },
    { hasTools: true, load: () => import("./operations/run_control.ts") },
  ],
};
