import * as z from "zod";
import { WORK_KINDS } from "../runs/planning/goal.ts";
import type { Project } from "../sandbox/project.ts";
import { type Operation, operation } from "./operation.ts";
import { lane } from "./task_input.ts";

const plan = operation({
  tool: "plan_feature",
  command: "plan",
  summary: "Propose tasks for a goal from this repository's code. Edit them, then task_distribute",
  details: "It starts nothing. Size and lanes are guessed from English words unless given.",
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
  async run(request, { project }) {
    const [{ projectChecks }, { indexRequest }] = await Promise.all([
      import("../checks/definitions.ts"),
      import("./index_request.ts"),
    ]);
    const checks = Object.keys(projectChecks(project));
    const { services, ...proposal } = await project.engine.planning
      .planFeature({ ...request, checks, index: await indexRequest(project) });
    return { ...proposal, secretsNeeded: await secretsNeeded(project, services) };
  },
  async text({ lane, shape, waves, tasks, memories, notes }) {
    const { bold, dim } = await import("@std/fmt/colors");
    const describe = ({ id, agent, owns, checks, gate }: (typeof tasks)[number]) =>
      [
        `  ${id}  ${dim(agent!)}`,
        owns?.length && `    owns    ${owns.join(", ")}`,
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

/** The required keys of these providers that the project does not have yet. */
async function secretsNeeded(project: Project, providers: string[]): Promise<string[]> {
  if (providers.length === 0) return [];
  const { secretsStatus } = await import("../secrets/status.ts");
  return secretsStatus(project).providers.filter(({ provider }) => providers.includes(provider))
    .flatMap(({ missingRequired }) => missingRequired);
}

/** Planning. */
export const operations: Operation[] = [plan];
