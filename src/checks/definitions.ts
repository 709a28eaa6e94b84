import { detectStack } from "../project/stack.ts";
import type { Checks, RunSetup } from "../runs/model.ts";
import type { Project } from "../sandbox/project.ts";
import { detectChecks } from "./detect.ts";
import { manifestsIn, scriptsBehind } from "./scripts.ts";
import { currentTree, uncommittedPaths } from "./tree.ts";

/** The project's checks as they are now: those configured, or else those detected. */
export function projectChecks({ root, config }: Pick<Project, "root" | "config">): Checks {
  const stack = detectStack(root);
  const folders = new Set([".", ...stack.packages.map(({ folder }) => folder)]);
  const manifests = [...folders].flatMap((folder) => manifestsIn(root, folder));
  const named = Object.entries(config.checks ?? detectChecks(root, stack));
  return Object.fromEntries(named.map(([name, check]) => {
    const { command, timeoutSeconds = config.runs.checkTimeoutSeconds } = typeof check === "string"
      ? { command: check }
      : check;
    return [name, { command, timeoutSeconds, scripts: scriptsBehind(command, manifests) }];
  }));
}

/** What a run that starts now must remember. */
export async function setupOfNewRun(project: Project): Promise<RunSetup> {
  const { approval, runs: { maxRetries } } = project.config;
  const checks = projectChecks(project);
  const [tree, dirty] = await Promise.all([currentTree(project), uncommittedPaths(project)]);
  return { checks, tree, dirty, maxRetries, alwaysApprove: approval === "always" };
}
