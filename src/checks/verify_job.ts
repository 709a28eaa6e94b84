import { Refusal } from "../core/errors.ts";
import type { Call } from "../core/operation.ts";
import { within } from "../lib/process.ts";
import type { VerifyPlan, VerifyRequest } from "../runs/engine/mod.ts";
import { askingIfNeeded, holderOf } from "../runs/mod.ts";
import { type Job, Jobs } from "./jobs.ts";
import { planChecks, runChecks } from "./verify.ts";

/** Once the nearest tests have run, a model is told how, unless the rest end within this time. */
const FIRST_VERDICT_MS = 2_000;
/** Tests that end sooner than this are not worth a call of their own. */
const WORTH_TELLING_MS = 4_000;

/** The arguments of `verify`. */
export interface VerifyCall extends Pick<VerifyRequest, "run" | "taskId" | "checks" | "affected"> {
  result?: string;
  fresh?: boolean;
  handle?: string;
}

/** Checks that have ended, and what is to follow if they passed. */
interface Ended {
  plan: VerifyPlan;
  result?: string;
  reused: string[];
  /** The call that began them. */
  begunBy: Call;
  /** Whether they were begun for the sake of others that had just ended. */
  isSequel: boolean;
}

/** How far a job has come. */
interface Standing {
  doing?: string;
  verdicts: string[];
  /** Whoever is waiting for it now. */
  waiter?: { progress(message: string): void; firstVerdict(): void };
}

const jobs = new Jobs<Ended, Standing>();

async function jobFor(
  { result, fresh, ...request }: VerifyCall,
  call: Call,
  isSequel: boolean,
): Promise<Job<Ended, Standing>> {
  const { project, signal } = call;
  const completes = result !== undefined || undefined;
  const plan = await askingIfNeeded(call, async () => {
    const run = completes ? await refuseEarly(request, result!, call) : request.run;
    return await planChecks(project, { ...request, run, completes });
  });
  const standing: Standing = { verdicts: [] };
  return jobs.join(JSON.stringify([project.root, plan, result, fresh]), standing, async () => {
    const ended: Ended = { plan, result, reused: [], begunBy: call, isSequel };
    if (Object.keys(plan.checks).length === 0) return ended;
    const start = performance.now();
    await runChecks(project, plan, {
      ...{ signal, fresh },
      // At a terminal, with no run, it is the files that are asked about and not an agent's work.
      exact: call.surface !== "mcp" && !plan.run && !plan.affected,
      progress: (message) => {
        standing.doing = message;
        standing.waiter?.progress([...standing.verdicts, message].join("; "));
      },
      onReused: (name) => ended.reused.push(name),
      onRan(name, outcome, hasMore) {
        if (!outcome.hasRunner) return;
        const verdict = `${name}: ${
          outcome.count("passed")
        } passed, ${outcome.failures().length} failed`;
        const isFirst = standing.verdicts.push(verdict) === 1;
        const isWorthTelling = hasMore && performance.now() - start > WORTH_TELLING_MS;
        if (isFirst && plan.affected && isWorthTelling) standing.waiter?.firstVerdict();
      },
    });
    return ended;
  });
}

async function refuseEarly({ run, taskId }: VerifyRequest, result: string, call: Call) {
  if (!taskId) {
    throw new Refusal("usage", 'Cannot verify: a "result" needs the "taskId" that it is of');
  }
  const holder = holderOf(call);
  const { runs } = call.project.engine;
  return await runs.refuseEarly({ run, taskId, result, status: "completed", holder });
}

/** Starts checks, or joins those under way. Over MCP it waits for them only `until` some time. */
export async function awaitVerification(
  { handle, ...request }: VerifyCall,
  call: Call,
  { until, isSequel }: { until: number; isSequel: boolean },
) {
  const job = handle ? jobs.withHandle(handle) : await jobFor(request, call, isSequel);
  if (!job) {
    throw new Refusal(
      "not-found",
      `Cannot find a check with handle "${handle}": verify without it`,
    );
  }
  const { state: standing } = job;
  const firstVerdict = Promise.withResolvers<void>();
  standing.waiter = { progress: call.progress, firstVerdict: firstVerdict.resolve };
  if (call.surface === "mcp") {
    const settled = Promise.allSettled([job.done]);
    const told = firstVerdict.promise.then(() => within(FIRST_VERDICT_MS, settled));
    await within(Math.max(0, until - Date.now()), Promise.race([settled, told]));
  }
  try {
    return await jobs.collect(job, call.surface === "mcp" ? 0 : undefined) ?? {
      handle: job.handle,
      soFar: standing.verdicts.length > 0 ? standing.verdicts : undefined,
      now: standing.doing,
    };
  } finally {
    standing.waiter = undefined;
  }
}
