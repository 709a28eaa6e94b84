import { projectChecks } from "../checks/mod.ts";
import { indexRequest } from "../code/mod.ts";
import type { Project } from "../core/project/project.ts";
import { secretsStatus } from "../secrets/mod.ts";
import type { PlanWishes } from "./engine/planning/calls.ts";
import { recentHistory } from "./history.ts";

/** Plans a goal from the project's code and history. It starts nothing. */
export async function proposePlan(project: Project, wishes: PlanWishes) {
  const [index, checks, history] = await Promise.all([
    indexRequest(project),
    projectChecks(project),
    project.git ? recentHistory(project.root) : "",
  ]);
  const { services, ...plan } = await project.engine.planning
    .planFeature({ ...wishes, checks, index, history });
  return { ...plan, secretsNeeded: secretsNeeded(project, services) };
}

/** The required keys of these providers that the project does not have yet. */
function secretsNeeded(project: Project, providers: string[]): string[] {
  if (providers.length === 0) return [];
  return secretsStatus(project).providers.filter(({ provider }) => providers.includes(provider))
    .flatMap(({ missingRequired }) => missingRequired);
}
