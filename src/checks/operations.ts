import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import { type Call, type Operation, operation } from "../core/operation.ts";
import { green, red } from "../lib/terminal/colours.ts";
import type { VerifyPlan, VerifyRequest } from "../runs/engine/mod.ts";
import { askingIfNeeded, hiddenSourceOf, name, shortList } from "../runs/mod.ts";
import type { CheckStatus } from "./engine/evidence.ts";
import { type Job, Jobs } from "./jobs.ts";
import { planChecks, runChecks } from "./verify.ts";

/** A failure's output in a reply. The run's report has more. */
const REPLY_CHARACTERS = 3_000;

const jobs = new Jobs<VerifyPlan>();

async function jobFor(request: VerifyRequest, call: Call): Promise<Job<VerifyPlan>> {
  const plan = await askingIfNeeded(call, () => planChecks(call.project, request));
  return jobs.join(JSON.stringify([call.project.root, plan]), async () => {
    await runChecks(call.project, plan, call);
    return plan;
  });
}

function describe({ name, passed, reason, evidence }: CheckStatus) {
  return {
    ...{ name, passed, reason },
    command: evidence?.definition.command,
    exitCode: evidence?.exitCode,
    timedOut: evidence?.timedOut || undefined,
    durationMs: evidence?.durationMs,
    output: passed ? undefined : evidence?.output.slice(-REPLY_CHARACTERS).toWellFormed(),
  };
}

const verify = operation({
  tool: "verify",
  command: "verify",
  summary:
    "Run the project's checks and keep the result as evidence. If it says running, call again",
  details: "Evidence is bound to the bytes of all tracked and unignored files, so any later edit " +
    "voids it. Without a task it is for the whole tree, and serves every task with those checks.",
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
    // A result may have waited to be collected, so it is judged on the tree as it is now.
    const judged = await project.engine.runs.judgeVerification(
      plan,
      await project.engine.checks.snapshotTree(),
    );
    return {
      passed: judged.passed,
      checks: judged.results.map(describe),
      taskId: plan.taskId,
      run: judged.run,
      outcome: judged.outcome,
      outsideScope: shortList(judged.outsideScope),
      hiddenSource: await hiddenSourceOf(project, judged.run),
      warning: plan.warning,
    };
  },
  failed: ({ passed }) => !passed,
  text({ passed, checks, run, outcome, outsideScope, hiddenSource, warning }) {
    const lines = checks.map(({ name, passed, reason, command, durationMs, output }) => {
      const facts = [
        reason,
        command,
        durationMs !== undefined && `${(durationMs / 1000).toFixed(1)} s`,
      ];
      const tail = output?.trimEnd().replace(/^(?=.)/gm, "    ");
      const line = `${passed ? green("✓") : red("✗")} ${name}  ${
        facts.filter(Boolean).join(" · ")
      }`;
      return tail ? `${line}\n${tail}` : line;
    });
    return [
      ...lines,
      outsideScope && `Changed outside the scope: ${outsideScope.join(", ")}`,
      hiddenSource,
      warning,
      `${passed ? "Passed" : "Failed"}${outcome ? `. Run ${run} is ${outcome}` : ""}`,
    ].filter(Boolean).join("\n");
  },
});

/** Running checks. */
export const operations: Operation[] = [verify];
