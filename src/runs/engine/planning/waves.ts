import type { TaskSpec } from "../model.ts";
import type { GoalReading } from "./goal.ts";
import type { Area } from "./areas.ts";
import type { AreaPaths } from "./area_paths.ts";

/** A proposed task. `lane` says which part of the plan it is. */
export type PlannedTask = Partial<TaskSpec> & Pick<TaskSpec, "id"> & { wave: number; lane: string };

/** All that the tasks of a plan are made from. */
export interface Blueprint {
  goal: string;
  reading: GoalReading;
  pathsByArea: Map<Area, AreaPaths>;
  checks: string[];
  /** Manifests and other files that only the integrator may touch. */
  joints: string[];
  contractFile: string;
  maxParallel: number;
}

const BUILDERS: Record<Area, { agent: string; part: string; done: string }> = {
  data: {
    agent: "chadi-data",
    part: "the schema, migrations and queries",
    done: "Migrations apply to an empty and to an existing database, and lose no data",
  },
  backend: {
    agent: "chadi-backend",
    part: "the logic and its interfaces",
    done: "Each operation behaves as specified, and refuses bad input with a clear error",
  },
  frontend: {
    agent: "chadi-frontend",
    part: "the user interface",
    done: "Loading, empty, error and success states all work, by keyboard too",
  },
  pipeline: {
    agent: "chadi-devops",
    part: "the build and CI configuration",
    done: "The configuration is valid and holds no secret",
  },
  docs: {
    agent: "chadi-docs",
    part: "the documentation",
    done: "It describes what the code now does, and its examples run",
  },
  tests: {
    agent: "chadi-test",
    part: "tests of the contract's scenarios",
    done: "Each scenario has a test that fails without the feature",
  },
};

type Step = Omit<PlannedTask, "wave">;

/** The one task of a trivial change. */
export function trivialPlan({ goal, checks }: Pick<Blueprint, "goal" | "checks">, owns: string[]) {
  const acceptance = "The change is made, and nothing else is";
  const change = { id: "change", lane: "change", agent: "graphcrew-builder", description: goal };
  return numbered([[{ ...change, owns, checks, acceptance }]]);
}

/** One builder and a review, where there is nothing to share out. */
export function soloPlan(plan: Blueprint): PlannedTask[] {
  const [area] = plan.pathsByArea.keys();
  const areas = [...plan.pathsByArea.values()];
  const build: Step = {
    id: area!,
    lane: area!,
    agent: BUILDERS[area!].agent,
    description: plan.goal,
    owns: areas.flatMap(({ owns }) => owns),
    checks: plan.checks,
    acceptance: area === "docs" || area === "pipeline"
      ? BUILDERS[area].done
      : "It works as asked, and a test shows so",
  };
  return numbered([[build], judges(plan), deploy(plan)], plan);
}

/** A contract, builders side by side, their join, and judges side by side. */
export function teamPlan(plan: Blueprint): PlannedTask[] {
  const { goal, contractFile, checks, pathsByArea } = plan;
  const contract: Step = {
    id: "contract",
    lane: "contract",
    agent: "chadi-integrator",
    description: `Write the contract for: ${goal}\nFix the types, operations and errors, schema, ` +
      "test scenarios and environment keys that the builders share. Write no implementation.",
    owns: [contractFile],
    acceptance: "Each builder can work from it without asking another",
  };
  const builders = [...pathsByArea].map(([area, { owns }]): Step => ({
    id: area,
    lane: area,
    agent: BUILDERS[area].agent,
    description: `Build ${BUILDERS[area].part} for: ${goal}\nFollow ${contractFile}.`,
    owns,
    // Tests and types need every part, so they belong to the join.
    checks: checks.filter((name) => name.startsWith("lint")),
    acceptance: BUILDERS[area].done,
  }));
  const integration: Step = {
    id: "integration",
    lane: "integration",
    agent: "chadi-integrator",
    description:
      `Wire the parts together for: ${goal}\nWhere they disagree, ${contractFile} decides.`,
    owns: [...builders.flatMap(({ owns }) => owns!), ...plan.joints],
    checks,
    acceptance: "The feature works from end to end, and no stub is left",
  };
  return numbered([[contract], builders, [integration], judges(plan, true), deploy(plan)], plan);
}

function judges({ goal, reading, pathsByArea, checks }: Blueprint, team = false): Step[] {
  const judge = (id: string, agent: string, focus: string): Step => ({
    id,
    lane: id,
    agent,
    description: `Review the change for ${focus}. Edit nothing. The goal was: ${goal}`,
    acceptance:
      "Each defect is reported as path:line with an input that shows it, or there is none",
  });
  const risky = reading.size === "heavy" || reading.sensitive || (team && pathsByArea.has("data"));
  return [
    judge("review", "chadi-reviewer", "correctness"),
    ...team ? [{ ...judge("test", "chadi-test", "behaviour that no test covers"), checks }] : [],
    ...risky ? [judge("security", "chadi-security", "access control, injection and leaks")] : [],
    ...reading.kinds.includes("performance")
      ? [judge("performance", "chadi-performance", "time and memory at scale")]
      : [],
  ];
}

function deploy({ reading }: Blueprint): Step[] {
  return !reading.deploy ? [] : [{
    id: "deploy",
    lane: "deploy",
    agent: "chadi-devops",
    description: "Call preflight for the deploy, clear its blockers, and follow its plan",
    gate: "It deploys to production",
    acceptance: "The deployed version answers, and the way back is known",
  }];
}

/** Numbers the waves, and makes tasks past `maxParallel` queue behind earlier ones. */
function numbered(waves: Step[][], plan?: Blueprint): PlannedTask[] {
  const { maxParallel = Infinity, reading } = plan ?? {};
  let previous: string[] = [];
  return waves.filter((steps) => steps.length > 0).flatMap((steps, wave) => {
    const ids = steps.map(({ id }) => `w${wave}-${id}`);
    const tasks = steps.map((step, at): PlannedTask => ({
      ...step,
      id: ids[at]!,
      wave,
      dependsOn: [...previous, ...at >= maxParallel ? [ids[at - maxParallel]!] : []],
      owns: step.owns ?? [],
      // This makes the run heavy even if only the tasks are passed on.
      sensitive: (wave === 0 && reading?.size === "heavy") || undefined,
    }));
    previous = ids;
    return tasks;
  });
}
