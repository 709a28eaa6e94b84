import * as z from "zod";

/** The `memory` section of the config. */
export const memorySettings = z.strictObject({
  maxEntries: z.int().min(1).optional()
    .describe("Retire the least valuable memories past this many; no limit when absent"),
  recordWork: z.boolean().default(true).describe(
    "Have the hooks remember work done outside runs. If your own config says no, a project's cannot say yes",
  ),
}).prefault({});
