import * as z from "zod";
import { type Call, type Operation, operation } from "../core/operation.ts";
import { dim } from "../lib/terminal/colours.ts";
import type { VerifyPlan } from "../runs/engine/mod.ts";
import { askForApproval, finishTask, hiddenSourceOf, name, shortList, text } from "../runs/mod.ts";
import { usersEditsOf } from "./users_edits.ts";
import { awaitVerification } from "./verify_job.ts";
import { overlookUnread } from "./sparing/unread.ts";
import {
  describeCheck,
  fitReply,
  nextStep,
  summariseTests,
  verifiedLines,
} from "./verify_reply.ts";

/** Judges a result on the tree as it is now, since it may have waited to be collected. */
async function judge({ project, confirm }: Call, plan: VerifyPlan) {
  const { runs, checks } = project.engine;
  const tree = await checks.snapshotTree();
  await overlookUnread(project, tree);
  const judged = await runs.judgeVerification(plan, tree);
  const fails = judged.results.some(({ evidence }) =>
    !evidence?.tests || evidence.tests.fault || evidence.tests.broken.length > 0
  );
  if (
    judged.passed || fails || !await askForApproval(project, await runs.testsToAccept(), confirm)
  ) return judged;
  return await runs.judgeVerification(plan, await checks.snapshotTree());
}

const verify = operation({
  tool: "verify",
  command: "verify",
  summary: "Run the project's checks, reusing fresh results. If it says running, call again",
  details:
    "Tests are compared with those of the base, so that deleting or weakening one does not pass. " +
    "A later edit voids the evidence. Without a task it serves every task with those checks.",
  input: z.object({
    checks: z.array(name).max(100).optional().describe("Names; default all"),
    affected: z.boolean().optional().describe("Only tests the change reaches"),
    taskId: name.optional(),
    result: text.optional().describe("What was done; a pass completes the task"),
    fresh: z.boolean().optional(),
    run: name.optional(),
    handle: name.optional().meta({ unlisted: true }),
  }),
  positionals: ["checks"],
  help: {
    taskId: "Run this task's checks",
    fresh: "Run the checks even if their last results still hold",
    run: "Run this run's checks, as it pinned them",
    handle: "Pick up a long check that an earlier tool call began",
  },
  effect: "destroy",
  interruptible: true,
  async run(request, call) {
    const waited = await awaitVerification(request, call);
    if ("handle" in waited) {
      const next = "The checks are still running. Make the same call again to wait for them";
      const { handle, soFar, now } = waited;
      return { passed: false, running: true, handle, soFar, now, next, checks: [] };
    }
    const { plan, result, reused } = waited;
    const judged = await judge(call, plan);
    const hasChecks = judged.results.length > 0;
    const tests = hasChecks ? summariseTests(judged.results, judged.ofProject) : undefined;
    const usersEdits = tests?.broken.length ? await usersEditsOf(call.project, plan) : [];
    const finished = judged.passed && result !== undefined
      ? await finishTask(call, { run: plan.run, taskId: plan.taskId!, result })
      : undefined;
    return {
      passed: hasChecks ? judged.passed : undefined,
      checks: judged.results.map((status) => describeCheck(status, reused.includes(status.name))),
      tests,
      taskId: plan.taskId,
      run: judged.run,
      outcome: finished ? finished.outcome : judged.outcome,
      outsideScope: shortList(judged.outsideScope),
      hiddenSource: await hiddenSourceOf(call.project, judged.run),
      usersEdits: shortList(usersEdits, 5),
      warning: plan.warning,
      next: tests && nextStep({ ...judged, tests, usersEdits, servesTask: plan.run !== undefined }),
      completed: finished?.proof,
      reason: finished?.reason,
      unblocked: finished?.unblocked,
      needsApproval: finished?.needsApproval,
      cached: finished?.cached,
      cut: finished?.cut,
    };
  },
  failed: ({ passed }) => passed === false,
  reply: fitReply,
  text(
    { passed, checks, tests, run, outcome, outsideScope, hiddenSource, warning, taskId, completed },
  ) {
    const waits = tests &&
      [...tests.weakened, ...tests.alreadyFailing, ...tests.unreached ?? []].some(({ accepted }) =>
        !accepted
      );
    return [
      ...verifiedLines({ checks, tests }),
      waits && dim("To accept these as they are: graphyloop scope approve"),
      outsideScope && `Changed outside the scope: ${outsideScope.join(", ")}`,
      hiddenSource,
      warning,
      [
        passed !== undefined && (passed ? "Passed" : "Failed"),
        completed && `Task ${taskId} is ${completed}`,
        outcome && `Run ${run} is ${outcome}`,
      ].filter(Boolean).join(". "),
    ].filter(Boolean).join("\n");
  },
});

/** Running checks. */
export const operations: Operation[] = [verify];
