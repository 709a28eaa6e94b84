import * as z from "zod";
import { type Operation, operation } from "../../core/operation.ts";
import { bold, dim } from "../../lib/terminal/colours.ts";
import { WORK_KINDS } from "../engine/planning/reading/goal.ts";
import { proposePlan } from "../propose_plan.ts";
import { lane } from "../task_input.ts";

const plan = operation({
  tool: "plan_feature",
  command: "plan",
  summary: "Propose tasks for a goal from this repository's code. Edit them, then task_distribute",
  details: "It starts nothing. Word the goal in the code's language.",
  input: z.object({
    goal: z.string().trim().min(1).max(4000),
    size: lane.optional(),
    lanes: z.array(z.enum(WORK_KINDS)).min(1).optional(),
    includeDeploy: z.boolean().optional(),
    maxParallel: z.int().min(1).max(16).default(4),
  }),
  positionals: ["goal"],
  help: {
    size: "How much ceremony it needs",
    lanes: "The kinds of work involved",
    includeDeploy: "End with a deploy that a person must approve",
    maxParallel: "The most tasks to run at once",
  },
  effect: "read",
  run: (wishes, { project }) => proposePlan(project, wishes),
  text({ lane, shape, waves, tasks, memories, notes }) {
    const describe = ({ id, agent, owns, checks, gate }: (typeof tasks)[number]) =>
      [
        `  ${id}  ${dim(agent)}`,
        owns.length && `    owns    ${owns.join(", ")}`,
        checks?.length && `    checks  ${checks.join(", ")}`,
        gate && `    gate    ${gate}`,
      ].filter(Boolean).join("\n");
    return [
      `A ${lane} change (${shape})`,
      ...waves.map(({ wave, name }) =>
        [bold(`Wave ${wave}: ${name}`), ...tasks.filter((t) => t.wave === wave).map(describe)].join(
          "\n",
        )
      ),
      [...memories.map(({ content }) => `Remembered: ${content}`), ...notes].join("\n"),
      'Nothing was started. To carry it out: "/graph GOAL" in your harness, or graphyloop crew GOAL',
    ].filter(Boolean).join("\n\n");
  },
});

/** Planning. */
export const operations: Operation[] = [plan];
