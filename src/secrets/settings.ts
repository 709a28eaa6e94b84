import * as z from "zod";

/** The `secrets` section of the config. */
export const secretsSettings = z.strictObject({
  fixtures: z.array(z.string()).default([]).describe(
    "Files whose made-up credentials may be committed, as globs. A project's list counts once it is committed",
  ),
}).prefault({});
