import * as z from "zod";

/** A setting that holds the address of an API. */
export const endpointAddress = z.url({ protocol: /^https?$/ });

/** A setting that names an API key, and is refused if it looks like the key itself. */
export const keyName = z.string()
  .regex(/^[A-Z][A-Z0-9_]{1,63}$/, "give the name of a key, not its value")
  .optional().describe("The name of the API key, in the vault or the environment");
