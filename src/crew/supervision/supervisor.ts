import { messageOf, Refusal } from "../../core/errors.ts";
import { within } from "../../lib/process.ts";
import { count } from "../../lib/text/phrases.ts";
import { MINUTE_MS } from "../../lib/time.ts";
import { sumUsage, type Task, type Usage } from "../../runs/engine/mod.ts";
import { roleNamed } from "../workers/roles.ts";
import { affordableWorkers, harnessFor } from "../workers/staffing.ts";
import { occupancyOf } from "../worktrees/capture.ts";
import { Worktree } from "../worktrees/worktree.ts";
import { attemptTask } from "./attempt.ts";
import { AttemptFailure } from "./attempt_failure.ts";
import { takeStopRequest } from "./control.ts";
import type { Crew } from "./crew.ts";

const TICK_MS = 200;
const LEASE_MS = 60_000;

/** Keeps workers busy with a run's tasks until none can start, or until it is stopped. */
export class Supervisor {
  /** What the attempts that were cut short had spent, by task. */
  readonly interrupted: Record<string, Usage> = {};
  readonly #halt = new AbortController();
  /** The attempts under way, each with what stops it alone. */
  readonly #attempts = new Map<string, AbortController>();
  readonly #idle: Worktree[] = [];
  readonly #deadline: number;
  #free: number;
  #worktrees = 0;
  #spent: Usage = {};
  #changed = Promise.withResolvers<true>();
  /** Wall time, like the leases, so that they are renewed at once after a sleep. */
  #renewedAt = Date.now();

  constructor(private readonly crew: Crew, private readonly signal: AbortSignal) {
    this.#free = affordableWorkers(crew.settings);
    this.#deadline = performance.now() + crew.settings.runMinutes * MINUTE_MS;
  }

  /** Works until nothing is left to do. If something else ended it, it returns what. */
  async run(): Promise<string | undefined> {
    this.#spent = await this.crew.project.engine.crew.spentOn(this.crew.crewPaths.run);
    while (true) {
      this.#changed = Promise.withResolvers();
      const wasIdle = this.#attempts.size === 0;
      const limit = await this.#step().catch((error) => void this.#halt.abort(messageOf(error)));
      if (wasIdle && this.#attempts.size === 0) return this.#halt.signal.reason ?? limit;
      await within(TICK_MS, this.#changed.promise);
    }
  }

  /** Heeds stops, renews leases and starts what it can. Returns the limit that holds work back. */
  async #step(): Promise<string | undefined> {
    const { project: { engine }, crewPaths, settings } = this.crew;
    if (takeStopRequest(crewPaths) || this.signal.aborted) this.#halt.abort("it was stopped");
    if (performance.now() > this.#deadline) {
      this.#halt.abort(`it reached "crew.runMinutes" (${settings.runMinutes})`);
    }
    if (this.#halt.signal.aborted) return;
    for (const [id, stop] of this.#attempts) if (takeStopRequest(crewPaths, id)) stop.abort();
    if (Date.now() - this.#renewedAt > LEASE_MS / 4) {
      this.#renewedAt = Date.now();
      await engine.crew.renewLeases(crewPaths.run, LEASE_MS);
    }
    if (this.#free === 0) return;
    const ready = (await engine.crew.claimable(crewPaths.run, this.#free + this.#attempts.size))
      .filter(({ id }) => !this.#attempts.has(id)).slice(0, this.#free);
    const limit = ready.length > 0 ? this.#limitReached() : undefined;
    if (!limit) { for (const task of ready) await this.#start(task); }
    return limit;
  }

  #limitReached(): string | undefined {
    const { maxCostUsd, maxTokens } = this.crew.settings;
    const { costUsd = 0, inputTokens = 0, outputTokens = 0 } = this.#spent;
    if (costUsd >= maxCostUsd) return `it reached "crew.maxCostUsd" (${maxCostUsd})`;
    if (inputTokens + outputTokens >= maxTokens) {
      return `it reached "crew.maxTokens" (${maxTokens})`;
    }
  }

  async #start(task: Task): Promise<void> {
    const { project, crewPaths: { run }, settings, holder, log } = this.crew;
    const role = roleNamed(task.agent);
    const harness = harnessFor(settings, role);
    try {
      await project.engine.runs.recordTask(
        { run, taskId: task.id, status: "running", agentId: harness, holder, leaseMs: LEASE_MS },
      );
    } catch (error) {
      // An agent of a chat claimed it first.
      if (error instanceof Refusal && error.code === "conflict") return;
      throw error;
    }
    const again = task.attempts > 0 ? `, attempt ${task.attempts + 1}` : "";
    log.event(`Started ${harness} as ${role.name}${again}`, task.id);
    const stop = new AbortController();
    this.#attempts.set(task.id, stop);
    this.#free--;
    this.#attempt(task, harness, stop.signal).catch((error) => this.#halt.abort(messageOf(error)))
      .finally(() => {
        this.#attempts.delete(task.id);
        this.#changed.resolve(true);
      });
  }

  async #attempt(task: Task, harness: string, stop: AbortSignal): Promise<void> {
    const { crew } = this;
    const worktree = this.#idle.pop() ?? this.#newWorktree();
    let usage: Usage | undefined;
    let held = true;
    const release = () => {
      if (!held) return;
      held = false;
      if (!occupancyOf(crew.crewPaths, worktree.name)) this.#idle.push(worktree);
      this.#free++;
      this.#changed.resolve(true);
    };
    const halted = AbortSignal.any([this.#halt.signal, this.signal]);
    try {
      await attemptTask(crew, {
        ...{ task, harness, worktree, signal: AbortSignal.any([halted, stop]) },
        budgetUsd: crew.settings.maxCostUsd - (this.#spent.costUsd ?? 0),
        onSpent: (spent) => this.#spent = sumUsage([this.#spent, usage = spent]),
        // A lone worker waits for the merge, so that each task starts from all earlier ones.
        onVacated: () => crew.settings.workers > 1 && release(),
      });
    } catch (error) {
      const failure = stop.aborted ? new AttemptFailure("It was stopped", { retry: false }) : error;
      if (failure instanceof AttemptFailure && !halted.aborted) {
        return await this.#fail(task, failure, usage);
      }
      if (usage) this.interrupted[task.id] = usage;
      if (!halted.aborted) throw error;
    } finally {
      release();
    }
  }

  #newWorktree(): Worktree {
    let name: string;
    do name = `worker-${++this.#worktrees}`; while (occupancyOf(this.crew.crewPaths, name));
    return new Worktree(this.crew, name);
  }

  async #fail(task: Task, { message, next }: AttemptFailure, usage?: Usage): Promise<void> {
    const { queue: { project }, crewPaths: { run }, holder, log } = this.crew;
    const request = { run, taskId: task.id, holder, error: message, usage, ...next };
    const again = await project.engine.crew.failTask(request);
    const outcome = again
      ? next.repair ? "Found defects" : "Will be retried"
      : `Failed after ${count(task.attempts + 1, "attempt")}`;
    log.event(`${outcome}: ${message.split("\n").slice(0, 6).join("\n")}`, task.id);
  }
}
