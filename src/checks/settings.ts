import * as z from "zod";

const command = z.string().trim().min(1);

/** The `checks` section: a shell command for each name. */
export const checksSettings = z.record(
  z.string().regex(/^[\w.:/@-]{1,64}$/),
  z.union([
    command,
    z.strictObject({
      command,
      timeoutSeconds: z.number().positive().optional(),
      junit: z.union([command, z.array(command)]).optional(),
      sideBySide: z.boolean().optional(),
    }),
  ]),
).optional().describe("The project's checks by name; detected when absent");
