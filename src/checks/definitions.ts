import { uncommittedPaths } from "../core/project/listing.ts";
import type { Project } from "../core/project/project.ts";
import type { RunSetup } from "../runs/engine/mod.ts";
import { baseOfNewRun, keepRunBase } from "./base/kept_bases.ts";
import { detectChecks } from "./detection/detect.ts";
import { packagesOf } from "./detection/packages.ts";
import { manifestsIn, scriptsBehind } from "./detection/scripts.ts";
import type { Checks } from "./engine/definition.ts";

/** The project's checks as they are now: those configured, or else those detected. */
export async function projectChecks(
  { root, config }: Pick<Project, "root" | "config">,
): Promise<Checks> {
  const packages = packagesOf(root);
  const manifests = packages.flatMap(({ folder }) => manifestsIn(root, folder));
  const named = Object.entries(config.checks ?? await detectChecks(root, packages));
  return Object.fromEntries(named.map(([name, check]) => {
    const { command, junit, timeoutSeconds = config.runs.checkTimeoutSeconds, sideBySide } =
      typeof check === "string"
        ? { command: check, junit: undefined, sideBySide: undefined }
        : check;
    const scripts = scriptsBehind(command, manifests);
    const reports = junit && { junit: [junit].flat() };
    return [name, {
      command,
      timeoutSeconds,
      scripts,
      ...reports,
      ...sideBySide !== undefined && { sideBySide },
    }];
  }));
}

/** What a run that starts now must remember. */
export async function setupOfNewRun(project: Project): Promise<RunSetup> {
  const { approval, runs: { maxRetries } } = project.config;
  const checks = await projectChecks(project);
  const [tree, dirty, base] = await Promise.all([
    project.engine.checks.snapshotTree(),
    uncommittedPaths(project),
    baseOfNewRun(project),
  ]);
  await keepRunBase(project, tree, base);
  return { checks, tree, dirty, maxRetries, alwaysApprove: approval === "always" };
}
