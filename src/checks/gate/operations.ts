import * as z from "zod";
import { type Operation, operation } from "../../core/operation.ts";
import { mapStrings } from "../../lib/map_strings.ts";
import { green, red } from "../../lib/terminal/colours.ts";
import { PUBLIC_KEY } from "../../team/mod.ts";
import { findingLines } from "../verify_reply.ts";
import { judgeGate } from "./judge.ts";
import { gateSummary } from "./summary.ts";

const gate = operation({
  command: "gate",
  summary: "Exit with 0 only if every check has passed on exactly these files",
  details: "For CI. The config and the flags can add conditions; the strictest setting holds.",
  input: z.object({
    verify: z.boolean().default(false),
    base: z.string().min(1).optional(),
    acceptWeakened: z.boolean().optional(),
    acceptFailing: z.boolean().optional(),
    summary: z.string().min(1).optional(),
    approvedScope: z.boolean().optional(),
    noStaleMemories: z.boolean().optional(),
    minProvenSkills: z.int().min(0).optional(),
    minVerifiedEpisodes: z.int().min(0).optional(),
    maxUnverifiedPercent: z.number().min(0).max(100).optional(),
    trustKey: z.array(PUBLIC_KEY).default([]),
  }),
  help: {
    verify: "Run the checks first",
    base:
      "Judge this branch against where it left that one, by the checks that held there. It runs them",
    acceptWeakened:
      "Accept weakened tests, changed checks and unchecked packages, for this verdict only",
    acceptFailing: "Accept tests that fail at the base too, for this verdict only",
    summary: "A file to append the verdict to, as Markdown",
    approvedScope: "Require that runs which kept to an approved scope made these changes",
    noStaleMemories: "Require that no memory that is vouched for cites code that has changed",
    minProvenSkills: "Require this many proven skills",
    minVerifiedEpisodes: "Require this many verified episodes",
    maxUnverifiedPercent: "Require that at most this share of episodes ended unverified or failed",
    trustKey: `A key from "team key" whose signed bundles count`,
  },
  effect: "destroy",
  interruptible: true,
  async run({ summary, ...options }, call) {
    const result = await judgeGate(call.project, options, call);
    if (summary !== undefined) {
      const markdown = gateSummary(mapStrings(result, call.project.redact));
      await Deno.writeTextFile(summary, markdown, { append: true });
    }
    return { ok: result.passed, ...result };
  },
  failed: ({ passed }) => !passed,
  text({ passed, tree, conditions, tests }) {
    return [
      ...conditions.flatMap(({ name, passed, detail, output }) => [
        `${passed ? green("✓") : red("✗")} ${name}  ${detail}`,
        ...output?.trim() ? [output.trimEnd().replace(/^(?=.)/gm, "    ")] : [],
      ]),
      ...tests ? findingLines(tests) : [],
      `The gate ${passed ? "passed" : "failed"} for tree ${tree.slice(0, 12)}`,
    ].join("\n");
  },
});

/** The release gate. */
export const operations: Operation[] = [gate];
