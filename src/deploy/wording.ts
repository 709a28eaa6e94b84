import { bold, dim, green, red, yellow } from "../lib/terminal/colours.ts";
import type { Exposure } from "../secrets/mod.ts";
import type { preflight } from "./preflight.ts";

/** `preflight`, for a person. */
export function describePreflight(
  { ok, stack, blockers, warnings, plan }: Awaited<ReturnType<typeof preflight>>,
): string {
  const finding = ({ code, key, file, fix }: Exposure) =>
    `  ${[code, key, file].filter(Boolean).join("  ")}\n    ${dim(fix)}`;
  const steps = plan.map(({ run, cwd, why, gate }, at) =>
    [
      `${String(at + 1).padStart(3)}. ${why}${cwd ? ` (in ${cwd})` : ""}`,
      ...gate ? [yellow(`Needs a yes. ${gate}`)] : [],
      ...run.split("\n").map((command) => bold(command)),
    ].join("\n     ")
  );
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? [[title, ...lines].join("\n")] : [];
  const detected = Object.values(stack).filter(Boolean).join(", ");
  return [
    `${ok ? green("Ready") : red("Not ready")}${detected && `  ${dim(detected)}`}`,
    ...section(red("Blockers"), blockers.map(finding)),
    ...section(yellow("Warnings"), warnings.map(finding)),
    ...section("Plan (nothing was run)", steps),
  ].join("\n\n");
}
