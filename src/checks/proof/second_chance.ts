import type { Project } from "../../core/project/project.ts";
import type { CheckDefinition } from "../engine/definition.ts";
import { briefly } from "../engine/proof/comparison.ts";
import { type CheckOptions, type CheckResult, runCheck } from "../run_check.ts";
import { failureOf } from "./compare.ts";
import { isRealTest, labelOf, Outcome } from "./outcome.ts";

/** The run of a check that counts, and those on the same bytes before it. */
export interface Tried extends CheckResult {
  now: Outcome;
  tries: Outcome[];
}

/**
 * Runs a check, and its failed tests once more. If they pass alone, the whole is run again, since
 * a test that fails only after another one is not flaky.
 */
export async function runWithSecondChance(
  project: Project,
  name: string,
  check: CheckDefinition,
  options: CheckOptions & { progress?(message: string): void },
): Promise<Tried> {
  const { knownFailures, lapseFailures } = project.engine.checks;
  const known = await knownFailures(name);
  const isKnown = new Set(known.map(({ key }) => key));
  const failuresIn = (outcome: Outcome) =>
    outcome.failures().map(([, test]) => test).filter((test) =>
      !isKnown.has(failureOf(test, name).key!)
    );
  const runWhole = async (tries: Outcome[]): Promise<Tried> => {
    const result = await runCheck(project, check, {
      ...options,
      carryOn: options.carryOn || known.length > 0,
      logs: true,
    });
    const some = options.selection?.kind === "some" ? options.selection : undefined;
    return { ...result, now: new Outcome(result, some?.only, some?.spared), tries };
  };

  let tried = await runWhole([]);
  const failed = failuresIn(tried.now);
  if (failed.length > 0 && failed.every((test) => isRealTest(test) && test.file)) {
    options.progress?.(`Running the failed tests of ${name} again`);
    const only = [...new Set(failed.map(({ file }) => file))];
    const alone = new Outcome(await runCheck(project, check, { ...options, only }), only);
    const failedIds = tried.now.failures().filter(([, test]) => failed.includes(test));
    if (failedIds.every(([id]) => alone.tests.get(id)?.status === "passed")) {
      tried = await runWhole([tried.now]);
    }
  }
  if (known.length > 0) {
    const passing = new Set(
      tried.now.tests.values().filter(({ status }) => status === "passed").map((test) =>
        labelOf(test, name)
      ),
    );
    const stillFailing = new Set(tried.now.failures().map(([, test]) => labelOf(test, name)));
    const lapsed = known.filter(({ name }) => passing.has(name) && !stillFailing.has(name));
    if (lapsed.length > 0) await lapseFailures(lapsed.map(({ key }) => key));
  }
  return tried;
}

/** The failures of a run, but for those that a person has accepted as known. */
export async function unknownFailures(project: Project, name: string, now: Outcome) {
  const known = new Set((await project.engine.checks.knownFailures(name)).map(({ key }) => key));
  return now.failures().map(([, test]) => failureOf(test, name))
    .filter(({ key }) => !known.has(key!));
}

/** Why a check fails in another worktree, known failures apart. It compares nothing and is no evidence. */
export async function failureAlone(
  project: Project,
  name: string,
  check: CheckDefinition,
  options: CheckOptions,
) {
  const { timedOut, exitCode, output, now } = await runWithSecondChance(
    project,
    name,
    check,
    options,
  );
  const broken = await unknownFailures(project, name, now);
  if (broken.length === 0) return undefined;
  const reason = timedOut ? "timed out" : `exited with ${exitCode}`;
  return { reason, detail: now.count("failed") > 0 ? briefly(broken) : output };
}
