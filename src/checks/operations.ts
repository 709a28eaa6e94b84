import * as z from "zod";
import { type Call, type Operation, operation } from "../core/operation.ts";
import { dim } from "../lib/terminal/colours.ts";
import type { VerifyPlan } from "../runs/engine/mod.ts";
import { askForApproval, finishTask, hiddenSourceOf, name, shortList, text } from "../runs/mod.ts";
import { usersEditsOf } from "./users_edits.ts";
import { awaitVerification, type VerifyCall } from "./verify_job.ts";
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

type Waited = Awaited<ReturnType<typeof awaitVerification>>;
type Settled =
  | Extract<Waited, { handle: string }>
  | Exclude<Waited, { handle: string }> & {
    judged: Awaited<ReturnType<typeof judge>>;
    finished?: Awaited<ReturnType<typeof finishTask>>;
  };

/** Waits for checks, judges them and completes their task. Where that calls for more, it goes on. */
async function settle(
  request: VerifyCall,
  call: Call,
  waiting: { until: number; isSequel: boolean },
): Promise<Settled> {
  const waited = await awaitVerification(request, call, waiting);
  if ("handle" in waited) return waited;
  const { plan, result, begunBy, isSequel } = waited;
  const sequel = (request: VerifyCall) => settle(request, call, { ...waiting, isSequel: true });
  const judged = await judge(call, plan);
  if (!judged.passed) {
    // This call joined checks that began before the caller's last edit.
    const isOutdated = judged.results
      .every(({ passed, evidence }) => passed || !evidence || evidence.tree !== evidence.treeAfter);
    const startsOver = isOutdated && begunBy !== call && !isSequel && !request.handle;
    return startsOver ? await sequel(request) : { ...waited, judged };
  }
  if (result === undefined) return { ...waited, judged };
  const task = { run: plan.run, taskId: plan.taskId!, result };
  const finished = await finishTask(call, task);
  // The other tasks ended while this one's tests ran, so it is the last after all.
  const owesWholeSuite = finished.outcome === "unverified" && !plan.isWhole;
  if (!owesWholeSuite) return { ...waited, judged, finished };
  return await sequel({ ...request, ...task, handle: undefined });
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
    const until = Date.now() + call.project.config.runs.verifyWaitSeconds * 1000;
    const settled = await settle(request, call, { until, isSequel: false });
    if ("handle" in settled) {
      const next = "The checks are still running. Make the same call again to wait for them";
      const { handle, soFar, now } = settled;
      return { passed: false, running: true, handle, soFar, now, next, checks: [] };
    }
    const { plan, reused, judged, finished } = settled;
    const hasChecks = judged.results.length > 0;
    const tests = hasChecks ? summariseTests(judged.results, judged.ofProject) : undefined;
    const failed = judged.results.filter(({ passed }) => !passed).map(({ name }) => name);
    const usersEdits = tests?.broken.length ? await usersEditsOf(call.project, plan, failed) : [];
    return {
      passed: hasChecks ? judged.passed : undefined,
      checks: judged.results.map((status) => describeCheck(status, reused.includes(status.name))),
      tests,
      taskId: plan.taskId,
      run: judged.run,
      outcome: finished?.outcome ?? judged.outcome,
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
