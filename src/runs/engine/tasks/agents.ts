import type { EngineContext } from "../../../core/engine/context.ts";
import { records } from "../../../core/engine/records.ts";
import type { Store } from "../../../core/engine/store.ts";
import { Refusal } from "../../../core/errors.ts";

/** A name that tasks can be recorded under. Registering one starts nothing. */
export interface RegisteredAgent {
  id: string;
  type: string;
  role: string;
  capabilities: string[];
  status: "active" | "terminated";
  tasksCompleted: number;
  tasksFailed: number;
}

/** Registers an agent. The same registration again changes nothing. */
export function registerAgent(
  { store }: EngineContext,
  { id, type, role, capabilities }: Pick<RegisteredAgent, "id" | "type" | "role" | "capabilities">,
  session: string,
): RegisteredAgent {
  return store.write(() => {
    const [known] = selectAgents(store, "WHERE id = ?", id);
    if (known?.status === "active" && known.type !== type) {
      throw new Refusal("conflict", `Cannot register agent "${id}": it exists as a ${known.type}`);
    }
    store.run(
      `INSERT INTO agents (id, type, role, capabilities, status, session, created_at)
       VALUES (?1, ?2, ?3, ?4, 'active', ?5, ?6) ON CONFLICT DO UPDATE
       SET type = ?2, role = ?3, capabilities = ?4, status = 'active', session = ?5`,
      ...[id, type, role, JSON.stringify(capabilities), session, Date.now()],
    );
    return selectAgents(store, "WHERE id = ?", id)[0]!;
  });
}

/** The agents that a SQL clause selects. */
export function selectAgents(store: Store, clause: string, ...values: string[]): RegisteredAgent[] {
  return records<Omit<RegisteredAgent, "capabilities"> & { capabilities: string }>(
    store,
    `SELECT id, type, role, capabilities, status, completed AS tasks_completed,
       failed AS tasks_failed FROM agents ${clause}`,
    ...values,
  ).map((agent) => ({ ...agent, capabilities: JSON.parse(agent.capabilities) }));
}

/** Counts a task's ending for an agent, and says whether it is registered. */
export function creditAgent(store: Store, id: string | undefined, status: string): boolean {
  const sql = `UPDATE agents SET completed = completed + (?1 = 'completed'),
    failed = failed + (?1 = 'failed') WHERE id = ?2`;
  return id !== undefined && store.run(sql, status, id).changes > 0;
}

/** Retires the agents that one session registered, and returns their number. */
export function retireAgents({ store }: EngineContext, session: string): number {
  const theirs = "session = ? AND status = 'active'";
  if (!store.get(`SELECT 1 FROM agents WHERE ${theirs}`, session)) return 0;
  return store.run(`UPDATE agents SET status = 'terminated' WHERE ${theirs}`, session).changes;
}
