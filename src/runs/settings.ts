import * as z from "zod";

/** The `approval` setting. */
export const approvalSettings = z.enum(["risky", "always"]).default("risky")
  .describe("Which runs wait for a person");

/** The `runs` section. */
export const runsSettings = z.strictObject({
  maxRetries: z.int().min(0).max(20).default(2).describe("Retries of one task"),
  checkTimeoutSeconds: z.number().positive().default(900).describe("Time limit of one check"),
  verifyWaitSeconds: z.number().min(0).max(600).default(45)
    .describe("How long a verify tool call waits before it returns a handle"),
  abandonedAfterMinutes: z.number().positive().default(30)
    .describe("When a claimed task that nobody finished may be retried"),
}).prefault({});
