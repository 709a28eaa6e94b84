import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import { type Call, type Operation, operation } from "../core/operation.ts";
import { dim } from "../lib/terminal/colours.ts";
import type { VerifyPlan, VerifyRequest } from "../runs/engine/mod.ts";
import { askForApproval, askingIfNeeded, hiddenSourceOf, name, shortList } from "../runs/mod.ts";
import { type Job, Jobs } from "./jobs.ts";
import { planChecks, runChecks } from "./verify.ts";
import {
  describeCheck,
  fitReply,
  nextStep,
  summariseTests,
  verifiedLines,
} from "./verify_reply.ts";

const jobs = new Jobs<VerifyPlan>();

async function jobFor(request: VerifyRequest, call: Call): Promise<Job<VerifyPlan>> {
  const plan = await askingIfNeeded(call, () => planChecks(call.project, request));
  return jobs.join(JSON.stringify([call.project.root, plan]), async () => {
    await runChecks(call.project, plan, call);
    return plan;
  });
}

/** Judges a result on the tree as it is now, since it may have waited to be collected. */
async function judge({ project, confirm }: Call, plan: VerifyPlan) {
  const { runs, checks } = project.engine;
  const judged = await runs.judgeVerification(plan, await checks.snapshotTree());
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
  summary:
    "Run the project's checks and keep the result as evidence. If it says running, call again",
  details:
    "Tests are compared with those of the base, so that deleting or weakening one does not pass. " +
    "Any later edit voids the evidence. Without a task it serves every task with those checks.",
  input: z.object({
    checks: z.array(name).max(100).optional().describe("Names; default all"),
    taskId: name.optional(),
    run: name.optional(),
    handle: name.optional(),
  }),
  positionals: ["checks"],
  help: {
    taskId: "Run this task's checks",
    run: "Run this run's checks, as it pinned them",
    handle: "Pick up a long check that an earlier tool call began",
  },
  effect: "destroy",
  interruptible: true,
  async run({ handle, ...request }, call) {
    const { project, surface } = call;
    const job = handle ? jobs.withHandle(handle) : await jobFor(request, call);
    if (!job) {
      throw new Refusal(
        "not-found",
        `Cannot find a check with handle "${handle}": verify without it`,
      );
    }
    const waitMs = surface === "mcp" ? project.config.runs.verifyWaitSeconds * 1000 : undefined;
    const plan = await jobs.collect(job, waitMs);
    if (!plan) {
      const next = "The checks are still running. Make the same call again to wait for them";
      return { passed: false, running: true, handle: job.handle, next, checks: [] };
    }
    const judged = await judge(call, plan);
    const tests = summariseTests(judged.results, judged.ofProject);
    return {
      passed: judged.passed,
      checks: judged.results.map(describeCheck),
      tests,
      taskId: plan.taskId,
      run: judged.run,
      outcome: judged.outcome,
      outsideScope: shortList(judged.outsideScope),
      hiddenSource: await hiddenSourceOf(project, judged.run),
      warning: plan.warning,
      next: nextStep(judged.passed, tests),
    };
  },
  failed: ({ passed }) => !passed,
  reply: fitReply,
  text({ passed, checks, tests, run, outcome, outsideScope, hiddenSource, warning }) {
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
      `${passed ? "Passed" : "Failed"}${outcome ? `. Run ${run} is ${outcome}` : ""}`,
    ].filter(Boolean).join("\n");
  },
});

/** Running checks. */
export const operations: Operation[] = [verify];
