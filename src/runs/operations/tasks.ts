import * as z from "zod";
import { setupOfNewRun } from "../../checks/mod.ts";
import { type Call, type Operation, operation } from "../../core/operation.ts";
import { MAX_TASKS } from "../engine/model.ts";
import { AGENT_OF_TYPE } from "../engine/tasks/agent_types.ts";
import { recordAndTell } from "../record_task.ts";
import { approvalReply, shortList } from "../replies.ts";
import { lane, name, RUN_HELP, taskInput, text, toSpec } from "../task_input.ts";

const distribute = operation({
  tool: "task_distribute",
  summary:
    "Start a run from a graph of tasks, or add to one. Returns what to dispatch now, with briefs",
  details: "Cycles, unknown dependencies and repeated ids are refused. Tasks whose owns overlap " +
    "are never dispatched together. Sending the same request again returns the same run.",
  input: z.object({
    tasks: z.array(taskInput).min(1).max(MAX_TASKS),
    goal: text.optional(),
    run: name.optional(),
    lane: lane.optional(),
  }),
  help: {
    tasks: "The tasks, as an array or as JSON text",
    goal: "What the run is for",
    run: "A run to add the tasks to",
    lane: "A heavy run waits for a person. The goal and the paths can make it heavy too",
  },
  effect: "write",
  async run({ tasks, ...request }, { project, session }) {
    const { runs } = project.engine;
    const setup = await setupOfNewRun(project);
    const { run, repeated, cached, ending } = await runs.distribute(
      { ...request, tasks: tasks.map(toSpec), setup, session },
    );
    const { state, tally, dispatchNow, blocked, blockedTasks, waves, approval } = await runs
      .runStatus(run);
    const assignments = await runs.assignmentsOf(run);
    const cut = assignments.length < tally.pending || blocked.length < blockedTasks;
    return {
      ...{ run, state, tasks: tally.total, dispatchNow, assignments, blocked, waves },
      repeated: repeated || undefined,
      cached: shortList(cached),
      reason: ending?.reason,
      approval: approvalReply(approval),
      cut: cut
        ? `Lists show the first of ${tally.pending} pending tasks; task_record names each as it is unblocked`
        : undefined,
    };
  },
});

const record = operation({
  tool: "task_record",
  summary:
    "Claim a task (running) and get its brief, or end it. With checks, completing needs a passing verify",
  input: z.object({
    taskId: name,
    status: z.enum(["running", "completed", "failed"]),
    result: text.optional(),
    error: text.optional(),
    lesson: text.optional(),
    deviation: z.enum(["misread-requirement", "scope-creep", "tech-drift"]).optional(),
    agentId: name.optional(),
    run: name.optional(),
  }),
  help: {
    result: "What was done, for the briefs of later tasks",
    error: "Why it failed, for the next attempt",
    lesson: "What a similar task should know",
    deviation: "How the work strayed",
    agentId: "Who is doing it",
    run: "By default the newest open run that holds the task",
  },
  effect: "write",
  run: recordAndTell,
});

/** The project's agents and memories, and how a run stands. */
async function projectProgress(run: string | undefined, { project }: Call) {
  const [{ current, otherOpenRuns, ...roster }, memories] = await Promise.all([
    project.engine.runs.projectStatus(run),
    project.engine.memory.count(),
  ]);
  return {
    initialized: true,
    topology: "hierarchical",
    ...roster,
    memories,
    run: current?.run,
    goal: current?.goal,
    state: current?.state,
    tasksCompleted: current?.tally.completed ?? 0,
    tasksReported: current?.tally.reported,
    tasksFailed: current?.tally.failed ?? 0,
    pendingTasks: current?.tally.pending ?? 0,
    runningTasks: current?.tally.running ?? 0,
    readyTasks: current?.readyTasks ?? 0,
    blockedTasks: current?.blockedTasks ?? 0,
    nextReady: current?.dispatchNow.slice(0, 10) ?? [],
    running: current?.running ?? [],
    failed: current?.failed ?? [],
    blocked: current?.blocked ?? [],
    waves: current?.waves ?? {},
    approval: approvalReply(current?.approval),
    otherOpenRuns: shortList(otherOpenRuns),
  };
}

const state = operation({
  tool: "swarm_state",
  summary: "A run's progress: ready, running, blocked and failed tasks",
  input: z.object({ run: name.optional() }),
  help: { run: RUN_HELP },
  effect: "read",
  run: ({ run }, call) => projectProgress(run, call),
});

const list = operation({
  tool: "agent_list",
  summary: "Registered agents, with swarm_state",
  input: z.object({}),
  effect: "read",
  run: (_, call) => projectProgress(undefined, call),
});

const spawn = operation({
  tool: "agent_spawn",
  summary: "Register an agent's name. Starts nothing",
  input: z.object({
    type: z.enum(Object.keys(AGENT_OF_TYPE) as (keyof typeof AGENT_OF_TYPE)[]),
    id: name.optional(),
    capabilities: z.preprocess((v) => Array.isArray(v) ? v.join() : v, z.string().max(2000))
      .optional(),
    role: z.enum(["worker", "peer", "leader"]).default("worker"),
  }),
  help: { id: "The name to record tasks under", capabilities: "A comma-separated list" },
  effect: "write",
  async run({ type, role, ...input }, { project, session }) {
    const id = input.id ?? `${type}-${crypto.randomUUID().slice(0, 8)}`;
    const capabilities = input.capabilities?.split(",").map((c) => c.trim()).filter(Boolean) ?? [];
    const agent = await project.engine.runs.registerAgent(
      { id, type, role, capabilities },
      session,
    );
    return {
      agent,
      message: `Registered only. To do work, start subagent "${AGENT_OF_TYPE[type]}"`,
    };
  },
});

const shutdown = operation({
  tool: "shutdown",
  summary: "Retire the agents you registered",
  details: "Runs and memory stay, and so do other clients' agents. The server keeps answering, " +
    "since subagents share it; it exits when its client closes the connection.",
  input: z.object({}),
  effect: "write",
  async run(_, { project, session }) {
    const terminated = await project.engine.runs.retireAgents(session);
    return { terminated, message: "This session's agents are retired. Runs and memory are kept" };
  },
});

/** The task graph's tools. */
export const operations: Operation[] = [distribute, record, state, list, spawn, shutdown];
