import { assertEquals } from "@std/assert";
import { connect } from "../support/mcp.ts";

/** The names of the conditions that fail, having checked that the exit code agrees. */
export async function failing(project, ...flags: string[]): Promise<string[]> {
  const { code, stdout } = await project.cli(["gate", ...flags, "--json"]);
  const names = JSON.parse(stdout).conditions.filter(({ passed }) => !passed).map(({ name }) =>
    name
  );
  assertEquals(code, names.length > 0 ? 1 : 0);
  return names;
}

/** Takes a run through a person's approval to its verified end. */
export async function runApproved(project, changes: Record<string, string>) {
  await using mcp = await connect(project, { capabilities: { elicitation: {} } });
  mcp.client.fallbackRequestHandler = () => ({ action: "accept", content: { approve: true } });
  const scope = {
    behavior: "Change a",
    acceptance: ["It passes"],
    paths: ["src"],
    confidence: 0.1,
  };
  const { run } = await mcp.call("scope_set", scope);
  await mcp.call("task_distribute", {
    run,
    tasks: [{ id: "t", description: `Do ${run}`, checks: ["test"] }],
  });
  await project.write(changes);
  await mcp.call("verify", { taskId: "t" });
  await mcp.call("task_record", { taskId: "t", status: "completed" });
  const { state, approvals } = await project.json(["scope", "show", run]);
  assertEquals([state, approvals.length], ["verified", 1]);
}
