// Which of our tools an agent, a worker or a hook gets.
import type { Agent } from "./prompts.ts";

/** The tools whose replies name a run, which the hook after a tool call looks for. */
export const WATCHED_TOOLS =
  "agent_list insight run_control scope_set swarm_state task_distribute task_record verify"
    .split(" ");

const SEARCHES = ["code_context", "code_impact", "memory_search"];

/** Tools that change nothing of the user's. */
const HARMLESS =
  "agent_list insight plan_feature preflight secrets_status skills_status swarm_state".split(" ");

/**
 * The tools of an agent that may not write. Harnesses show each agent's list in every conversation,
 * so the rarer tools go only to agents whose prompt names them.
 */
export function restrictedTools({ body }: Agent): string[] {
  const named = HARMLESS.filter((tool) => body.includes(`\`${tool}\``));
  return [...SEARCHES, "memory_store", "task_record", "verify", ...named];
}

/** The tools of a crew's worker. Its supervisor claims and records the task. */
export function workerTools(writes: boolean): string[] {
  return writes ? [...SEARCHES, "memory_store", "verify"] : SEARCHES;
}
