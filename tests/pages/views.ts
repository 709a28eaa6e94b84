import { noFindings } from "../../src/checks/engine/proof/comparison.ts";
import type { RunView } from "../../src/runs/engine/view.ts";

export const START = Date.UTC(2027, 0, 1);

/** A run's view, from as little as a test cares about. */
export function viewOf(tasks: object[], rest = {}): RunView {
  const whole = tasks.map((task) => ({
    ...{ description: "Do it", agent: "chadi-backend", wave: 0, status: "pending" },
    ...{ dependsOn: [], owns: [], checks: [], dispatched: false },
    ...task,
  }));
  const completed = whole.filter(({ status }) => status === "completed").length;
  return {
    run: { id: "add-login-1a2b", goal: "Add login", lane: "standard", createdAt: START },
    state: "open",
    tally: { total: whole.length, completed, cached: 0 },
    tasks: whole,
    ...{ attempts: [], scopes: [], approvals: [], evidence: [], checks: [], files: [] },
    ...{ outsideScope: [], trace: [], notes: [], tests: noFindings() },
    ...rest,
  };
}

/** A finished try, in seconds from the start. */
export function attempt(task: string, from: number, to: number, status = "completed") {
  return { task, status, startedAt: START + from * 1000, endedAt: START + to * 1000 };
}
