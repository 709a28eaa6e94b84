import type { Project } from "../../core/project/project.ts";
import { sha256 } from "../../lib/hash.ts";
import { projectChecks } from "../definitions.ts";
import { packagesOf } from "../detection/packages.ts";
import { unreachedPackages } from "../detection/unreached.ts";
import type { Checks } from "../engine/definition.ts";
import type { Waiting } from "../engine/proof/acceptance.ts";
import { type Change, isStaticCheck } from "./change.ts";
import { KeptResults } from "./kept_results.ts";

/** What waits for a person though it is no one check's: tests that none of the checks runs. */
export async function projectFindings(project: Project, change?: Change): Promise<Waiting[]> {
  const checks = await projectChecks(project);
  const commands = new Set(Object.values(checks).map(({ command }) => command));
  const dropped = Object.entries(await change?.baseChecks() ?? {}).filter(([name, { command }]) =>
    !Object.hasOwn(checks, name) && !commands.has(command) && !isStaticCheck(name)
  );
  const removals = dropped.map(([name, { command }]): Waiting => ({
    kind: "weakened",
    finding: {
      name: `check "${name}"`,
      message: `the base has it (${command}), and the project no longer does`,
      key: sha256(`dropped\n${name}\n${command}`),
    },
  }));
  return [...removals, ...await unreachedFindings(project, checks)];
}

async function unreachedFindings(project: Project, checks: Checks): Promise<Waiting[]> {
  const packages = packagesOf(project.root);
  const testing = Object.entries(checks).filter(([name]) => !isStaticCheck(name));
  const outcomes = testing.map(([name]) => new KeptResults(project, name).latest("sound"));
  // Until every check has run through, it is too early to say.
  if (outcomes.includes(undefined)) return [];
  const reaching = testing.map(([, check], at) => ({
    check,
    ranFiles: [...new Set(outcomes[at]!.ran.report.tests.map(({ file }) => file))],
  }));
  return (await unreachedPackages(project, packages, reaching)).map(({ folder, name }) => ({
    kind: "unreached",
    finding: {
      name: folder,
      message: `no check runs its ${name} tests`,
      key: sha256(`unreached\n${folder}\n${name}`),
    },
  }));
}
