import type { Project } from "../../core/project/project.ts";
import { sha256 } from "../../lib/hash.ts";
import { projectChecks } from "../definitions.ts";
import type { Waiting } from "../engine/proof/acceptance.ts";
import { type Change, isStaticCheck } from "./change.ts";

/** What waits for a person though it is no one check's: tests that none of the checks runs. */
export async function projectFindings(project: Project, change?: Change): Promise<Waiting[]> {
  const checks = projectChecks(project);
  const commands = new Set(Object.values(checks).map(({ command }) => command));
  const dropped = Object.entries(await change?.baseChecks() ?? {}).filter(([name, { command }]) =>
    !Object.hasOwn(checks, name) && !commands.has(command) && !isStaticCheck(name)
  );
  return dropped.map(([name, { command }]) => ({
    kind: "weakened",
    finding: {
      name: `check "${name}"`,
      message: `the base has it (${command}), and the project no longer does`,
      key: sha256(`dropped\n${name}\n${command}`),
    },
  }));
}
