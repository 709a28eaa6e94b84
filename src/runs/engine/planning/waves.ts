import type { TaskSpec } from "../model.ts";
import type { Claim } from "./owning/change_paths.ts";
import type { ChecksFor } from "./owning/checks.ts";
import type { Area } from "./owning/feature_paths.ts";
import type { Part } from "./parts.ts";

/** A proposed task. `lane` says which part of the plan it is. */
export type PlannedTask = Step & Pick<TaskSpec, "dependsOn" | "owns"> & { wave: number };

/** A task before it has its place in a plan. */
export type Step = Partial<TaskSpec> & Pick<TaskSpec, "id" | "agent"> & { lane: string };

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

const JUDGES = {
  review: ["chadi-reviewer", "correctness"],
  test: ["chadi-test", "behaviour that no test covers"],
  security: ["chadi-security", "access control, injection and leaks"],
  performance: ["chadi-performance", "time and memory at scale"],
} as const;

const INTEGRATOR = { id: "integration", lane: "integration", agent: "chadi-integrator" };

/** The one task of a trivial change. */
export function trivialWaves(goal: string, owns: string[], checksFor: ChecksFor): Step[][] {
  const acceptance = "The change is made, and nothing else is";
  const change = { id: "change", lane: "change", agent: "graphcrew-builder", description: goal };
  return [[{ ...change, owns, checks: checksFor(owns), acceptance }]];
}

/** The task that makes a change to what exists, with its tests. */
export function changeStep(description: string, { kind, owns }: Claim, checksFor: ChecksFor): Step {
  const { agent, done } = BUILDERS[kind];
  const isCode = kind !== "docs" && kind !== "pipeline";
  const acceptance = isCode ? "It works as asked, and a test shows so" : done;
  return { id: kind, lane: kind, agent, description, owns, checks: checksFor(owns), acceptance };
}

/** Independent changes side by side, and then the files that they share. */
export function partWaves(
  goal: string,
  { preamble, parts, shared }: { preamble: string; parts: Part[]; shared: string[] },
  checksFor: ChecksFor,
): Step[][] {
  const steps = parts.map((part, at) => ({
    ...changeStep(`${preamble}\n${part.text}`.trim(), part, checksFor),
    id: `${part.kind}-${at + 1}`,
  }));
  const join: Step = {
    ...INTEGRATOR,
    description: `Bring the files that the parts share up to date for: ${goal}`,
    owns: shared,
    checks: checksFor(parts.flatMap(({ owns }) => owns)),
    acceptance: "They tell of each part that concerns them",
  };
  return [steps, shared.length > 0 ? [join] : []];
}

/** A contract, builders side by side, and their join. */
export function teamWaves(
  goal: string,
  { areas, joints }: { areas: Map<Area, string[]>; joints: string[] },
  contractFile: string,
  checksFor: ChecksFor,
): Step[][] {
  const contract: Step = {
    id: "contract",
    lane: "contract",
    agent: "chadi-integrator",
    description: `Write the contract for: ${goal}\nFix the types, operations and errors, schema, ` +
      "test scenarios and environment keys that the builders share. Write no implementation.",
    owns: [contractFile],
    acceptance: "Each builder can work from it without asking another",
  };
  const builders = [...areas].map(([area, owns]): Step => ({
    id: area,
    lane: area,
    agent: BUILDERS[area].agent,
    description: `Build ${BUILDERS[area].part} for: ${goal}\nFollow ${contractFile}.`,
    owns,
    // Tests and types need every part, so they belong to the join.
    checks: checksFor(owns).filter((name) => name.startsWith("lint")),
    acceptance: BUILDERS[area].done,
  }));
  const built = [...areas.values()].flat();
  const integration: Step = {
    ...INTEGRATOR,
    description:
      `Wire the parts together for: ${goal}\nWhere they disagree, ${contractFile} decides.`,
    owns: [...new Set([...built, ...joints])],
    checks: checksFor(built),
    acceptance: "The feature works from end to end, and no stub is left",
  };
  return [[contract], builders, [integration]];
}

/** A review of one of the things that {@linkcode JUDGES} look for. */
export function judgeStep(id: keyof typeof JUDGES, goal: string): Step {
  const [agent, focus] = JUDGES[id];
  return {
    id,
    lane: id,
    agent,
    description: `Review the change for ${focus}. Edit nothing. The goal was: ${goal}`,
    acceptance:
      "Each defect is reported as path:line with an input that shows it, or there is none",
  };
}

/** The deploy, which waits for a person. */
export const DEPLOY: Step = {
  id: "deploy",
  lane: "deploy",
  agent: "chadi-devops",
  description: "Call preflight for the deploy, clear its blockers, and follow its plan",
  gate: "It deploys to production",
  acceptance: "The deployed version answers, and the way back is known",
};

/** Numbers the waves, and makes tasks past `maxParallel` queue behind earlier ones. */
export function numbered(waves: Step[][], maxParallel: number, heavy: boolean): PlannedTask[] {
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
      sensitive: (wave === 0 && heavy) || undefined,
    }));
    previous = ids;
    return tasks;
  });
}

/** Each wave of a plan, with a name for what happens in it. */
export function wavesOf(tasks: PlannedTask[]) {
  return [...Map.groupBy(tasks, ({ wave }) => wave)].map(([wave, members]) => {
    const { lane } = members[0]!;
    const parallel = members.length > 1;
    const name = !parallel ? lane : lane === "review" ? "verify" : "build";
    return { wave, name, parallel, taskIds: members.map(({ id }) => id) };
  });
}
