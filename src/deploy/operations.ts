import * as z from "zod";
import { type Operation, operation } from "../core/operation.ts";
import { ENVIRONMENTS, type Exposure, importSecrets } from "../secrets/mod.ts";
import { preflight } from "./preflight.ts";
import { bold, dim, green, red, yellow } from "../lib/terminal/colours.ts";

const preflightCommand = operation({
  tool: "preflight",
  command: "preflight",
  summary: "Blockers and a gated command plan for a migration or deploy; runs nothing",
  input: z.object({
    target: z.enum(["all", "db", "deploy"]).default("all"),
    env: z.enum(ENVIRONMENTS).optional().meta({ unlisted: true }),
  }),
  positionals: ["target"],
  help: {
    target: "What to check for",
    env: "Only this environment; by default production, and preview for a deploy",
  },
  effect: "read",
  async run({ target, env }, { project }) {
    const notices = await importSecrets(project);
    const result = await preflight(project, target, env);
    result.warnings.push(...notices.map((fix) => ({ target, code: "old-secrets-file", fix })));
    return result;
  },
  text: describePreflight,
  failed: ({ ok }) => !ok,
});

/** Getting ready for a migration or a deploy. */
export const operations: Operation[] = [preflightCommand];

/** `preflight`, for a person. */
function describePreflight(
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
