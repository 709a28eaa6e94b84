import { checkStatusOf } from "../../../checks/engine/mod.ts";
import type { EngineContext } from "../../../core/engine/context.ts";
import type { Store } from "../../../core/engine/store.ts";
import { type ErrorCode, Refusal } from "../../../core/errors.ts";
import { count, quoteList } from "../../../lib/text/phrases.ts";
import { noteTaskOutcome } from "../../../memory/engine/mod.ts";
import { awaitsGate, HOW_TO_APPROVE } from "../approval/pending.ts";
import { pinnedChecks } from "../approval/pins.ts";
import type { Deviation, Proof, Run, Task, Usage } from "../model.ts";
import { findTask, touch } from "../rows.ts";
import { creditAgent } from "./agents.ts";
import { closeAttempt, markFailed } from "./attempts.ts";
import { isReusable } from "./cache.ts";
import { OwnedPaths } from "./ownership.ts";
import {
  countDispatched,
  heldPaths,
  readyTasks,
  siblingPaths,
  unfinishedUpstream,
} from "./readiness.ts";
import { isReview, NO_VERDICT, statusOf } from "./reviews.ts";
import {
  type Advance,
  advance,
  markCompleted,
  mayLookAtFiles,
  reopen,
  writeOnTree,
} from "./scheduler.ts";

/** A call of `task_record`. */
export interface RecordRequest {
  taskId: string;
  run?: string;
  status: "running" | "completed" | "failed";
  agentId?: string;
  result?: string;
  error?: string;
  lesson?: string;
  deviation?: Deviation;
  usage?: Usage;
  /** Who is calling. `pid` is given only by a process that lives as long as its claim. */
  holder: { session: string; pid?: number };
  /** With a claim: for this long, only its holder may end the task. */
  leaseMs?: number;
}

/** What a record changed. */
export interface Recorded extends Advance {
  run: string;
  proof?: Proof;
  agentFound: boolean;
  readyTasks: number;
  retriesLeft: number;
  /** Whether this had been recorded already. */
  repeated: boolean;
}

const VERBS = { running: "claim", completed: "complete", failed: "fail" };

/** Claims, completes or fails a task, in one transaction, and moves its run on. */
export async function recordTask(
  context: EngineContext,
  request: RecordRequest,
): Promise<Recorded> {
  if (request.status === "completed") await holdToItsWord(context, request);
  const looksAtFiles = () => {
    if (request.status !== "completed") return request.status === "failed";
    const { run, task } = taskOf(context, request);
    return task.checks.length > 0 || isReusable(task) ||
      mayLookAtFiles(context.store, run.id, task.id);
  };
  return await writeOnTree(context, looksAtFiles, (tree) => recordTaskOn(context, request, tree));
}

/** Refuses now what completing a task would refuse once its checks had run. Returns the task's run. */
export async function refuseEarly(context: EngineContext, request: RecordRequest): Promise<string> {
  await holdToItsWord(context, request);
  const { run, task } = taskOf(context, request);
  if (run.cancelled) reopen(context.store, run);
  if (!isRepeat(task, request)) refuseOutOfTurn(context.store, run, task, request);
  return run.id;
}

/** Records a task as of a tree that the caller already has. */
export function recordTaskOn(
  context: EngineContext,
  request: RecordRequest,
  tree: string | undefined,
): Recorded {
  const { store } = context;
  return store.write(() => {
    const { run, task } = taskOf(context, request);
    const repeated = isRepeat(task, request);
    const agentId = request.agentId ?? task.agentId;
    let { proof, attempts } = task;
    let moved: Advance = { dispatched: [], cached: [], gated: [] };
    if (!repeated) {
      const open = reopen(store, run);
      refuseOutOfTurn(store, run, task, request);
      touch(store, run.id);
      const begun = task.status === "running" ? task : begin(store, task, request);
      attempts = begun.attempts;
      if (request.status === "completed") proof = complete(context, begun, request, tree);
      if (request.status === "failed") fail(context, begun, request);
      if (request.status !== "running") moved = advance(context, open, tree);
    }
    return {
      ...moved,
      run: run.id,
      proof,
      repeated,
      agentFound: creditAgent(store, agentId, repeated ? "running" : request.status),
      readyTasks: run.awaiting ? 0 : countDispatched(store, run.id),
      retriesLeft: Math.max(0, run.maxRetries + 1 - attempts),
    };
  });
}

/** Refuses to complete a task whose own result says otherwise, or a review without a pass. */
async function holdToItsWord(context: EngineContext, request: RecordRequest): Promise<void> {
  const { run, task } = taskOf(context, request);
  const status = statusOf(request.result ?? "");
  const isHeldBack = status === "blocked" || status === "partial" ||
    (isReview(task) && status !== "pass");
  if (!isHeldBack || task.status === "completed") return;
  refuseOutOfTurn(context.store, run, task, request);
  const refuse = (fault: string) =>
    new Refusal("needs-evidence", `Cannot complete task "${task.id}": ${fault}`);
  if (status === "fix") {
    throw refuse(
      'the review found defects. Fix them and have it reviewed again, or record it as "failed"',
    );
  }
  if (status === "blocked" || status === "partial") {
    throw refuse(`its result says ${status}. Finish it, ask the user, or record it as "failed"`);
  }
  if (task.error === NO_VERDICT) {
    await recordTask(context, {
      ...request,
      status: "failed",
      error: "The review gave no verdict, twice",
    });
    throw refuse("the review again gave no verdict, so the task has failed");
  }
  context.store.run(
    "UPDATE tasks SET error = ? WHERE id = ? AND run = ?",
    NO_VERDICT,
    task.id,
    run.id,
  );
  throw refuse(`give the reviewer's own answer as "result". ${NO_VERDICT}: ask it again`);
}

function taskOf({ store, root }: EngineContext, request: RecordRequest) {
  return findTask(store, request.taskId, request.run ?? resentTo(store, request), root);
}

/** A record that ended its run, sent again, must not fall through to an older run's namesake. */
function resentTo(store: Store, { taskId, status, result }: RecordRequest): string | undefined {
  if (status !== "completed" || !result) return undefined;
  const newest = store.get<{ run: string; result: string | null }>(
    "SELECT run, result FROM tasks WHERE id = ? ORDER BY position DESC LIMIT 1",
    taskId,
  );
  return newest?.result === result ? newest.run : undefined;
}

function isRepeat(task: Task, { status, agentId, holder, error }: RecordRequest): boolean {
  if (task.status !== status) return false;
  if (status === "failed") return error === undefined || error === task.error;
  // Subagents share their conductor's session, so only a name tells a resend from a rival.
  return status === "completed" ||
    (agentId !== undefined && agentId === task.agentId && holder.session === task.session);
}

function refuseOutOfTurn(store: Store, run: Run, task: Task, request: RecordRequest): void {
  const refuse = (code: ErrorCode, fault: string, details = {}) =>
    new Refusal(code, `Cannot ${VERBS[request.status]} task "${task.id}": ${fault}`, details);
  if (task.status === "completed") throw refuse("conflict", "it is already completed");
  if (task.status === "running") {
    const by = task.agentId ? ` by "${task.agentId}"` : "";
    if (request.status === "running") throw refuse("conflict", `it is already claimed${by}`);
    if ((task.leaseUntil ?? 0) > Date.now() && task.session !== request.holder.session) {
      throw refuse("conflict", "a crew holds it and records its outcome itself");
    }
  } else {
    const waitingOn = unfinishedUpstream(store, task);
    if (waitingOn.length > 0) {
      throw refuse("blocked", `finish ${quoteList(waitingOn)} first`, { waitingOn });
    }
    if (task.attempts > run.maxRetries) {
      const tries = count(task.attempts, "attempt");
      throw refuse("limit", `it has had its ${tries}. Tell the user what blocks it`);
    }
  }
  // Giving up needs nobody's approval, and touches no file.
  if (request.status === "failed") return;
  const awaiting = run.awaiting ?? (awaitsGate(task) && `it is gated (${task.gate})`);
  if (awaiting) {
    const fault = `run "${run.id}" needs a person's approval: ${awaiting}. ${HOW_TO_APPROVE}`;
    throw refuse("needs-approval", fault, { run: run.id });
  }
  if (task.status === "running" || task.dispatched || task.owns.length === 0) return;
  const rival = heldPaths(store, run.id, { onlyRunning: true }).clash(task.owns);
  if (rival) throw refuse("blocked", `"${rival}" is running and owns some of the same files`);
}

function begin(
  store: Store,
  task: Task,
  { status, agentId, holder, leaseMs }: RecordRequest,
): Task {
  const claimed = status === "running";
  const startedAt = claimed ? Date.now() : undefined;
  store.run(
    `UPDATE tasks SET status = 'running', dispatched = 1, attempts = attempts + 1, agent_id = ?,
       session = ?, pid = ?, lease_until = ?, started_at = ?, ended_at = NULL
     WHERE id = ? AND run = ?`,
    ...[agentId ?? null, holder.session, holder.pid ?? null, leaseMs ? Date.now() + leaseMs : null],
    ...[startedAt ?? null, task.id, task.run],
  );
  if (claimed && !task.dispatched && task.owns.length > 0) withdrawOverlapping(store, task);
  return { ...task, startedAt, attempts: task.attempts + 1 };
}

/** A claim out of the offered order takes back the unclaimed offers that it overlaps. */
function withdrawOverlapping(store: Store, task: Task): void {
  const held = new OwnedPaths();
  held.add(task.id, task.owns);
  for (const { id, owns } of readyTasks(store, task.run, { dispatched: true })) {
    if (!held.clash(owns)) continue;
    store.run("UPDATE tasks SET dispatched = 0 WHERE id = ? AND run = ?", id, task.run);
  }
}

function complete(
  context: EngineContext,
  task: Task,
  request: RecordRequest,
  tree?: string,
): Proof {
  const { store } = context;
  if (task.checks.length > 0) {
    const [pinned, ignored] = [pinnedChecks(store, task.run), siblingPaths(store, task)];
    const lacking = task.checks
      .map((name) => checkStatusOf(context, name, pinned[name], tree!, { ignored, affected: true }))
      .filter(({ passed }) => !passed).map(({ name, reason }) => `check "${name}" ${reason}`);
    if (lacking.length > 0) {
      throw new Refusal(
        "needs-evidence",
        `Cannot complete task "${task.id}": ${
          lacking.join("; ")
        }. Call verify with this taskId and its result, which completes it on a pass. If it cannot, ask the user or record it as "failed"`,
        { lacksEvidence: true },
      );
    }
  }
  const proof = task.checks.length > 0 ? "verified" : "reported";
  const { result, lesson, deviation, usage } = request;
  markCompleted(store, task, proof, { result, tree: isReusable(task) ? tree : undefined });
  closeAttempt(store, task, { status: "completed", lesson, deviation, usage });
  noteTaskOutcome(context, { run: task.run, task: task.id }, proof);
  return proof;
}

function fail(context: EngineContext, task: Task, request: RecordRequest): void {
  const { lesson, deviation, usage } = request;
  const error = request.error ?? request.result ?? "no reason was given";
  markFailed(context.store, task, { status: "failed", error, lesson, deviation, usage });
  noteTaskOutcome(context, { run: task.run, task: task.id }, "failed");
}
