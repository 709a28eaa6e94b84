import type { EngineContext } from "../../core/engine/context.ts";
import type { Store } from "../../core/engine/store.ts";
import { sha256 } from "../../lib/hash.ts";
import { isRecord } from "../../lib/json.ts";
import {
  advance,
  agentForType,
  createRun,
  currentWave,
  hasTask,
  insertTasks,
  markCompleted,
  tasksOf,
  type TaskSpec,
} from "../../runs/engine/mod.ts";

type Row = Record<string, unknown>;

/**
 * Imports GraphyLoop 0.4's agents, and its task queue as one run. That version checked nothing,
 * so repeated ids are numbered, and a dependency counts only on an earlier task of no later wave.
 */
export function importLegacyRun(
  context: EngineContext,
  { agents, taskQueue }: { agents: unknown[]; taskQueue: unknown[] },
): { run?: string } {
  const { store } = context;
  const queue = taskQueue.filter(isRecord);
  const hash = sha256(`0.4 ${JSON.stringify(queue)}`);
  return store.write(() => {
    for (const agent of agents.filter(isRecord)) importAgent(store, agent);
    if (queue.length === 0 || store.get("SELECT 1 FROM runs WHERE request_hash = ?", hash)) {
      return {};
    }
    const run = createRun(context, { goal: "Imported from GraphyLoop 0.4" });
    store.run("UPDATE runs SET request_hash = ? WHERE id = ?", hash, run.id);
    insertTasks(store, run, specsOf(queue));
    tasksOf(store, run.id).forEach((task, at) => {
      const { status } = queue[at]!;
      if (status === "completed") markCompleted(store, task, "reported", {});
      if (status !== "failed") return;
      store.run(
        "UPDATE tasks SET status = 'failed', attempts = 1, error = ? WHERE id = ? AND run = ?",
        ...["it failed in GraphyLoop 0.4, which kept no reason", task.id, run.id],
      );
    });
    // No tree is known from back then, so a run that is over gets its outcome here.
    const failed = hasTask(store, run.id, "failed");
    if (!failed && currentWave(store, run.id) !== undefined) advance(context, run);
    else {
      const values = [failed ? "failed" : "unverified", Date.now(), run.id];
      store.run("UPDATE runs SET outcome = ?, ended_at = ? WHERE id = ?", ...values);
    }
    return { run: run.id };
  });
}

function textsOf(value: unknown): string[] {
  return [value ?? []].flat().filter((item) => item !== "" && item !== false).map(String);
}

function specsOf(queue: Row[]): TaskSpec[] {
  const latest = new Map<string, { id: string; wave: number }>();
  const taken = new Set<string>();
  return queue.map((row) => {
    const name = String(row.id ?? "task");
    let id = name;
    for (let copy = 2; taken.has(id); copy++) id = `${name}-${copy}`;
    const wave = Math.max(0, Math.trunc(Number(row.wave)) || 0);
    const dependsOn = textsOf(row.dependsOn).flatMap((on) => latest.get(on) ?? [])
      .filter((upstream) => upstream.wave <= wave).map((upstream) => upstream.id);
    taken.add(id);
    latest.set(name, { id, wave });
    return {
      id,
      wave,
      description: textsOf(row.description)[0] ?? id,
      agent: textsOf(row.agent)[0] ?? agentForType(textsOf(row.type)[0]),
      dependsOn: [...new Set(dependsOn)],
      owns: textsOf(row.owns),
      checks: [],
      acceptance: textsOf(row.acceptance).join("\n") || undefined,
      gate: textsOf(row.gate)[0],
      priority: textsOf(row.priority)[0],
    };
  });
}

function importAgent(store: Store, agent: Row): void {
  store.run(
    `INSERT OR IGNORE INTO agents (id, type, role, capabilities, status, completed, failed, created_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[String(agent.id), String(agent.type), String(agent.role ?? "worker")],
    JSON.stringify(textsOf(agent.capabilities)),
    agent.status === "active" ? "active" : "terminated",
    ...[agent.tasksCompleted, agent.tasksFailed, agent.createdAt].map((n) =>
      Math.trunc(Number(n)) || 0
    ),
  );
}
