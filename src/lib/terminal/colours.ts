import picocolors from "picocolors";

/** Text in a colour or weight. Whatever prints it takes the codes out where they cannot be shown. */
export const { blue, bold, cyan, dim, green, magenta, red, yellow } = picocolors.createColors(
  !Deno.noColor,
);
