import * as z from "zod";

/** A public key, as `team key` prints it. */
export const PUBLIC_KEY = z.string().regex(
  /^ed25519:[0-9a-f]{64}$/,
  'expected a key as "graphyloop team key" prints it',
);

/** The `team` section of the config. */
export const teamSettings = z.strictObject({
  server: z.url({ protocol: /^https?$/ }).optional().describe(
    "The server of a clone that `team add` has not linked. It is used only if you have added it",
  ),
  tenant: z.string().optional().describe("Its tenant, if you have added several on that server"),
  autoPull: z.boolean().default(true).describe(
    "In a clone that you have linked, pull every five minutes while agents work",
  ),
  trustedKeys: z.array(PUBLIC_KEY).default([]).describe(
    "Keys whose signed bundles the gate believes. Only your own config can set it",
  ),
}).prefault({});
