import * as z from "zod";
import { type Operation, operation } from "../core/operation.ts";
import { importSecrets } from "../secrets/mod.ts";
import { preflight } from "./preflight.ts";
import { describePreflight } from "./wording.ts";

const preflightCommand = operation({
  tool: "preflight",
  command: "preflight",
  summary: "Blockers and a gated command plan for a migration or deploy; runs nothing",
  input: z.object({ target: z.enum(["all", "db", "deploy"]).default("all") }),
  positionals: ["target"],
  help: { target: "What to check for" },
  effect: "read",
  async run({ target }, { project }) {
    const notices = await importSecrets(project);
    const result = await preflight(project, target);
    result.warnings.push(...notices.map((fix) => ({ target, code: "old-secrets-file", fix })));
    return result;
  },
  text: describePreflight,
  failed: ({ ok }) => !ok,
});

/** Getting ready for a migration or a deploy. */
export const operations: Operation[] = [preflightCommand];
