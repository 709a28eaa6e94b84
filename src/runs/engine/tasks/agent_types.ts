/** The squad member for each kind of work that `agent_spawn` and a task's `type` name. */
export const AGENT_OF_TYPE = {
  coder: "chadi-backend",
  tester: "chadi-test",
  reviewer: "chadi-reviewer",
  architect: "chadi-architect",
  explorer: "chadi-explorer",
  security: "chadi-security",
  coordinator: "agent-chadi",
  frontend: "chadi-frontend",
  data: "chadi-data",
} as const;

/** The squad member for a task that names a type, or nothing, instead of an agent. */
export function agentForType(type = "coder"): string {
  const match = Object.entries(AGENT_OF_TYPE).find(([known]) => known.startsWith(type));
  return match?.[1] ?? AGENT_OF_TYPE.coder;
}
