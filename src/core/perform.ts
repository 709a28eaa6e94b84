import { mapStrings } from "../lib/map_strings.ts";
import { redactCredentials } from "../lib/text/credentials.ts";
import { keepingReportsCurrent } from "../pages/mod.ts";
import { scrubLateSecrets } from "../secrets/mod.ts";
import { onFirstUse } from "../takeover/mod.ts";
import { keepUpWithTeam } from "../team/mod.ts";
import { type Failure, Refusal, toFailure } from "./errors.ts";
import { parseInput } from "./input.ts";
import type { Call, Caller, Operation } from "./operation.ts";
import type { Location } from "./project/location.ts";
import { openProject } from "./project/open_project.ts";
import type { Project } from "./project/project.ts";

/** How a call ended, with secrets already removed. */
export type Outcome = { result: object } | { failure: Failure };

/** Finds the project, given the `project` argument if there was one. */
export type Locator = (requested?: string) => Location | Promise<Location>;

const firstUses = new Map<string, Promise<void>>();

/** Runs an operation for any surface: validates, opens the project, and redacts what comes back. */
export async function perform(
  operation: Operation,
  raw: Record<string, unknown>,
  caller: Caller,
  locate: Locator,
): Promise<Outcome> {
  let project: Project | undefined;
  let outcome: Outcome;
  try {
    const { project: requested, ...rest } = raw;
    const name = (caller.surface === "mcp" ? operation.tool : operation.command) ?? operation.tool!;
    const input = parseInput(name, operation.input, operation.needsProject ? rest : raw);
    if (operation.needsProject) {
      if (typeof (requested ?? "") !== "string") {
        throw new Refusal("usage", `Cannot run ${name}: "project" must be a path`);
      }
      project = await openForUse(await locate(requested as string || undefined), caller.progress);
      if (caller.surface === "mcp") await keepUpWithTeam(project);
    }
    const run = () => operation.run(input, { ...caller, project } as Call);
    const result = project && operation.effect !== "read"
      ? await keepingReportsCurrent(project, { server: caller.surface === "mcp" }, run)
      : await run();
    if (project) await scrubLateSecrets(project);
    outcome = { result };
  } catch (error) {
    outcome = { failure: toFailure(error) };
  }
  // What works without a project shows only what it was asked to, such as a new team token.
  if (!operation.needsProject && "result" in outcome) return outcome;
  try {
    return mapStrings(outcome, project?.redact ?? redactCredentials);
  } catch (error) {
    // With the secrets unreadable there is no telling what is safe to show.
    return { failure: toFailure(error) };
  }
}

/** Opens a project, having first brought in whatever an earlier tool left there. */
export async function openForUse(location: Location, progress?: Caller["progress"]) {
  const project = openProject(location, { progress });
  let done = firstUses.get(project.root);
  if (!done) {
    firstUses.set(project.root, done = onFirstUse(project));
    done.catch(() => firstUses.delete(project.root));
  }
  await done;
  return project;
}

/** An outcome as the JSON object that `--json` prints and tools return. */
export function toJson(outcome: Outcome): object {
  if ("result" in outcome) return { ok: true, ...outcome.result };
  const { code, message, details } = outcome.failure;
  return { ok: false, error: message, code, ...details };
}
