import * as z from "zod";

/** The `memory` section of the config. */
export const memorySettings = z.strictObject({
  maxEntries: z.int().min(1).optional()
    .describe("Retire the least valuable memories past this many; no limit when absent"),
}).prefault({});
