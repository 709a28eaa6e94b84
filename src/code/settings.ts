import * as z from "zod";

/** The `index` section of the config. */
export const indexSettings = z.strictObject({
  exclude: z.array(z.string()).default([]).describe("Patterns to leave out, as in .gitignore"),
  // The most impatient clients abandon a tool call after thirty seconds.
  timeLimitSeconds: z.number().positive().default(15)
    .describe(
      "How long a tool call may index or trace before it answers from the part that is done",
    ),
}).prefault({});
