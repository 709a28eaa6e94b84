import { overlookUnread } from "../checks/mod.ts";
import { Refusal } from "../core/errors.ts";
import type { Call } from "../core/operation.ts";
import { briefWithDiff } from "./brief.ts";
import type { RecordRequest } from "./engine/tasks/record.ts";
import { hiddenSourceOf } from "./hidden_source.ts";
import { askingIfNeeded, shortList } from "./replies.ts";

const MAX_UNBLOCKED = 50;
/** Of more tasks than can start at once, a brief would only go stale. */
const MAX_BRIEFS = 6;

type Request = Omit<RecordRequest, "holder">;

/** Who a caller is to the tasks that it records. */
export function holderOf({ session, surface }: Call): RecordRequest["holder"] {
  return { session, pid: surface === "mcp" ? Deno.pid : undefined };
}

/** Records a task. A note that was saved since its checks passed does not hold it up. */
async function record(request: Request, call: Call) {
  const { project } = call;
  const { runs, checks } = project.engine;
  const attempt = () =>
    askingIfNeeded(call, () => runs.recordTask({ ...request, holder: holderOf(call) }));
  const isSpared = async () => await overlookUnread(project, await checks.snapshotTree());
  const recorded = await attempt().catch(async (error) => {
    const lacksEvidence = error instanceof Refusal && error.details.lacksEvidence;
    if (!lacksEvidence || !await isSpared()) throw error;
    return await attempt();
  });
  if (recorded.ending?.outcome !== "unverified" || !await isSpared()) return recorded;
  return { ...recorded, ending: await runs.judgeAgain(recorded.run) };
}

/** The result of `task_record`. */
export async function recordAndTell(request: Request, call: Call) {
  const { taskId, status, agentId } = request;
  const recorded = await record(request, call);
  const { run, proof, agentFound, readyTasks, dispatched, ending } = recorded;
  return {
    ...{ run, taskId, status, proof, agentId, taskFound: true, agentFound, readyTasks },
    unblocked: dispatched.slice(0, MAX_UNBLOCKED)
      .map(({ id, wave, agent }) => ({ id, wave, assignedTo: agent })),
    cut: dispatched.length > MAX_UNBLOCKED ? `${dispatched.length} were unblocked` : undefined,
    repeated: recorded.repeated || undefined,
    cached: shortList(recorded.cached),
    needsApproval: shortList(recorded.gated),
    retriesLeft: status === "failed" ? recorded.retriesLeft : undefined,
    outcome: ending?.outcome,
    reason: ending?.reason,
    outsideScope: shortList(ending?.outsideScope),
    hiddenSource: ending && await hiddenSourceOf(call.project, run),
    brief: status === "running" ? await briefWithDiff(call.project, run, taskId) : undefined,
  };
}

/** Completes a task whose checks have just passed, and gives the briefs of those that it unblocks. */
export async function finishTask(call: Call, request: Pick<Request, "run" | "taskId" | "result">) {
  const recorded = await recordAndTell({ ...request, status: "completed" }, call);
  const { run, proof, cut, cached, needsApproval, outcome, reason, repeated } = recorded;
  // The first reply may never have arrived, as when its call was cancelled.
  const unblocked = repeated ? await waitingTasks(call, run) : recorded.unblocked;
  const briefed = await Promise.all(unblocked.map(async ({ id, assignedTo }, at) => ({
    ...{ id, assignedTo },
    brief: at < MAX_BRIEFS ? await briefWithDiff(call.project, run, id) : undefined,
  })));
  return {
    ...{ proof, cut, cached, needsApproval, outcome, reason },
    unblocked: briefed.length > 0 ? briefed : undefined,
  };
}

async function waitingTasks({ project: { engine: { runs } } }: Call, run: string) {
  return (await runs.assignmentsOf(run)).filter(({ ready }) => ready)
    .map(({ taskId, agentId }) => ({ id: taskId, assignedTo: agentId }));
}
