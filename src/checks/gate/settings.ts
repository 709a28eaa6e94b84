import * as z from "zod";

/** The `gate` section of the config. A project's can tighten the user's, and not loosen it. */
export const gateSettings = z.strictObject({
  approvedScope: z.boolean().default(false).describe(
    "Require that runs which kept to a scope a person approved made these changes",
  ),
  noStaleMemories: z.boolean().default(false).describe(
    "Require that no memory that is vouched for cites code that has changed",
  ),
  minProvenSkills: z.int().min(0).default(0).describe("Require this many proven skills"),
  minVerifiedEpisodes: z.int().min(0).default(0).describe("Require this many verified episodes"),
  maxUnverifiedPercent: z.number().min(0).max(100).default(100).describe(
    "Require that at most this share of episodes ended unverified or failed",
  ),
}).prefault({});
