import type { Project } from "../../core/project/project.ts";
import { projectChecks } from "../definitions.ts";
import type { CheckStatus } from "../engine/evidence.ts";
import { shortcomingOf } from "../engine/proof/acceptance.ts";
import type { TestFinding } from "../engine/proof/comparison.ts";
import type { VerifyOptions } from "../round.ts";
import { runChecks, verify } from "../verify.ts";
import { describeCheck, summariseTests, type TestsSummary } from "../verify_reply.ts";
import { type Branch, checksAgainst } from "./branch.ts";
import type { Condition, GateOptions } from "./judge.ts";

const NO_CHECKS: Condition = {
  name: "checks",
  passed: false,
  detail: 'the project has none. Name one under "checks" in .graphyloop/config.json',
};

/** How the checks stand on a tree, having been run if the options say so, and what their tests show. */
export async function checkConditions(
  project: Project,
  { tree, branch }: { tree: string; branch?: Branch },
  options: GateOptions,
  following: VerifyOptions,
): Promise<{ conditions: Condition[]; tests?: TestsSummary }> {
  // A maintainer's yes to weakened tests covers the checks as the branch defines them.
  const judged = branch && !options.acceptWeakened ? branch.asBased : project;
  const checks = branch
    ? checksAgainst(await projectChecks(judged), branch.base)
    : await projectChecks(judged);
  if (Object.keys(checks).length === 0) return { conditions: [NO_CHECKS] };
  const runs = options.verify || branch !== undefined;
  // The state is the agent's to write, so a gate that is told to run the checks takes no word for them.
  const how = { ...following, base: branch?.base, carryOn: options.acceptFailing, fresh: true };
  let ran: CheckStatus[] | undefined;
  if (branch) await runChecks(judged, { checks }, how);
  else if (runs) ran = (await verify(judged, { despitePins: true }, how)).results;
  // A pass must be on the very tree that the other conditions were judged on.
  const found = ran?.some(({ passed, evidence }) => !passed && !evidence)
    ? ran
    : await project.engine.checks.checkStatuses(checks, tree);

  const statuses = found.map((status) => withYesOf(options, status));
  const ofProject = await project.engine.checks.projectFindingsHere();
  if (options.acceptWeakened) {
    for (const finding of Object.values(ofProject).flat()) finding.accepted = true;
  }
  const conditions = statuses.map((status): Condition => {
    const { name, passed, reason, evidence } = status;
    const hint = evidence || runs ? "" : ". Add --verify to run it";
    const detail = passed ? evidence!.definition.command : reason + hint;
    return { name: `check ${name}`, passed, detail, output: describeCheck(status).output };
  });
  for (const { name, message = "", accepted = false } of Object.values(ofProject).flat()) {
    conditions.push({ name, passed: accepted, detail: message });
  }
  return { conditions, tests: summariseTests(statuses, ofProject) };
}

/** A check's status, given what the gate's flags accept. That holds for this verdict alone. */
function withYesOf(
  { acceptWeakened, acceptFailing }: GateOptions,
  status: CheckStatus,
): CheckStatus {
  const { name, passed, evidence } = status;
  if (passed || !evidence?.tests || evidence.tree !== evidence.treeAfter) return status;
  const accept = (findings: TestFinding[], yes?: boolean) =>
    yes ? findings.map((finding) => ({ ...finding, accepted: true as const })) : findings;
  const tests = {
    ...evidence.tests,
    weakened: accept(evidence.tests.weakened, acceptWeakened),
    alreadyFailing: accept(evidence.tests.alreadyFailing, acceptFailing),
  };
  const reason = shortcomingOf(tests) && status.reason;
  return { name, passed: !reason, reason, evidence: { ...evidence, tests } };
}
